package dev.eddy.io.layout;

import dev.eddy.data.DataType.Kind;
import dev.eddy.encodings.predicate.Keys;
import dev.eddy.memory.Mask;
import dev.eddy.memory.kernel.Packing;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;

/// Finds the rows of the least and greatest values, in the order that a file's statistics use:
/// nulls and NaNs are left out, and -0.0 is below 0.0. One thread at a time.
public final class Extremes {
  private int minRow;
  private int maxRow;
  private int nans;

  /// Whether values of this type have bounds in a file.
  public static boolean isOrdered(Type type) {
    return type.extension() == null
        && (type.shape() == Shape.BITS || (type.width() > 0 && type.kind() != Kind.UUID));
  }

  /// Looks at the rows of `[from, to)`, and returns whether any has a value to report.
  public boolean find(Vector values, int from, int to) {
    Mask valid = values.validity();
    int first = valid == null ? from : valid.nextSet(from, to);
    minRow = -1;
    maxRow = -1;
    nans = 0;
    if (first < to && !findNumbers(values, first, to)) {
      findAny(values, first, to);
    }
    return minRow >= 0;
  }

  /// Ignores nulls and NaNs, and so fails if one of them comes out as an extreme.
  private boolean findNumbers(Vector values, int from, int to) {
    Type type = values.type();
    if (type.shape() != Shape.FIXED || type.width() > 8) {
      return false;
    }
    long sign = -1L << (8 * type.width() - 1);
    long rows =
        Packing.of(type.width())
            .extremes(
                values.data(),
                from,
                to,
                type.isUnsigned() ? Long.MIN_VALUE : 0,
                type.isFloat() ? ~sign : 0);
    int least = (int) rows;
    int greatest = (int) (rows >>> 32);
    if (isNaN(values, least)
        || isNaN(values, greatest)
        || values.isNull(least)
        || values.isNull(greatest)) {
      return false;
    }
    minRow = least;
    maxRow = greatest;
    return true;
  }

  private static boolean isNaN(Vector values, int row) {
    return values.type().isFloat() && Double.isNaN(values.doubleAt(row));
  }

  private void findAny(Vector values, int from, int to) {
    if (values.type().shape() == Shape.VIEWS) {
      findStrings(values, from, to);
      return;
    }
    for (int row = from; row < to; row++) {
      if (values.isNull(row)) {
        continue;
      }
      if (isNaN(values, row)) {
        nans++;
      } else {
        minRow = minRow < 0 || Keys.compare(values, row, values, minRow) < 0 ? row : minRow;
        maxRow = maxRow < 0 || Keys.compare(values, row, values, maxRow) > 0 ? row : maxRow;
      }
    }
  }

  // A view's first four bytes settle most rows without a look at the rest.
  private void findStrings(Vector values, int from, int to) {
    minRow = from;
    maxRow = from;
    long least = prefix(values, from);
    long greatest = least;
    for (int row = from + 1; row < to; row++) {
      long prefix = prefix(values, row);
      if (prefix <= least && !values.isNull(row) && Keys.compare(values, row, values, minRow) < 0) {
        minRow = row;
        least = prefix;
      }
      if (prefix >= greatest
          && !values.isNull(row)
          && Keys.compare(values, row, values, maxRow) > 0) {
        maxRow = row;
        greatest = prefix;
      }
    }
  }

  private static long prefix(Vector strings, int row) {
    long head = strings.data().getLong(16L * row);
    return Long.reverseBytes(head >>> 32 & (1L << (8 * Math.min((int) head, 4))) - 1) >>> 32;
  }

  public int minRow() {
    return minRow;
  }

  public int maxRow() {
    return maxRow;
  }

  public int nans() {
    return nans;
  }
}
