package dev.eddy.http;

import static dev.eddy.http.ContentRange.UNKNOWN;
import static java.util.Objects.requireNonNull;

import dev.eddy.error.CancelledException;
import dev.eddy.error.EddyIoException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;

/// Fetches the last bytes of a file whose size is not yet known.
///
/// Most servers answer the first request, for a range counted from the end. Others refuse such a
/// range, or misread it. Their answer may still give the size; if not, a request for the first byte
/// does. The bytes are then asked for by their distance from the start.
final class TailFetch implements Wanted {
  /// Statuses that have nothing to do with the form of the range.
  private static final Set<Integer> NOT_ABOUT_RANGES = Set.of(401, 403, 408, 429, 502, 503, 504);

  private final int limit;
  private final CountDownLatch done = new CountDownLatch(1);
  private boolean suffixTried;
  private long size = UNKNOWN;

  /// Null until the size is known.
  private @Nullable Gaps gaps;

  /// Null until some bytes have arrived.
  private @Nullable Version version;

  private byte[] bytes = {};
  private int responses;
  private @Nullable EddyIoException failure;

  // The response that is being read. It has no range if it is the whole file, or of no use.
  private @Nullable Version offered;
  private @Nullable ContentRange range;

  private TailFetch(int limit) {
    this.limit = limit;
  }

  /// Waits for the last `limit` bytes, or for the whole of a smaller file.
  static Tail fetch(Endpoint endpoint, int limit) {
    TailFetch fetch = new TailFetch(limit);
    Download download = new Download(endpoint, fetch, _ -> {});
    download.start();
    try {
      fetch.done.await();
    } catch (InterruptedException e) {
      download.abort(new EddyIoException("interrupted"));
      throw interrupted(endpoint, e);
    }
    if (fetch.failure != null) {
      throw new EddyIoException(String.valueOf(fetch.failure.getMessage()));
    }
    Version version = fetch.version != null ? fetch.version : Version.EMPTY;
    return new Tail(version, fetch.bytes, fetch.responses <= 1);
  }

  static CancelledException interrupted(Endpoint endpoint, InterruptedException cause) {
    Thread.currentThread().interrupt();
    return new CancelledException(endpoint.name() + ": interrupted while opening it", cause);
  }

  @Override
  public void addHeaders(HttpRequest.Builder request) {
    request.header(
        "Range", gaps != null ? gaps.header() : suffixTried ? "bytes=0-0" : "bytes=-" + limit);
    if (version != null) {
      version.addCondition(request);
    }
  }

  @Override
  public long begin(HttpResponse.ResponseInfo response) throws Setback {
    offered = null;
    range = null;
    long stated = ContentRange.sizeIn(response);
    if (response.statusCode() == 200) {
      ContentRange.requireUncompressed(response);
      // A body of unknown length is worth a try only once ranges have had their chance.
      if (stated == UNKNOWN ? suffixTried && size <= limit : stated <= limit) {
        offered = Version.of(stated, response.headers());
        bytes = new byte[stated == UNKNOWN ? limit : (int) stated];
        // This body replaces any earlier part, even if it breaks off and is asked for again.
        gaps = null;
        version = null;
        responses = 0;
        return stated;
      }
    }
    if (gaps == null) {
      return learnSize(response, stated);
    }
    ContentRange sent = Version.rangeOf(response, version);
    if (sent.size() != size) {
      throw Version.changed();
    }
    gaps.require(sent);
    return accept(sent, response);
  }

  private long learnSize(HttpResponse.ResponseInfo response, long stated) throws Setback {
    int status = response.statusCode();
    if (NOT_ABOUT_RANGES.contains(status)) {
      throw Setback.ofStatus(response);
    }
    if (suffixTried) {
      // Only an empty file lacks a first byte.
      setSize(status == 416 && stated <= 0 ? 0 : ContentRange.of(response).size());
      return 0;
    }
    if (stated != UNKNOWN) {
      Gaps wanted = setSize(stated);
      try {
        ContentRange sent = ContentRange.of(response);
        return size > 0 && wanted.admits(sent) ? accept(sent, response) : 0;
      } catch (Setback _) {
        // If the fault is not the suffix's, the next answer shows it again.
      }
    }
    return 0;
  }

  private Gaps setSize(long stated) {
    size = stated;
    bytes = new byte[(int) Math.min(size, limit)];
    gaps = new Gaps(size - bytes.length, size);
    return gaps;
  }

  private long accept(ContentRange sent, HttpResponse.ResponseInfo response) {
    offered = Version.of(size, response.headers());
    range = sent;
    return sent.length();
  }

  @Override
  public void put(long offset, ByteBuffer part) throws Setback {
    long at = range == null ? offset : range.begin() - (size - bytes.length) + offset;
    if (at + part.remaining() > bytes.length) {
      throw ContentRange.rangesIgnored();
    }
    part.get(bytes, (int) at, part.remaining());
  }

  @Override
  public boolean advance(long length) {
    suffixTried = true;
    if (offered != null) {
      responses++;
      if (range == null) {
        bytes = Arrays.copyOf(bytes, (int) length);
        version = offered.withSize(length);
        return false;
      }
      version = version != null ? version : offered;
      requireNonNull(gaps).fill(range);
    }
    return gaps == null || !gaps.isEmpty();
  }

  @Override
  public void end(@Nullable EddyIoException failure) {
    this.failure = failure;
    done.countDown();
  }
}
