package dev.eddy.encodings.predicate;

import dev.eddy.error.BadQueryException;
import dev.eddy.memory.GrowableBuffer;
import dev.eddy.memory.Mask;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Span;

/// A compiled LIKE pattern: the runs between its `%` signs, laid end to end as items.
///
/// The first run is anchored at the start of the text and the last at its end; either may be empty.
/// Each run between them is taken at its leftmost place, so matching never backs up.
final class LikePattern {
  /// The fallback of a state that waits for its run to begin.
  static final int STAY = -1;

  /// The fallback of a state from which a mismatch is final.
  static final int FAIL = -2;

  /// The item for `_`. No UTF-8 text holds this byte.
  private static final byte ANY = (byte) 0xFF;

  private static final long ONES = 0x0101010101010101L;
  private static final long HIGH_BITS = 0x8080808080808080L;

  /// A search of more bytes than this repays starting an unrolled loop.
  private static final int LONG_TEXT_BYTES = 128;

  private final GrowableBuffer items;

  /// Two i32 for each run: where its items end, and whether it holds a `_`.
  private final GrowableBuffer runs;

  /// For each number of items matched, Knuth-Morris-Pratt's number to try after a mismatch.
  private final GrowableBuffer fallbacks;

  /// For each byte, a bit for each item that is that byte. A last row holds a search's state.
  private final GrowableBuffer positions;

  private int itemCount;
  private int runCount;
  private boolean hasAny;

  LikePattern(MemoryAccount memory) {
    items = new GrowableBuffer(memory);
    runs = new GrowableBuffer(memory);
    fallbacks = new GrowableBuffer(memory);
    positions = new GrowableBuffer(memory);
  }

  void compile(Span pattern, long from, int length, int escape, boolean lowered) {
    Span out = items.reserve(LetterCase.room(length));
    itemCount = 0;
    runCount = 0;
    hasAny = false;
    boolean runHasAny = false;
    boolean searchesAny = false;
    for (long at = from, end = from + length; at < end; ) {
      int next = pattern.getByte(at) & 0xFF;
      if (next == escape && ++at == end) {
        throw new BadQueryException("a LIKE pattern must not end with its escape character");
      }
      int size = (int) Math.min(LetterCase.sequenceLength(pattern.getByte(at)), end - at);
      if (next != escape && next == '%') {
        if (runCount == 0 || itemCount > runEnd(runCount - 1)) {
          searchesAny |= runHasAny && runCount > 0;
          endRun(runHasAny);
          runHasAny = false;
        }
      } else if (next != escape && next == '_') {
        out.setByte(itemCount++, ANY);
        runHasAny = true;
      } else if (lowered) {
        itemCount = (int) LetterCase.LOWER.copy(pattern, at, size, out, itemCount);
      } else {
        out.copyFrom(itemCount, pattern, at, size);
        itemCount += size;
      }
      at += size;
    }
    endRun(runHasAny);
    computeFallbacks();
    if (searchesAny) {
      computePositions();
    }
  }

  private void endRun(boolean runHasAny) {
    runs.reserve(8L * (runCount + 1))
        .setLong(8L * runCount++, itemCount | (runHasAny ? 1L << 32 : 0));
    hasAny |= runHasAny;
  }

  private void computeFallbacks() {
    Span table = fallbacks.reserve(4L * (itemCount + 1));
    for (int state = 0; state <= runEnd(0); state++) {
      table.setInt(4L * state, FAIL);
    }
    for (int run = 1; run < runCount; run++) {
      int start = runEnd(run - 1);
      table.setInt(4L * start, STAY);
      for (int state = start + 1, border = start; state <= runEnd(run); state++) {
        border = state == start + 1 ? start : step(border, item(state - 1));
        table.setInt(4L * state, border);
      }
    }
  }

  private void computePositions() {
    long rowBytes = Mask.byteSize(itemCount);
    Span table = positions.reserve(257 * rowBytes);
    table.fill(0, 257 * rowBytes, 0);
    for (int i = 0; i < itemCount; i++) {
      long at = (item(i) & 0xFF) * rowBytes + 8L * (i >>> 6);
      table.setLong(at, table.getLong(at) | 1L << i);
    }
  }

  int itemCount() {
    return itemCount;
  }

  boolean hasAny() {
    return hasAny;
  }

  Span items() {
    return items.span();
  }

  /// The number of bytes that every match starts with.
  int prefixLength() {
    int length = 0;
    while (length < runEnd(0) && item(length) != ANY) {
      length++;
    }
    return length;
  }

  /// Whether the pattern is some literal text and then `%`.
  boolean isPrefixOnly() {
    return runCount == 2 && !hasAny && runEnd(0) == itemCount;
  }

  int fallback(int state) {
    return fallbacks.span().getInt(4L * state);
  }

  /// The number of items matched after one more byte, or [#FAIL]. Only for runs without `_`.
  int step(int matched, byte next) {
    int state = matched;
    while (state == itemCount || item(state) != next) {
      int fallback = fallback(state);
      if (fallback < 0) {
        return fallback == STAY ? state : FAIL;
      }
      state = fallback;
    }
    return state + 1;
  }

  boolean matches(Span text, long from, long to) {
    if (to - from < itemCount) {
      return false;
    }
    long at = matchStart(text, from, to);
    if (at < 0 || runCount == 1) {
      return at == to;
    }
    long end = matchEnd(text, at, to);
    for (int run = 1; run < runCount - 1 && at >= 0 && end >= 0; run++) {
      boolean runHasAny = runs.span().getInt(8L * run + 4) != 0;
      at =
          runHasAny
              ? searchWithAny(runEnd(run - 1), runEnd(run), text, at, end)
              : search(runEnd(run - 1), runEnd(run), text, at, end);
    }
    return at >= 0 && end >= 0;
  }

  /// Where the first run ends in the text, or -1.
  private long matchStart(Span text, long from, long to) {
    long at = from;
    for (int i = 0, count = runEnd(0); i < count; i++) {
      byte item = item(i);
      if (at == to || (item != ANY && item != text.getByte(at))) {
        return -1;
      }
      at = item == ANY ? skipContinuations(text, at + 1, to) : at + 1;
    }
    return at;
  }

  /// Where the last run starts in the text, or -1.
  private long matchEnd(Span text, long from, long to) {
    long at = to;
    for (int i = itemCount - 1, first = runEnd(runCount - 2); i >= first; i--) {
      byte item = item(i);
      if (--at < from || (item != ANY && item != text.getByte(at))) {
        return -1;
      }
      while (item == ANY && at > from && isContinuation(text.getByte(at))) {
        at--;
      }
    }
    return at;
  }

  /// Where the first occurrence of a run without `_` ends, or -1.
  long search(int first, int end, Span text, long from, long to) {
    if (end - first <= 8) {
      return searchShort(first, end - first, text, from, to);
    }
    int state = first;
    for (long at = from; at < to; ) {
      if (state == first) {
        at = candidate(item(first), item(end - 1), end - 1 - first, text, at, to);
        if (at < 0) {
          return -1;
        }
      }
      state = step(state, text.getByte(at++));
      if (state == end) {
        return at;
      }
    }
    return -1;
  }

  /// As [#search], for a run that one word holds, so that checking a candidate is a single step.
  private long searchShort(int first, int length, Span text, long from, long to) {
    long used = Mask.lowBits(8 * length);
    long run = items.span().getLongPadded(first) & used;
    for (long at = from; ; at++) {
      at = candidate((byte) run, (byte) (run >>> (8 * length - 8)), length - 1, text, at, to);
      if (at < 0 || (text.getLongPadded(at) & used) == run) {
        return at < 0 ? -1 : at + length;
      }
    }
  }

  /// The first place with `head` there and `tail` at `distance` after it, eight places at a time;
  /// or -1.
  private static long candidate(byte head, byte tail, int distance, Span text, long from, long to) {
    long heads = (head & 0xFF) * ONES;
    long tails = (tail & 0xFF) * ONES;
    long limit = to - distance;
    long at = from;
    if (limit - from > LONG_TEXT_BYTES) {
      at += 8L * wordsWithout(heads, tails, distance, text, from, (int) ((limit - from) / 8));
    }
    for (; at < limit; at += 8) {
      long zeros =
          zeroBytes((text.getLongPadded(at) ^ heads) | (text.getLongPadded(at + distance) ^ tails));
      if (zeros != 0) {
        long found = at + (Long.numberOfTrailingZeros(zeros) >>> 3);
        return found < limit ? found : -1;
      }
    }
    return -1;
  }

  /// How many leading words hold no candidate. C2 makes this loop's checks once, as it starts.
  private static int wordsWithout(
      long heads, long tails, int distance, Span text, long from, int words) {
    long tailsFrom = from + distance;
    for (int i = 0; i < words; i++) {
      long head = text.getLong(from + 8L * i) ^ heads;
      if (zeroBytes(head | (text.getLong(tailsFrom + 8L * i) ^ tails)) != 0) {
        return i;
      }
    }
    return words;
  }

  /// The top bit of the lowest zero byte, and perhaps those of some bytes above it.
  private static long zeroBytes(long word) {
    return (word - ONES) & ~word & HIGH_BITS;
  }

  /// Where the first occurrence of a run with `_` ends, or -1. Follows every partial match at once,
  /// as one bit for each item.
  private long searchWithAny(int first, int end, Span text, long from, long to) {
    Span table = positions.span();
    long rowBytes = Mask.byteSize(itemCount);
    long anyRow = (ANY & 0xFF) * rowBytes;
    long stateRow = 256 * rowBytes;
    long firstWord = 8L * (first >>> 6);
    long lastWord = 8L * ((end - 1) >>> 6);
    table.fill(stateRow + firstWord, lastWord + 8 - firstWord, 0);
    for (long at = from; at < to; at++) {
      byte next = text.getByte(at);
      long row = (next & 0xFF) * rowBytes;
      long entering = 1L << first;
      long state = 0;
      for (long word = firstWord; word <= lastWord; word += 8) {
        long before = table.getLong(stateRow + word);
        long advanced = before << 1 | entering;
        // A `_` is entered on a code point's first byte, and is stayed in for the others.
        long onAny = (isContinuation(next) ? before : advanced) & table.getLong(anyRow + word);
        state = (advanced & table.getLong(row + word)) | onAny;
        table.setLong(stateRow + word, state);
        entering = before >>> 63;
      }
      if ((state >>> (end - 1) & 1) != 0) {
        return skipContinuations(text, at + 1, to);
      }
    }
    return -1;
  }

  private static long skipContinuations(Span text, long from, long to) {
    long at = from;
    while (at < to && isContinuation(text.getByte(at))) {
      at++;
    }
    return at;
  }

  private static boolean isContinuation(byte value) {
    return (value & 0xC0) == 0x80;
  }

  boolean isAny(int index) {
    return item(index) == ANY;
  }

  byte item(int index) {
    return items.span().getByte(index);
  }

  int runEnd(int run) {
    return runs.span().getInt(8L * run);
  }

  void release() {
    items.release();
    runs.release();
    fallbacks.release();
    positions.release();
  }
}
