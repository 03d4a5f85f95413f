package dev.eddy.io.cache;

import dev.eddy.encodings.wire.Corrupt;
import dev.eddy.memory.Span;

/// The CRC32C of each block of each segment of a file. Borrows its table. Thread-safe.
///
/// The table has the index of each segment's first checksum, and then all the checksums.
public final class Checksums {
  private final Span table;
  private final int segmentCount;
  private final int blockShift;

  public Checksums(Span table, int segmentCount, int blockShift) {
    Corrupt.unless(
        segmentCount >= 0
            && 4L * segmentCount <= table.length()
            && blockShift >= 6
            && blockShift <= 30,
        "the table of checksums is impossible");
    this.table = table;
    this.segmentCount = segmentCount;
    this.blockShift = blockShift;
  }

  /// Where the checksums of a segment of `length` bytes start in the table.
  public int locate(int segment, int length) {
    Corrupt.unless(segment < segmentCount, "a segment has no checksums");
    long at = 4 * (segmentCount + Integer.toUnsignedLong(table.getInt(4L * segment)));
    Corrupt.unless(
        at + 4 * blockCount(length) <= table.length(),
        "a segment's checksums lie outside their table");
    return (int) at;
  }

  public long blockCount(int length) {
    return Math.ceilDiv((long) length, 1L << blockShift);
  }

  int blockBits() {
    return blockShift;
  }

  /// Checks the blocks in `[from, to)` of a segment at `position` in its file, whose checksums
  /// start at `first`.
  void check(int first, Span bytes, long from, long to, long position) {
    for (long at = from; at < to; at += 1L << blockShift) {
      long entry = first + 4 * (at >>> blockShift);
      long length = Math.min(1L << blockShift, bytes.length() - at);
      if (Crc.of(bytes, at, length) != table.getInt(entry)) {
        throw Corrupt.because(
            "the " + length + " bytes from byte " + (position + at) + " fail their checksum");
      }
    }
  }
}
