package dev.eddy.s3;

import dev.eddy.error.LimitReachedException;
import dev.eddy.io.ByteSink;
import java.io.ByteArrayInputStream;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.Collections;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.CompletedPart;

/// Writes one object: by a single request if it is small, and else by a multipart upload. S3 shows
/// either only once it is whole.
final class S3Sink implements ByteSink {
  private static final int FIRST_PART_BYTES = 8 << 20;

  /// An upload has at most 10,000 parts. Doubling their size this often lets it pass 800 GB.
  private static final int PARTS_PER_DOUBLING = 1700;

  private static final int MAX_PARTS = 10_000;
  private static final int PARTS_IN_FLIGHT = 4;
  private static final String CONTENT_TYPE = "application/octet-stream";

  private final Requests requests;
  private final Location place;

  /// The `If-None-Match` of the request that publishes it.
  private final @Nullable String condition;

  private final Transfers transfers = new Transfers(PARTS_IN_FLIGHT);
  private final SortedMap<Integer, CompletedPart> uploaded =
      Collections.synchronizedSortedMap(new TreeMap<>());

  /// Null before the first part, and once the upload has ended.
  private volatile @Nullable String upload;

  private int parts;
  private byte[] buffer = {};
  private int filled;

  S3Sink(Requests requests, Location place, boolean replaces) {
    condition = replaces ? null : "*";
    this.requests = requests;
    this.place = place;
  }

  @Override
  public String name() {
    return place.toString();
  }

  private int partBytes() {
    return FIRST_PART_BYTES << (parts / PARTS_PER_DOUBLING);
  }

  @Override
  public void write(MemorySegment bytes) {
    for (long at = 0; at < bytes.byteSize(); ) {
      if (filled == partBytes()) {
        sendPart();
      }
      int count = (int) Math.min(bytes.byteSize() - at, partBytes() - filled);
      if (filled + count > buffer.length) {
        buffer =
            Arrays.copyOf(
                buffer, parts > 0 ? partBytes() : Math.min(2 * (filled + count), partBytes()));
      }
      MemorySegment.copy(bytes, ValueLayout.JAVA_BYTE, at, buffer, filled, count);
      filled += count;
      at += count;
    }
  }

  /// Takes the buffer along. Each try reads it afresh.
  private RequestBody takeBody() {
    byte[] bytes = buffer;
    int length = filled;
    buffer = new byte[0];
    filled = 0;
    return RequestBody.fromContentProvider(
        () -> new ByteArrayInputStream(bytes, 0, length), length, CONTENT_TYPE);
  }

  private void sendPart() {
    if (parts == MAX_PARTS) {
      throw new LimitReachedException(
          "cannot write " + place + ": an upload has at most about 800 GB");
    }
    if (upload == null) {
      upload =
          send(s3 ->
                  s3.createMultipartUpload(
                      r -> r.bucket(place.bucket()).key(place.key()).contentType(CONTENT_TYPE)))
              .uploadId();
    }
    String id = upload;
    RequestBody body = takeBody();
    int number = ++parts;
    transfers.start(() -> {
      String tag =
          send(s3 ->
                  s3.uploadPart(
                      r ->
                          r.bucket(place.bucket()).key(place.key()).uploadId(id).partNumber(number),
                      body))
              .eTag();
      uploaded.put(number, CompletedPart.builder().partNumber(number).eTag(tag).build());
    });
  }

  private <T> T send(Function<S3Client, T> request) {
    return requests.send("write", place, request);
  }

  @Override
  public void commit() {
    if (upload == null) {
      RequestBody body = takeBody();
      send(s3 ->
          s3.putObject(
              r -> r.bucket(place.bucket()).key(place.key()).ifNoneMatch(condition), body));
      return;
    }
    sendPart();
    transfers.awaitAll();
    send(s3 ->
        s3.completeMultipartUpload(r ->
            r.bucket(place.bucket())
                .key(place.key())
                .uploadId(upload)
                .ifNoneMatch(condition)
                .multipartUpload(whole -> whole.parts(uploaded.values()))));
    upload = null;
  }

  /// Aborts an upload that was not committed, whose parts would be charged for.
  @Override
  public void close() {
    transfers.close();
    String id = upload;
    upload = null;
    if (id == null) {
      return;
    }
    // An interrupt is a common reason to be here, and must not stop this too.
    boolean interrupted = Thread.interrupted();
    try {
      requests.send(
          "remove the unfinished upload of",
          place,
          s3 ->
              s3.abortMultipartUpload(r -> r.bucket(place.bucket()).key(place.key()).uploadId(id)));
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
