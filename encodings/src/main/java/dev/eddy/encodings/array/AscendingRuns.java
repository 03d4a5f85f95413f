package dev.eddy.encodings.array;

import dev.eddy.encodings.predicate.Keys;
import dev.eddy.encodings.predicate.Predicate;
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
      if (ascends) {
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
