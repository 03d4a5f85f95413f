package dev.eddy.io.source;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;

/// Reads Linux's `struct statx` for a descriptor, without garbage. Times are in nanoseconds.
final class Statx {
  private static final int EMPTY_PATH = 256;

  /// The struct, and then the empty path that stands for the descriptor itself.
  static final int BYTES = EMPTY_PATH + 1;

  private static final int SIZE = 40;
  private static final int CTIME = 96;
  private static final int MTIME = 112;
  private static final int AT_EMPTY_PATH = 0x1000;
  private static final int STATX_MTIME_CTIME_SIZE = 0x2c0;
  private static final long SECOND = 1_000_000_000;

  // File times follow the scheduler's tick, but some file systems count only every other second.
  private static final long TICK_MILLIS = 20;
  private static final long COARSE_TICK_MILLIS = 2000;

  private Statx() {}

  /// Fills `status`, and says whether the kernel answered.
  static boolean read(int descriptor, MemorySegment status) {
    status.set(JAVA_BYTE, EMPTY_PATH, (byte) 0);
    long at = status.address();
    return Syscall.STATX.attempt(
            descriptor, at + EMPTY_PATH, AT_EMPTY_PATH, STATX_MTIME_CTIME_SIZE, at, 0)
        == 0;
  }

  static long size(MemorySegment status) {
    return status.get(JAVA_LONG, SIZE);
  }

  static long modified(MemorySegment status) {
    return time(status, MTIME);
  }

  /// When its bytes, links or permissions last changed. No program can put this back.
  static long touched(MemorySegment status) {
    return time(status, CTIME);
  }

  /// Whether a change made at `nowMillis` or later would get another time than `time`.
  static boolean hasTickedSince(long time, long nowMillis) {
    long tick = time % SECOND == 0 ? COARSE_TICK_MILLIS : TICK_MILLIS;
    return nowMillis - time / 1_000_000 > tick;
  }

  private static long time(MemorySegment status, int at) {
    return status.get(JAVA_LONG, at) * SECOND + status.get(JAVA_INT, at + Long.BYTES);
  }
}
