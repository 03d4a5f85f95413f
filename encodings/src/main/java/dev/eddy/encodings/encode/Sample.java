package dev.eddy.encodings.encode;

import java.util.Arrays;
import java.util.function.IntToLongFunction;

/// Up to 1,024 values from all over a chunk, in signed order. It is refilled for each choice.
///
/// The rows are the same on every run, so the same data always makes the same file.
public final class Sample {
  private static final int MAX_SIZE = 1024;
  private static final int MIN_SIZE = 128;
  private static final int ROWS_PER_VALUE = 64;

  private final long[] values = new long[MAX_SIZE];
  private int size;
  private int population;

  /// One row from each of `parts` equal parts of `count` rows, so that no period in them aliases.
  public static int row(int part, int parts, int count) {
    long from = (long) part * count / parts;
    long length = (part + 1L) * count / parts - from;
    long seed = (part + 1L) * 0x9E3779B97F4A7C15L;
    long fraction = (seed ^ seed >>> 29) * 0xBF58476D1CE4E5B9L;
    return (int) (from + Math.unsignedMultiplyHigh(fraction, length));
  }

  public void fill(int count, IntToLongFunction valueOfRow) {
    population = count;
    size = Math.min(count, Math.clamp(count / ROWS_PER_VALUE, MIN_SIZE, MAX_SIZE));
    for (int i = 0; i < size; i++) {
      values[i] = valueOfRow.applyAsLong(row(i, size, count));
    }
    Arrays.sort(values, 0, size);
  }

  public int size() {
    return size;
  }

  public long get(int index) {
    return values[index];
  }

  /// Where the values that equal the one at `index`, above their low `shift` bits, end.
  public int endOfRun(int index, int shift) {
    int end = index + 1;
    while (end < size && values[end] >> shift == values[index] >> shift) {
      end++;
    }
    return end;
  }

  /// The number of the chunk's rows that this many sampled ones stand for.
  public long scale(long sampled) {
    return sampled * population / size;
  }

  /// Guesses the chunk's distinct values by Chao's estimator: those seen once hint at the unseen.
  public long distinct() {
    long seen = 0;
    long once = 0;
    long twice = 0;
    for (int i = 0, end; i < size; i = end) {
      end = endOfRun(i, 0);
      seen++;
      once += end - i == 1 ? 1 : 0;
      twice += end - i == 2 ? 1 : 0;
    }
    long most = seen + scale(once) - once;
    return twice == 0 && once == seen
        ? most
        : Math.min(most, seen + once * (once - 1) / (2 * twice + 2));
  }
}
