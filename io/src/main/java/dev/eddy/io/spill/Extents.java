package dev.eddy.io.spill;

import java.util.Arrays;

/// Decides where in a file each write goes. Pages that have been freed are used again, so a file is
/// about as large as what is still to be read. One thread at a time.
final class Extents {
  private long[] free = {};
  private int freeCount;
  private long pageBytes = 1;
  private long end;

  /// Starts on an empty file.
  void reset(int pageBytes) {
    this.pageBytes = pageBytes;
    freeCount = 0;
    end = 0;
  }

  long allocate(int bytes) {
    if (bytes <= pageBytes && freeCount > 0) {
      return free[--freeCount];
    }
    long position = end;
    end += Math.ceilDiv(bytes, pageBytes) * pageBytes;
    return position;
  }

  void free(long position, int bytes) {
    for (long page = position; page < position + bytes; page += pageBytes) {
      if (freeCount == free.length) {
        free = Arrays.copyOf(free, 2 * freeCount + 16);
      }
      free[freeCount++] = page;
    }
  }
}
