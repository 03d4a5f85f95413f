package dev.eddy.exec.window;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.error.BadQueryException;
import dev.eddy.memory.Mask;
import dev.eddy.memory.number.Doubles;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.term.Aggregation;
import dev.eddy.plan.term.Ordering;
import dev.eddy.plan.term.Term;
import org.jspecify.annotations.Nullable;

/// The quantile of each frame. The arguments are the value and the fraction, which counts from the
/// greatest value if it has a minus sign.
final class Quantile extends FramedEvaluation {
  /// A change to the tree takes about as long as visiting so many rows.
  private static final int TREE_COST = 32;

  private final int column;
  private final int fractions;
  private final boolean interpolates;
  private final RowPicker picker;

  /// Null if the window is sorted by the values, so that a rank tells the row.
  private final @Nullable RankTree tree;

  // The rows that are held, and how many of them are not null.
  private long low;
  private long high;
  private long size;

  Quantile(Term.Window call, RowQueue rows, Budget budget) {
    super(call, rows, budget, call.function().aggregation() == Aggregation.QUANTILE_CONT ? 2 : 1);
    Term value = call.arguments().getFirst();
    column = columnOf(0);
    fractions = columnOf(1);
    interpolates = call.function().aggregation() == Aggregation.QUANTILE_CONT;
    picker = new RowPicker(rows, column, call.type());
    boolean sorted =
        !call.order().isEmpty()
            && call.order().getFirst().equals(new Ordering(value, false, false));
    tree = sorted ? null : new RankTree(rows, column, value.type());
  }

  @Override
  void restart(long row) {
    low = row;
    high = row;
    size = 0;
    if (tree != null) {
      tree.clear(row);
    }
  }

  @Override
  boolean dependsOnlyOnFrame() {
    return true;
  }

  @Override
  boolean computeRow(long row, long start, long end) {
    if (start < low || end < high || start > high) {
      restart(start);
    }
    if (!slide(start, end) || !budget.spend(tree == null ? 1 : TREE_COST)) {
      return false;
    }
    double fraction =
        rows.isNull(fractions, row)
            ? Double.NaN
            : rows.column(fractions, row).doubleAt(rows.index(row));
    if (!(Math.abs(fraction) <= 1)) {
      throw new BadQueryException("the fraction of a quantile must be from -1 to 1");
    }
    if (interpolates) {
      results.setLong(16 * (row - first), size == 0 ? 0 : interpolate(fraction));
      results.setLong(16 * (row - first) + 8, size);
    } else {
      setResult(row, size == 0 ? RowPicker.NONE : pick(fraction));
    }
    return true;
  }

  private boolean slide(long start, long end) {
    while (low < start || high < end) {
      if (!budget.spend(tree == null ? 1 : TREE_COST)) {
        return false;
      }
      boolean leaves = low < start;
      long row = leaves ? low++ : high++;
      if (!rows.isNull(column, row)) {
        size += leaves ? -1 : 1;
        if (tree != null && leaves) {
          tree.remove(row);
        } else if (tree != null) {
          tree.add(row);
        }
      }
    }
    return true;
  }

  private long rowAt(long rank, double fraction) {
    long ascending = Math.copySign(1, fraction) < 0 ? size - 1 - rank : rank;
    return tree == null ? low + ascending : tree.select(ascending);
  }

  private long pick(double fraction) {
    long after = (long) Math.floor((double) size - (double) size * Math.abs(fraction));
    return rowAt(Math.max(size - after, 1) - 1, fraction);
  }

  /// The bits of a double, or a value that is held as an integer.
  private long interpolate(double fraction) {
    double place = (double) (size - 1) * Math.abs(fraction);
    double part = place - Math.floor(place);
    long below = rowAt((long) place, fraction);
    long above = part == 0 ? below : rowAt((long) place + 1, fraction);
    if (call.type().isFloat()) {
      double a = rows.column(column, below).doubleAt(rows.index(below));
      double b = rows.column(column, above).doubleAt(rows.index(above));
      return Double.doubleToRawLongBits(part == 0 ? a : a * (1 - part) + b * part);
    }
    long a = rows.column(column, below).longAt(rows.index(below));
    long b = rows.column(column, above).longAt(rows.index(above));
    // Only the distance passes through a double, which could not hold the values themselves.
    double distance = (((a ^ b) < 0) ? (double) b - (double) a : (double) (b - a)) * part;
    if (call.type().isTemporal()) {
      return a + Math.round(distance);
    }
    if (Math.abs((double) a) < 0x1p52) {
      // The sum rounds away the error in `part`, which would otherwise cost a last digit.
      return (long) ((double) a + distance);
    }
    return a + (long) ((double) a + distance < 0 ? Math.ceil(distance) : Math.floor(distance));
  }

  @Override
  Vector result(int count, Workspace w) {
    if (!interpolates) {
      return picker.pick(results, count, null, 0, w);
    }
    Vector values = w.scratch().fixed(call.type(), count);
    Mask valid = w.scratch().mask(count);
    for (int i = 0; i < count; i++) {
      long value = results.getLong(16L * i);
      valid.put(i, results.getLong(16L * i + 8) > 0);
      if (call.type().isFloat()) {
        Doubles.store(Double.longBitsToDouble(value), values, i);
      } else {
        values.data().setAt(call.type().width(), i, value);
      }
    }
    return values.setValidity(valid);
  }

  @Override
  void release() {
    super.release();
    picker.release();
    if (tree != null) {
      tree.release();
    }
  }
}
