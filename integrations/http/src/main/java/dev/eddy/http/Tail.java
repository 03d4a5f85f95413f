package dev.eddy.http;

import dev.eddy.error.CancelledException;
import dev.eddy.error.EddyIoException;
import dev.eddy.io.ReadRequest;
import java.lang.foreign.MemorySegment;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;

/// The end of a file. One request gives its size, its version, and the bytes that opening it reads
/// first. Immutable, and so thread-safe, once fetched.
final class Tail implements Wanted {
  private static final int BYTES = 64 << 10;

  private final CountDownLatch done = new CountDownLatch(1);
  private Version version = new Version(0, null, null);
  private byte[] bytes = {};
  private @Nullable EddyIoException failure;

  /// The size of a file that was offered whole in answer to a range counted from its end; else 0.
  private long offeredSize;

  private boolean countsFromStart;

  static Tail fetch(Endpoint endpoint) {
    Tail tail = new Tail().await(endpoint);
    if (tail.offeredSize > 0) {
      // Some stores honour only ranges that are counted from the start.
      long size = tail.offeredSize;
      tail = new Tail();
      tail.offeredSize = size;
      tail.countsFromStart = true;
      tail.await(endpoint);
    }
    if (tail.failure != null) {
      throw new EddyIoException(String.valueOf(tail.failure.getMessage()));
    }
    return tail;
  }

  private Tail await(Endpoint endpoint) {
    Download download = new Download(endpoint, this, _ -> {});
    download.start();
    try {
      done.await();
      return this;
    } catch (InterruptedException e) {
      download.abort(new EddyIoException("interrupted"));
      Thread.currentThread().interrupt();
      throw new CancelledException(endpoint.name() + ": interrupted while opening it", e);
    }
  }

  Version version() {
    return version;
  }

  /// Completes the request if its bytes are here.
  boolean serve(ReadRequest request) {
    long offset = request.position() - (version.size() - bytes.length);
    if (request.length() > 0) {
      if (offset < 0) {
        return false;
      }
      request.copyFrom(MemorySegment.ofArray(bytes), offset);
    }
    request.complete();
    return true;
  }

  private static long start(long size) {
    return Math.max(0, size - BYTES);
  }

  @Override
  public void addHeaders(HttpRequest.Builder request) {
    request.header(
        "Range",
        countsFromStart ? ContentRange.header(start(offeredSize), offeredSize) : "bytes=-" + BYTES);
  }

  @Override
  public long begin(HttpResponse.ResponseInfo response) throws Setback {
    String length = response.headers().firstValue("Content-Length").orElse("");
    String range = response.headers().firstValue("Content-Range").orElse("");
    int status = response.statusCode();
    if ((status == 200 && length.equals("0")) || (status == 416 && range.endsWith("/0"))) {
      version = new Version(0, null, null);
      bytes = new byte[0];
      return 0;
    }
    if (status == 200 && !countsFromStart && length.matches("[0-9]{1,18}")) {
      offeredSize = Long.parseLong(length);
    }
    ContentRange sent = ContentRange.of(response);
    sent.require(start(sent.size()), sent.size());
    version = Version.of(sent.size(), response.headers());
    bytes = new byte[(int) (sent.end() - sent.begin())];
    return bytes.length;
  }

  @Override
  public void put(long offset, ByteBuffer part) {
    part.get(bytes, (int) offset, part.remaining());
  }

  @Override
  public void end(@Nullable EddyIoException failure) {
    this.failure = failure;
    done.countDown();
  }
}
