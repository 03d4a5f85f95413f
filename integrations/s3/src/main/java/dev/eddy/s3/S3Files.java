package dev.eddy.s3;

import static java.util.Objects.requireNonNull;

import dev.eddy.Eddy;
import dev.eddy.Table;
import dev.eddy.error.EddyIoException;
import dev.eddy.error.UnsupportedException;
import dev.eddy.io.ByteSink;
import dev.eddy.io.ByteSource;
import dev.eddy.table.files.KeyPattern;
import dev.eddy.table.files.Listing;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.SdkSystemSetting;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.S3Exception;
import software.amazon.awssdk.services.s3.model.S3Object;

/// Vortex files in S3, or in a store with its API. Thread-safe.
///
/// ```java
/// Table ticks = s3.open(eddy, "s3://market/ticks/");
/// eddy.write(s3.sink("s3://market/daily.vortex"), schema).writeAll(rows);
/// ```
///
/// A key stands in a URL as it is, with no escapes. A malformed URL throws
/// [IllegalArgumentException], and a failed request [EddyIoException], which never shows a
/// credential. Requests allocate on the heap.
public final class S3Files implements AutoCloseable {
  /// The SDK's own clients pool 50 connections.
  private static final int DEFAULT_MAX_REQUESTS = 48;

  /// A scan makes thousands of requests, of which the SDK's three tries would lose some.
  private static final int TRIES = 6;

  private final Requests requests;
  private final boolean ownsClient;

  private S3Files(S3Client client, int maxRequests, boolean ownsClient) {
    requests = new Requests(client, maxRequests);
    this.ownsClient = ownsClient;
  }

  /// With a client of its own, which finds its region, credentials and endpoint as the AWS SDK
  /// does. With `AWS_ENDPOINT_URL` it puts the bucket in the path, as other stores need.
  ///
  /// @throws EddyIoException if no region is set
  public static S3Files create() {
    boolean otherStore =
        Stream.of(
                System.getenv("AWS_ENDPOINT_URL"),
                System.getenv("AWS_ENDPOINT_URL_S3"),
                System.getProperty("aws.endpointUrl"),
                System.getProperty("aws.endpointUrlS3"))
            .anyMatch(Objects::nonNull);
    S3ClientBuilder builder =
        S3Client.builder().forcePathStyle(otherStore).crossRegionAccessEnabled(!otherStore);
    if (SdkSystemSetting.AWS_MAX_ATTEMPTS.getStringValue().isEmpty()) {
      builder.overrideConfiguration(options ->
          options.retryStrategy(
              AwsRetryStrategy.standardRetryStrategy().toBuilder()
                  .maxAttempts(TRIES)
                  .circuitBreakerEnabled(false)
                  .build()));
    }
    try {
      return new S3Files(builder.build(), DEFAULT_MAX_REQUESTS, true);
    } catch (RuntimeException e) {
      throw new EddyIoException(
          String.valueOf(e.getMessage()).contains("Unable to load region")
              ? "cannot reach S3: no region is set. Set AWS_REGION"
              : "cannot reach S3: the AWS settings are not valid ("
                  + e.getClass().getSimpleName()
                  + ")");
    }
  }

  /// Borrows a client, whose timeouts and retries then apply. It has 48 requests in flight at most.
  public static S3Files of(S3Client client) {
    return of(client, DEFAULT_MAX_REQUESTS);
  }

  /// As [#of(S3Client)], for a client that pools at least `maxRequests` connections.
  public static S3Files of(S3Client client, int maxRequests) {
    if (maxRequests < 1) {
      throw new IllegalArgumentException("at least 1 request must be allowed");
    }
    return new S3Files(requireNonNull(client), maxRequests, false);
  }

  /// Lists `url` and opens it. See [#version(String)] and [S3Version#open(Eddy)].
  public Table open(Eddy eddy, String url) {
    return version(url).open(eddy);
  }

  /// What `url` stands for now: an object; or else the `.vortex` and `.vtx` files below that
  /// folder; or the matches of a glob. The rules are those of [Eddy#open(List)] and
  /// [Eddy#openGlob(String)].
  ///
  /// @throws EddyIoException if there is no such file
  /// @throws UnsupportedException if it holds a live table, or a table that a log describes
  public S3Version version(String url) {
    return version(url, Listing::isVortex);
  }

  /// As [#version(String)], for the files in a folder whose names are `wanted`. Use it to pull
  /// other formats.
  public S3Version version(String url, Predicate<String> wanted) {
    Location place = Location.parse(url);
    ObjectVersion single = place.isFolder() ? null : find(place);
    if (single != null) {
      return new S3Version(place, null, List.of(single));
    }
    KeyPattern pattern = new KeyPattern(place.key());
    Map<String, ObjectVersion> listed = list(place, pattern.prefix());
    List<String> keys = pattern.choose(listed.keySet(), wanted, place.withKey("").toString());
    if (keys.isEmpty()) {
      throw new EddyIoException(
          "cannot open %s: %s"
              .formatted(
                  place,
                  listed.isEmpty()
                      ? "there is no such object or folder"
                      : "no file of a table is there"));
    }
    return new S3Version(
        place,
        pattern.prefix(),
        keys.stream().map(key -> requireNonNull(listed.get(key))).toList());
  }

  /// Null if it is missing; or if access is denied, which is the answer for a missing one to those
  /// who may list only a folder.
  private @Nullable ObjectVersion find(Location place) {
    return requests
        .send(
            "open",
            place,
            s3 -> {
              try {
                HeadObjectResponse head =
                    s3.headObject(r -> r.bucket(place.bucket()).key(place.key()));
                return Optional.of(
                    new ObjectVersion(requests, place, head.eTag(), head.contentLength()));
              } catch (S3Exception e) {
                if (e.statusCode() != 404 && e.statusCode() != 403) {
                  throw e;
                }
                return Optional.<ObjectVersion>empty();
              }
            })
        // Some stores show a folder as an empty object.
        .filter(object -> object.size() > 0 || Listing.isVortex(place.key()))
        .orElse(null);
  }

  private Map<String, ObjectVersion> list(Location place, String prefix) {
    return requests.send(
        "list",
        place,
        s3 -> {
          Map<String, ObjectVersion> found = new HashMap<>();
          for (S3Object object :
              s3.listObjectsV2Paginator(r -> r.bucket(place.bucket()).prefix(prefix)).contents()) {
            found.put(
                object.key(),
                new ObjectVersion(
                    requests, place.withKey(object.key()), object.eTag(), object.size()));
          }
          return found;
        });
  }

  /// Whether there is an object at exactly this key, that these credentials may read.
  public boolean exists(String url) {
    return find(objectAt(url)) != null;
  }

  /// One object as it is now, for [Eddy#open(ByteSource)].
  public ByteSource source(String url) {
    ObjectVersion object = find(objectAt(url));
    if (object == null) {
      throw new EddyIoException(
          "cannot open " + objectAt(url) + ": there is no such object, or access to it is denied");
    }
    return new S3Source(object);
  }

  /// A sink for [Eddy#write(ByteSink, Schema)]. The object appears at the commit, whole, in place
  /// of any other; without one, nothing does. It holds up to 48 MiB on the heap, and more past 13
  /// GiB.
  public ByteSink sink(String url) {
    return new S3Sink(requests, objectAt(url), true);
  }

  /// As [#sink], but the commit fails if an object has that key by then, and leaves it as it is.
  public ByteSink sinkIfAbsent(String url) {
    return new S3Sink(requests, objectAt(url), false);
  }

  private static Location objectAt(String url) {
    Location place = Location.parse(url);
    if (place.isFolder()) {
      throw new IllegalArgumentException(place + " is a folder, and an object's key is needed");
    }
    return place;
  }

  /// Closes its client, unless that was borrowed. Close its tables first.
  @Override
  public void close() {
    if (ownsClient) {
      requests.client.close();
    }
  }
}
