package dev.eddy.io.cache;

import dev.eddy.memory.Span;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.zip.CRC32C;

/// CRC32C of native bytes, without garbage. Thread-safe.
///
/// The JDK sums only arrays and buffers, and a view of a slab would be garbage. So the bytes pass
/// through one of a few small arrays, which stay in the processor's cache.
public final class Crc {
  private static final int WINDOW_BYTES = 16 * 1024;
  private static final Crc[] STRIPES = new Crc[8];

  static {
    Arrays.setAll(STRIPES, _ -> new Crc());
  }

  private final byte[] window = new byte[WINDOW_BYTES];
  private final CRC32C sum = new CRC32C();

  private Crc() {}

  public static int of(Span bytes, long from, long length) {
    return STRIPES[(int) (Thread.currentThread().threadId() % STRIPES.length)].compute(
        bytes, from, length);
  }

  private synchronized int compute(Span bytes, long from, long length) {
    sum.reset();
    for (long done = 0; done < length; done += WINDOW_BYTES) {
      int step = (int) Math.min(WINDOW_BYTES, length - done);
      MemorySegment.copy(
          bytes.segment(), ValueLayout.JAVA_BYTE, bytes.offset() + from + done, window, 0, step);
      sum.update(window, 0, step);
    }
    return (int) sum.getValue();
  }
}
