package dev.eddy.encodings.array;

import dev.eddy.encodings.predicate.Keys;
import dev.eddy.encodings.predicate.Predicate;
import dev.eddy.encodings.predicate.Range;
import dev.eddy.encodings.predicate.Verdict;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.Mask;
import dev.eddy.memory.vector.Vector;

/// Which blocks of an array ascend, and a search of those in logarithmic time.
///
/// No file is trusted to say what is sorted, and under a compound key such as (symbol, time) only
/// stretches of a column are. So each block is looked at once, when a test first meets it. Any
/// threads may share this: a lost write only means that a block is looked at again.
final class AscendingRuns {
  /// Fewer rows are as quick to test one by one.
  static final int FEWEST_ROWS = 256;

  private static final int MOST_BLOCKS = 128;
  private static final int SMALLEST_BLOCK_BITS = 8;

  /// The first check reads only this many rows, which is enough to reject most unsorted data.
  private static final int GLANCE = 16;

  /// The search ends at this many rows, which are decoded and tested.
  private static final int LEAF_ROWS = 8;

  private static final int INTERPOLATIONS = 5;

  // A block ascends if it has no null, and none of its values is below the one before, even across
  // its start.
  private static final int UNKNOWN = 0;
  private static final int ASCENDS = 1;
  private static final int UNORDERED = 2;

  private final EncodedArray array;
  private final int blockBits;

  /// Two bits for each block.
  private final int[] states;

  AscendingRuns(EncodedArray array) {
    this.array = array;
    int lastRow = array.length() - 1;
    blockBits =
        Math.max(SMALLEST_BLOCK_BITS, 32 - Integer.numberOfLeadingZeros(lastRow / MOST_BLOCKS));
    states = new int[(lastRow >>> blockBits) / 16 + 1];
  }

  /// As [EncodedArray#match], for a mask with a bit set.
  void match(Workspace w, Predicate predicate, int begin, Mask mask) {
    int first = begin + mask.nextSet(0);
    int end = begin + mask.previousSet(mask.length()) + 1;
    for (int from = first, to; from < end; from = to) {
      boolean ascends = ascends(w, from >>> blockBits);
      int block = (from >>> blockBits) + 1;
      while (block <= (end - 1) >>> blockBits && ascends(w, block) == ascends) {
        block++;
      }
      to = (int) Math.min((long) block << blockBits, end);
      int mark = w.scratch().mark();
      if (ascends && predicate instanceof Range range && array.type().isIntegerBacked()) {
        searchKeys(w, range, from, to, begin, mask);
      } else if (ascends) {
        search(
            w, predicate, from, array.probe(w, from), to - 1, array.probe(w, to - 1), begin, mask);
      } else if (from == first && to == end && end - first > mask.length() / 2) {
        array.matchUnordered(w, predicate, begin, mask);
      } else {
        Mask part = w.scratch().copy(mask, from - begin, to - from);
        array.matchUnordered(w, predicate, from, part);
        mask.and(from - begin, part, 0, to - from);
      }
      w.scratch().rewind(mark);
    }
  }

  /// Settles the integers of `[from, to)` by finding where the range starts and ends among them.
  private void searchKeys(Workspace w, Range range, int from, int to, int begin, Mask mask) {
    long least = array.longAt(w, from);
    long width = array.longAt(w, to - 1) - least;
    // Counted from the least value, keys ascend as unsigned numbers whatever their type.
    long first = range.first() - least;
    long last = range.last() - least;
    int start = first == 0 ? from : firstAbove(w, first - 1, least, width, from, to);
    if (Long.compareUnsigned(first, last) <= 0) {
      // A narrow range ends near its start.
      int below = Math.max(start - 1, from);
      long passed = array.longAt(w, below) - least;
      int end = firstAbove(w, last - passed, least + passed, width - passed, below, to);
      mask.fill(from - begin, start - begin, false);
      mask.fill(end - begin, to - begin, false);
    } else {
      mask.fill(firstAbove(w, last, least, width, from, to) - begin, start - begin, false);
    }
  }

  /// The first row of `[from, to)` that is more than `distance` above `least`, or `to`. It
  /// interpolates for a few steps, which is enough for evenly spread values, and then bisects.
  private int firstAbove(Workspace w, long distance, long least, long width, int from, int to) {
    if (Long.compareUnsigned(distance, width) >= 0) {
      return to;
    }
    int low = from;
    int high = to - 1;
    long lowValue = 0;
    long highValue = width;
    for (int step = 0; high - low > 1; step++) {
      int middle = (low + high) >>> 1;
      if (step < INTERPOLATIONS && width > 0) {
        double share = (double) (distance - lowValue) / (double) (highValue - lowValue);
        middle = Math.clamp(low + (long) (share * (high - low) + 0.5), low + 1, high - 1);
      }
      long value = array.longAt(w, middle) - least;
      if (Long.compareUnsigned(value, distance) <= 0) {
        low = middle;
        lowValue = value;
      } else {
        high = middle;
        highValue = value;
      }
    }
    return high;
  }

  /// Settles the rows from `low` to `high`, both included, whose values are `least` and `greatest`.
  private void search(
      Workspace w,
      Predicate predicate,
      int low,
      Vector least,
      int high,
      Vector greatest,
      int begin,
      Mask mask) {
    Verdict verdict = predicate.prove(least, greatest, 0);
    if (verdict == Verdict.NONE) {
      mask.fill(low - begin, high + 1 - begin, false);
    } else if (verdict == Verdict.SOME) {
      int mark = w.scratch().mark();
      int count = high + 1 - low;
      if (count <= LEAF_ROWS) {
        Mask passed = w.scratch().mask(count).fill(true);
        predicate.test(array.decode(w, low, count), passed, w);
        mask.and(low - begin, passed, 0, count);
      } else {
        int middle = (low + high) >>> 1;
        Vector value = array.probe(w, middle);
        search(w, predicate, low, least, middle, value, begin, mask);
        search(w, predicate, middle, value, high, greatest, begin, mask);
      }
      w.scratch().rewind(mark);
    }
  }

  private boolean ascends(Workspace w, int block) {
    int shift = 2 * (block & 15);
    int state = states[block >>> 4] >>> shift & 3;
    if (state == UNKNOWN) {
      state = learn(w, block) ? ASCENDS : UNORDERED;
      states[block >>> 4] |= state << shift;
    }
    return state == ASCENDS;
  }

  private boolean learn(Workspace w, int block) {
    int end = (int) Math.min((block + 1L) << blockBits, array.length());
    boolean ascends = true;
    int step = GLANCE;
    // Each stretch starts on the last row of the one before.
    for (int from = Math.max((block << blockBits) - 1, 0); ascends && step > 0; ) {
      int count = Math.min(step, end - from);
      int mark = w.scratch().mark();
      ascends = Keys.ascend(array.decode(w, from, count));
      w.scratch().rewind(mark);
      step = from + count == end ? 0 : EncodedArray.STEP;
      from += count - 1;
    }
    return ascends;
  }
}
