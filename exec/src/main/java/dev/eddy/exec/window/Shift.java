package dev.eddy.exec.window;

import static dev.eddy.exec.window.RowPicker.NONE;
import static dev.eddy.exec.window.RowQueue.UNKNOWN;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.Mask;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.term.Term;
import dev.eddy.plan.term.Terms;
import dev.eddy.plan.term.WindowFunction;
import org.jspecify.annotations.Nullable;

/// `lag` and `lead`. The arguments are the value, the offset, the default, and for IGNORE NULLS the
/// value again.
final class Shift extends Evaluation {
  private final int direction;
  private final int offsets;
  private final int defaults;
  private final boolean isFixed;
  private final RowPicker picker;
  private final @Nullable CountedRows counted;
  private long fixedDistance;

  Shift(Term.Window call, RowQueue rows, Budget budget) {
    super(call, rows, budget, 1);
    direction = call.function().kind() == WindowFunction.Kind.LAG ? -1 : 1;
    offsets = columnOf(1);
    defaults = columnOf(2);
    picker = new RowPicker(rows, columnOf(0), call.type());
    counted = call.arguments().size() > 3 ? new CountedRows(rows, budget, columnOf(3)) : null;
    isFixed = counted == null && Terms.isConstant(call.arguments().get(1));
  }

  @Override
  void beginPartition(long row) {
    fixedDistance = distance(row);
    if (counted != null) {
      counted.restart(row);
    }
  }

  private long distance(long row) {
    return rows.isNull(offsets, row)
        ? 0
        : direction
            * Math.clamp(
                rows.column(offsets, row).longAt(rows.index(row)), -MAX_OFFSET, MAX_OFFSET);
  }

  @Override
  long compute(long from, long to, long end) {
    if (counted != null) {
      return end != UNKNOWN && counted.scanTo(end) ? skipNulls(counted, from, to) : from;
    }
    long start = partition.start();
    for (long row = from; row < to; row++) {
      long target = row + (isFixed ? fixedDistance : distance(row));
      if (target >= rows.end() && end == UNKNOWN) {
        return row;
      }
      setResult(row, target >= start && target < end ? target : NONE);
    }
    return to;
  }

  private long skipNulls(CountedRows values, long from, long to) {
    for (long row = from; row < to; row++) {
      long distance = distance(row);
      setResult(
          row,
          distance == 0
              ? row
              : values.get(
                  distance + (distance < 0 ? values.before(row) : values.before(row + 1) - 1)));
    }
    return to;
  }

  @Override
  Vector result(int count, Workspace w) {
    Vector values = picker.pick(results, count, rows.column(defaults, first), rows.index(first), w);
    Mask given = rows.column(offsets, first).validity();
    return given == null
        ? values
        : values.addNulls(w.scratch().copy(given, rows.index(first), count), w.scratch());
  }

  @Override
  long oldestRow(long row) {
    return Math.max(partition.start(), isFixed ? row + fixedDistance : 0);
  }

  @Override
  void release() {
    super.release();
    picker.release();
    if (counted != null) {
      counted.release();
    }
  }
}
