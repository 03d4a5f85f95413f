package dev.eddy.s3;

import dev.eddy.error.EddyIoException;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import java.util.function.Supplier;
import software.amazon.awssdk.core.exception.RetryableException;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.GetObjectRequest;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.S3Exception;

/// A client, and the limit on its requests in flight. Each request blocks a virtual thread, and the
/// client does the retrying. Thread-safe.
final class Requests {
  /// Takes a response's parts, in order. A retry starts again from the first.
  interface Receiver {
    void put(long position, MemorySegment part) throws IOException;
  }

  private static final int BUFFER_BYTES = 64 << 10;

  final S3Client client;
  private final Semaphore slots;

  Requests(S3Client client, int maxRequests) {
    this.client = client;
    slots = new Semaphore(maxRequests, true);
  }

  static Thread newThread(Runnable task) {
    return Thread.ofVirtual().name("eddy-s3").unstarted(task);
  }

  /// Waits for its turn, and for the answer.
  ///
  /// @param action what messages say could not be done
  <T> T send(String action, Location place, Function<S3Client, T> request) {
    try {
      slots.acquire();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw S3Errors.of(action, place, new IllegalStateException(e));
    }
    try {
      return request.apply(client);
    } catch (RuntimeException e) {
      throw S3Errors.of(action, place, e);
    } finally {
      slots.release();
    }
  }

  /// Fetches a range that is not empty, of exactly this version.
  ///
  /// @param receiver is asked for once for each try
  void get(ObjectVersion object, long begin, long end, Supplier<Receiver> receiver) {
    GetObjectRequest request =
        GetObjectRequest.builder()
            .bucket(object.place().bucket())
            .key(object.place().key())
            .ifMatch(object.tag())
            .range("bytes=" + begin + "-" + (end - 1))
            .build();
    send(
        "read",
        object.place(),
        s3 -> {
          try {
            return s3.getObject(
                request,
                (response, body) -> {
                  check(object, begin, end, response);
                  copy(body, begin, end, receiver.get());
                  return response;
                });
          } catch (S3Exception e) {
            throw e.statusCode() == 412 || e.statusCode() == 416 ? object.changed() : e;
          }
        });
  }

  /// A store or a proxy may ignore the condition or the range.
  private static void check(
      ObjectVersion object, long begin, long end, GetObjectResponse response) {
    if (!object.hasTag(response.eTag())) {
      throw object.changed();
    }
    boolean whole = response.contentRange() == null && begin == 0 && end == object.size();
    String range = "bytes " + begin + "-" + (end - 1) + "/" + object.size();
    if (!whole && !range.equals(response.contentRange())) {
      throw new EddyIoException("cannot read " + object.name() + ": the server sent another range");
    }
  }

  private static void copy(InputStream body, long begin, long end, Receiver receiver) {
    byte[] buffer = new byte[(int) Math.min(BUFFER_BYTES, end - begin)];
    for (long at = begin; at < end; ) {
      int count = (int) Math.min(buffer.length, end - at);
      try {
        if (body.readNBytes(buffer, 0, count) < count) {
          throw new EOFException();
        }
      } catch (IOException e) {
        throw RetryableException.create("the answer broke off", e);
      }
      try {
        receiver.put(at, MemorySegment.ofArray(buffer).asSlice(0, count));
      } catch (IOException e) {
        throw new EddyIoException("cannot write the local copy: " + e.getMessage(), e);
      }
      at += count;
    }
  }
}
