package dev.eddy.exec.window;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.VectorBuilder;
import org.jspecify.annotations.Nullable;

/// Makes a vector of the values at some rows of a [RowQueue], which may lie in any blocks.
final class RowPicker {
  /// In place of a row, for a null.
  static final long NONE = -1;

  private final RowQueue rows;
  private final int column;
  private final Type type;

  /// A copy of each value, which neighbours that pick the same row share.
  private final VectorBuilder copies;

  RowPicker(RowQueue rows, int column, Type type) {
    this.rows = rows;
    this.column = column;
    this.type = type;
    copies = new VectorBuilder(rows.memory, type);
  }

  /// The values last until the next call.
  ///
  /// @param picks a long for each of `count` rows
  /// @param defaults if not null, gives the value in place of [#NONE], from `firstDefault` on
  Vector pick(Span picks, int count, @Nullable Vector defaults, int firstDefault, Workspace w) {
    copies.clear();
    Rows places = w.scratch().rows(count);
    for (int i = 0, run; i < count; i += run) {
      long row = picks.getLong(8L * i);
      if (row != NONE && i > 0 && row == picks.getLong(8L * i - 8)) {
        run = 1;
        places.set(i, copies.length() - 1);
        continue;
      }
      run =
          row == NONE
              ? stretch(picks, i, count - i, 0)
              : stretch(picks, i, Math.min(count - i, rows.blockRows() - rows.index(row)), 1);
      places.setRange(i, copies.length(), run);
      if (row != NONE) {
        copies.append(rows.column(column, row), rows.index(row), run);
      } else if (defaults != null) {
        copies.append(defaults, firstDefault + i, run);
      } else {
        copies.appendNulls(run);
      }
    }
    return (copies.length() == count ? copies.vector() : Vectors.take(copies.vector(), places, w))
        .setType(type);
  }

  /// How many picks from `from`, up to `most`, go up in steps of `step`.
  private static int stretch(Span picks, int from, int most, long step) {
    long first = picks.getLong(8L * from);
    int length = 1;
    while (length < most && picks.getLong(8L * (from + length)) == first + step * length) {
      length++;
    }
    return length;
  }

  void release() {
    copies.release();
  }
}
