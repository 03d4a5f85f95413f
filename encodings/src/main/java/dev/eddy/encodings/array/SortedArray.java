package dev.eddy.encodings.array;

import dev.eddy.encodings.wire.Corrupt;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.vector.Scratch;

/// Searches an encoded array of ascending row numbers, such as run ends or patch positions.
///
/// A search starts where the row would be if the numbers were spread evenly, corrects that by what
/// it finds, and gallops from there: it then touches few cache lines, and at worst takes about
/// twice the steps of a bisection. On a corrupt, unsorted array it throws, or the answers are wrong
/// but within the array.
public final class SortedArray {
  /// Decoding this many values costs about as much as one search without decoding.
  private static final int VALUES_PER_SEARCH = 16;

  /// So does counting this many bits.
  private static final int BITS_PER_SEARCH = 1024;

  private static final int FEWEST_SEARCHES_TO_DECODE = 16;

  /// A guess that skips more numbers than this is likely to be several off.
  private static final int FARTHEST_TRUSTED_GUESS = 64;

  private static final int CORRECTIONS = 3;

  private final EncodedArray sorted;
  private final long offset;
  private final double valuesPerRow;

  /// @param offset the stored number of row 0, of `rows`
  public SortedArray(EncodedArray sorted, long offset, int rows) {
    this.sorted = sorted;
    this.offset = offset;
    valuesPerRow = (double) sorted.length() / Math.max(rows, 1);
  }

  /// One of the numbers, as a row.
  public long rowAt(Workspace w, int index) {
    return sorted.longAt(w, index) - offset;
  }

  /// Where a search for `row` starts, among at least one number.
  public int guess(int row) {
    return corrected(0, 0, row, 0, sorted.length());
  }

  /// How many of the numbers are at most `row`.
  public int countAtMost(Workspace w, int row) {
    return countAtMost(w, 0, sorted.length(), row, row);
  }

  /// As above, when the answer is known to lie in `[from, to]`, and would be `from` for a row
  /// `distance` earlier.
  public int countAtMost(Workspace w, int from, int to, int row, int distance) {
    long at = Math.min(from + (long) (Math.max(distance, 0) * valuesPerRow), to - 1L);
    if (at - from > FARTHEST_TRUSTED_GUESS) {
      at = corrected(at, rowAt(w, (int) at), row, from, to);
    }
    return gallop(w, from, to, row, at);
  }

  /// A better guess at where `row` is, from one that found another row.
  private int corrected(long guess, long found, int row, int from, int to) {
    // A float conversion saturates, so a corrupt number cannot make this overflow.
    return Math.clamp(guess + (int) ((double) (row - found) * valuesPerRow), from, to - 1);
  }

  private int gallop(Workspace w, int from, int to, int row, long guess) {
    int low = from;
    int high = to;
    long at = guess;
    for (long step = 1; low <= at && at < high; step *= 2) {
      if (rowAt(w, (int) at) <= row) {
        low = (int) at + 1;
        at += step;
      } else {
        high = (int) at;
        at -= step;
      }
    }
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (rowAt(w, middle) <= row) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /// For each of `rows`, of which there is at least one, how many of the numbers are at most it.
  public Rows countAtMost(Workspace w, Rows rows) {
    Rows counts = w.scratch().rows(rows.count());
    if (rows.count() >= FEWEST_SEARCHES_TO_DECODE) {
      int min = rows.min();
      int max = rows.max();
      if ((max - min) * valuesPerRow > (double) VALUES_PER_SEARCH * rows.count()) {
        searchTogether(w, rows, counts);
        return counts;
      }
      if (max - min < (long) BITS_PER_SEARCH * rows.count()) {
        int from = countAtMost(w, min);
        int to = countAtMost(w, from, sorted.length(), max, max - min);
        if (to - from <= 4L * VALUES_PER_SEARCH * rows.count()) {
          countBits(w, rows, min, max, from, to - from, counts);
          return counts;
        }
      }
    }
    searchEach(w, rows, counts);
    return counts;
  }

  /// For rows far apart. Each correction is one gather, whose cache misses overlap.
  private void searchTogether(Workspace w, Rows rows, Rows counts) {
    int length = sorted.length();
    for (int i = 0; i < rows.count(); i++) {
      counts.set(i, guess(rows.get(i)));
    }
    for (int round = 0; round < CORRECTIONS; round++) {
      int mark = w.scratch().mark();
      Span found = Integers.toLongs(sorted.gather(w, counts), w);
      for (int i = 0; i < rows.count(); i++) {
        counts.set(
            i, corrected(counts.get(i), found.getLong(8L * i) - offset, rows.get(i), 0, length));
      }
      w.scratch().rewind(mark);
    }
    for (int i = 0; i < rows.count(); i++) {
      counts.set(i, gallop(w, 0, length, rows.get(i), counts.get(i)));
    }
  }

  private void searchEach(Workspace w, Rows rows, Rows counts) {
    int found = 0;
    int previous = Integer.MAX_VALUE;
    long following = 0;
    for (int i = 0; i < rows.count(); i++) {
      int row = rows.get(i);
      // Rows mostly ascend, and neighbours mostly have the same answer.
      if (row < previous || row >= following) {
        found =
            row < previous
                ? countAtMost(w, row)
                : countAtMost(w, found, sorted.length(), row, row - previous);
        following = found < sorted.length() ? rowAt(w, found) : Long.MAX_VALUE;
      }
      counts.set(i, found);
      previous = row;
    }
  }

  /// Makes a bitmap of `size` numbers from `from`, which are those above `min` and up to `max`.
  /// Each answer is then a count of bits, where a search would mispredict its branches.
  private void countBits(
      Workspace w, Rows rows, int min, int max, int from, int size, Rows counts) {
    Scratch scratch = w.scratch();
    int mark = scratch.mark();
    Mask numbers = scratch.mask(max - min + 1).fill(false);
    setBits(Integers.toLongs(sorted.decode(w, from, size), w), size, offset + min, numbers);
    Rows before = scratch.rows(numbers.wordCount());
    for (int word = 0, total = from; word < before.count(); word++) {
      before.set(word, total);
      total += Long.bitCount(numbers.word(word));
    }
    rank(scratch.shift(rows, -min), numbers, before, counts);
    scratch.rewind(mark);
  }

  private static void setBits(Span numbers, int size, long origin, Mask bits) {
    long word = 0;
    long previous = 0;
    long last = bits.length() - 1L;
    for (int i = 0; i < size; i++) {
      long bit = numbers.getLong(8L * i) - origin;
      Corrupt.unless(bit >= 0 && bit <= last, "run ends or patch positions are out of order");
      // The word is kept in a register, and cleared without a branch on passing to the next.
      word = (word & ((bit ^ previous) - 64) >> 63) | 1L << bit;
      bits.setWord((int) (bit >>> 6), word);
      previous = bit;
    }
  }

  private static void rank(Rows rows, Mask bits, Rows before, Rows counts) {
    for (int i = 0, count = rows.count(); i < count; i++) {
      int bit = rows.get(i);
      counts.set(i, before.get(bit >>> 6) + Long.bitCount(bits.word(bit >>> 6) << ~bit));
    }
  }
}
