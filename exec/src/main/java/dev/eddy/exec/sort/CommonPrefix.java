package dev.eddy.exec.sort;

import static dev.eddy.exec.sort.Block.ROW_MASK;
import static dev.eddy.memory.Span.I64;
import static java.lang.invoke.MethodHandles.lookup;

import dev.eddy.memory.Span;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/// Finds the bytes that the strings of a range of entries share, which a sort can skip. One thread
/// at a time.
final class CommonPrefix {
  /// Says that all the strings are one and the same.
  static final int IDENTICAL = -1;

  /// It keeps one pass over a block short. A longer prefix takes more passes.
  private static final int MAX_BYTES = 128;

  /// Skipping fewer is not worth a pass.
  private static final int MIN_BYTES = 4;

  private static final Loop SHORTEN = new Loop(lookup(), "shorten");

  private final StringPages strings;
  private final Span entries;

  // The loop's input: the first string's view, and `firstBytes` of it from `byteAt`.
  private final long[] first = new long[MAX_BYTES / 8];
  private long firstHead;
  private long firstTail;
  private int firstBytes;
  private int byteAt;
  private Span heads;
  private Span tails;
  private @Nullable Span nulls;

  CommonPrefix(StringPages strings, Span entries) {
    this.strings = strings;
    this.entries = entries;
    heads = entries;
    tails = entries;
  }

  /// A number of bytes from `at` that all have in common, though perhaps not the greatest; or
  /// [#IDENTICAL]. Nulls do not count, and the first must not be one.
  int length(Block block, KeyColumn key, int at, int from, int to) {
    heads = block.plane(key.firstPlane);
    long row = entries.getInt(8L * from) & ROW_MASK;
    firstHead = heads.getLong(8 * row);
    firstBytes = Math.min((int) firstHead - at, MAX_BYTES);
    if (firstBytes <= KeyColumn.STRING_BYTES) {
      return 0;
    }
    tails = block.plane(key.firstPlane + 1);
    nulls = block.uses(key.nullPlane) ? block.plane(key.nullPlane) : null;
    firstTail = tails.getLong(8 * row);
    byteAt = at;
    for (int i = 0; i < firstBytes; i += 8) {
      first[i / 8] = KeyColumn.bytesAt(firstHead, firstTail, at + i, strings.spans());
    }
    return SHORTEN.run(this, from + 1, to);
  }

  int shorten(int from, int to) {
    MemorySegment order = entries.segment();
    MemorySegment headPlane = heads.segment();
    MemorySegment tailPlane = tails.segment();
    long orderAt = entries.offset() + 8L * from;
    long headsAt = heads.offset();
    long tailsAt = tails.offset();
    Span[] pages = strings.spans();
    int shared = firstBytes;
    boolean identical = true;
    for (int i = 0, count = to - from; i < count; i++) {
      long row = order.get(I64, orderAt + 8L * i) & ROW_MASK;
      long head = headPlane.get(I64, headsAt + 8 * row);
      long tail = tailPlane.get(I64, tailsAt + 8 * row);
      if ((head == firstHead && tail == firstTail)
          || (head == 0 && nulls != null && nulls.getByte(row) != 0)) {
        continue;
      }
      identical = false;
      shared = Math.min(shared, (int) head - byteAt);
      for (int at = 0; at < shared; at += 8) {
        long difference = KeyColumn.bytesAt(head, tail, byteAt + at, pages) ^ first[at >>> 3];
        // Only a difference within the prefix branches, and that is rare after the first rows.
        int same = at + (Long.numberOfTrailingZeros(difference) >>> 3);
        if (same < Math.min(shared, at + 8)) {
          shared = same;
        }
      }
      if (shared < MIN_BYTES) {
        return 0;
      }
    }
    return identical ? IDENTICAL : shared;
  }
}
