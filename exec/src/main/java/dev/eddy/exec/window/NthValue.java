package dev.eddy.exec.window;

import static dev.eddy.exec.window.RowPicker.NONE;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.term.Aggregation;
import dev.eddy.plan.term.Term;
import dev.eddy.plan.term.WindowFunction;
import org.jspecify.annotations.Nullable;

/// `nth_value`, and the `first` and `last` of a frame. The arguments are the value, for `nth_value`
/// its place, and perhaps a column that is null for the rows that do not count.
final class NthValue extends FramedEvaluation {
  private static final int NO_COLUMN = -1;

  private final boolean isLast;
  private final int places;
  private final RowPicker picker;
  private final @Nullable CountedRows counted;

  NthValue(Term.Window call, RowQueue rows, Budget budget) {
    super(call, rows, budget, 1);
    boolean hasPlace = call.function().kind() == WindowFunction.Kind.NTH_VALUE;
    int guard = hasPlace ? 2 : 1;
    isLast = call.function().aggregation() == Aggregation.LAST;
    places = hasPlace ? columnOf(1) : NO_COLUMN;
    picker = new RowPicker(rows, columnOf(0), call.type());
    counted =
        call.operands().size() > guard ? new CountedRows(rows, budget, columnOf(guard)) : null;
  }

  @Override
  void restart(long row) {
    if (counted != null) {
      counted.restart(row);
    }
  }

  @Override
  boolean computeRow(long row, long start, long end) {
    if (counted != null && !counted.scanTo(end)) {
      return false;
    }
    long low = counted == null ? start : counted.before(start);
    long size = (counted == null ? end : counted.before(end)) - low;
    long place =
        places == NO_COLUMN
            ? (isLast ? size : 1)
            : rows.isNull(places, row) ? 0 : rows.column(places, row).longAt(rows.index(row));
    setResult(
        row,
        place < 1 || place > size
            ? NONE
            : counted == null ? low + place - 1 : counted.get(low + place - 1));
    return true;
  }

  @Override
  Vector result(int count, Workspace w) {
    return picker.pick(results, count, null, 0, w);
  }

  @Override
  long oldestRow(long row) {
    return counted != null || (isCumulative() && !isLast) ? partition.start() : oldestEdge(row);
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
