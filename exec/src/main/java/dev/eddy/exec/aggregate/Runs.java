package dev.eddy.exec.aggregate;

import static java.util.Objects.requireNonNull;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import org.jspecify.annotations.Nullable;

/// Finds runs, and lines up those that end at different rows. A list of ends ascends, and has no
/// repeats.
final class Runs {
  private static final int SAMPLE_ROWS = 32;

  private Runs() {}

  /// Null unless `column` is in runs, each of which is null throughout or not at all.
  static @Nullable Rows endsOf(Vector column) {
    return column.validity() == null ? column.runEnds() : null;
  }

  /// A flat `column` as runs if most of its rows repeat the one before, as sorted keys do; or else
  /// `column` itself.
  static Vector find(Vector column, Workspace w) {
    int width = column.type().width();
    if (!column.isFlat() || column.validity() != null || width == 0 || width > 16) {
      return column;
    }
    Scratch scratch = w.scratch();
    int sample = Math.min(SAMPLE_ROWS, column.length());
    Rows ends = scratch.rows(column.length());
    if (2 * findEnds(column, sample, ends.distances()) > sample) {
      return column;
    }
    int count = findEnds(column, column.length(), ends.distances());
    if (2 * count > column.length()) {
      return column;
    }
    ends.truncate(count);
    Vector values = Vectors.take(column, scratch.shift(ends, -1), w);
    return scratch.vector(column.type(), column.length()).setRuns(ends, values);
  }

  /// Lists the ends of the runs of equal bytes among the first rows, and returns their number.
  private static int findEnds(Vector column, int rows, Span ends) {
    int width = column.type().width();
    int count =
        width == 16
            ? findWideEnds(column.data(), rows, ends)
            : findEnds(column.data(), width, rows, ends);
    ends.setInt(4L * count, rows);
    return count + 1;
  }

  private static int findEnds(Span values, int width, int rows, Span ends) {
    int count = 0;
    long last = values.signedAt(width, 0);
    for (int row = 1; row < rows; row++) {
      long value = values.signedAt(width, row);
      ends.setInt(4L * count, row);
      count += isNonZero(value ^ last);
      last = value;
    }
    return count;
  }

  private static int findWideEnds(Span values, int rows, Span ends) {
    int count = 0;
    for (int row = 1; row < rows; row++) {
      long at = 16L * row;
      ends.setInt(4L * count, row);
      count +=
          isNonZero(
              (values.getLong(at) ^ values.getLong(at - 16))
                  | (values.getLong(at + 8) ^ values.getLong(at - 8)));
    }
    return count;
  }

  /// 1 or 0, with no branch for short runs to mispredict.
  private static int isNonZero(long bits) {
    return (int) ((bits | -bits) >>> 63);
  }

  /// The ends that are in either list. Both end at the same row.
  static Rows union(Rows a, Rows b, Scratch scratch) {
    Rows ends = scratch.rows(a.count() + b.count());
    int count = 0;
    for (int i = 0, j = 0; i < a.count(); count++) {
      int end = Math.min(a.get(i), b.get(j));
      ends.set(count, end);
      i += a.get(i) == end ? 1 : 0;
      j += b.get(j) == end ? 1 : 0;
    }
    ends.truncate(count);
    return ends;
  }

  /// The run of `ends` that holds each of `pieces`, which has all those ends and perhaps more.
  static Rows holding(Rows pieces, Rows ends, Scratch scratch) {
    Rows runs = scratch.rows(pieces.count());
    for (int piece = 0, run = 0; piece < pieces.count(); piece++) {
      runs.set(piece, run);
      run += pieces.get(piece) == ends.get(run) ? 1 : 0;
    }
    return runs;
  }

  /// The value of each of `pieces` in a column of runs.
  static Vector values(Vector column, Rows pieces, Workspace w) {
    Rows runs = holding(pieces, requireNonNull(column.runEnds()), w.scratch());
    return Vectors.take(column.child(0), runs, w);
  }

  static Rows lengths(Rows ends, Scratch scratch) {
    Rows lengths = scratch.rows(ends.count());
    for (int run = 0, start = 0; run < ends.count(); start = ends.get(run++)) {
      lengths.set(run, ends.get(run) - start);
    }
    return lengths;
  }
}
