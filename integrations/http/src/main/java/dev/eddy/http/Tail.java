package dev.eddy.http;

import dev.eddy.error.EddyIoException;
import dev.eddy.io.ReadRequest;
import java.lang.foreign.MemorySegment;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/// The end of a file, which opening it reads first, and the version that later reads must find.
/// Immutable, and so thread-safe.
final class Tail {
  private static final int BYTES = 64 << 10;

  /// The largest file that is held whole because nothing would show a change to it.
  private static final int MAX_WHOLE_MIB = 16;

  // The seal of a file with checksums, as docs/file-format.md gives it. Places count from the end.
  private static final byte[] SEAL_MARK = "EDDYSUMS".getBytes(StandardCharsets.US_ASCII);
  private static final int SEAL_MARK_AT = 16;
  private static final byte[] SEAL_VERSION = {1, 0};
  private static final int SEAL_VERSION_AT = 20;

  private final Version version;
  private final byte[] bytes;
  private final boolean fromOneResponse;

  /// Takes ownership of `bytes`.
  Tail(Version version, byte[] bytes, boolean fromOneResponse) {
    this.version = version;
    this.bytes = bytes;
    this.fromOneResponse = fromOneResponse;
  }

  /// Fetches the tail, and sees to it that no later read can mix another version with it.
  static Tail fetch(Endpoint endpoint, boolean assumeUnchanged) {
    Tail tail = TailFetch.fetch(endpoint, BYTES);
    if (assumeUnchanged || tail.hasChecksums() || tail.isSnapshot()) {
      return tail;
    }
    try {
      return tail.version.showsChanges() ? tail.settled(endpoint) : tail.whole(endpoint);
    } catch (Setback setback) {
      throw new EddyIoException(endpoint.name() + ": " + setback.getMessage());
    }
  }

  /// The engine tests each segment of such a file against checksums that lead back to this tail.
  private boolean hasChecksums() {
    return has(SEAL_MARK, SEAL_MARK_AT) && has(SEAL_VERSION, SEAL_VERSION_AT);
  }

  private boolean has(byte[] expected, int fromEnd) {
    int at = bytes.length - fromEnd;
    return at >= 0 && Arrays.equals(bytes, at, at + expected.length, expected, 0, expected.length);
  }

  private boolean isSnapshot() {
    return fromOneResponse && bytes.length == version.size();
  }

  /// A second change within the same second would leave the validators as they are. So the tail of
  /// a file that has only just changed is fetched again, once that second is over.
  private Tail settled(Endpoint endpoint) throws Setback {
    Tail tail = this;
    if (version.unsettled().isPositive()) {
      try {
        Thread.sleep(version.unsettled());
      } catch (InterruptedException e) {
        throw TailFetch.interrupted(endpoint, e);
      }
      tail = TailFetch.fetch(endpoint, BYTES);
      version.reliedOn().requireSame(tail.version);
    }
    return new Tail(tail.version.reliedOn(), tail.bytes, tail.fromOneResponse);
  }

  private Tail whole(Endpoint endpoint) throws Setback {
    if (version.size() > MAX_WHOLE_MIB << 20) {
      throw Setback.lasting(
          "the server sends neither a strong ETag nor Last-Modified, and the file has no checksums,"
              + " so a change to it could not be seen. At over "
              + MAX_WHOLE_MIB
              + " MiB it is too large to fetch at once. Have the server send one of those headers,"
              + " or open the file with assumeUnchanged() if it is never replaced");
    }
    int size = (int) version.size();
    Tail whole = bytes.length == size ? this : TailFetch.fetch(endpoint, size);
    version.requireSame(whole.version);
    // Pieces are of one version if a second pass finds the same bytes.
    if (!whole.isSnapshot() && !Arrays.equals(whole.bytes, TailFetch.fetch(endpoint, size).bytes)) {
      throw Version.changed();
    }
    return whole;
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
}
