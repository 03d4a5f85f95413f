package dev.eddy.exec.aggregate;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.Mask;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.number.Doubles;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.term.Aggregation;
import dev.eddy.plan.term.Term;

/// Adds up floats as doubles, in row order, for `sum` and `avg`.
final class FloatSum extends Accumulator {
  private final Count count;

  /// @param count of the same column's values
  FloatSum(MemoryAccount memory, int input, Count count) {
    super(memory, input, 8);
    this.count = count;
  }

  @Override
  boolean takesWeights() {
    // A product would round differently from the additions.
    return false;
  }

  @Override
  void add(Vector column, Grouped rows, Workspace w) {
    Mask counted = rows.counted(column.validity(), w.scratch());
    Span doubles = toDoubles(column, rows.rowCount(), w.scratch());
    Span values = Grouped.neutralize(doubles, rows.rowCount(), counted, 0, w.scratch());
    Rows ids = rows.ids();
    Rows ends = rows.longRunEnds();
    Span page = slots.onlyPage();
    if (ends != null) {
      for (int run = 0, start = 0; run < ends.count(); start = ends.get(run++)) {
        int group = ids.get(run);
        set(group, total(get(group), values, start, ends.get(run)));
      }
    } else if (page == null) {
      addEachPaged(values, rows.idsByRow(w));
    } else {
      addEach(values, rows.idsByRow(w), page);
    }
  }

  private double get(int group) {
    return Double.longBitsToDouble(slots.getLong(group));
  }

  private void set(int group, double total) {
    slots.setLong(group, Double.doubleToRawLongBits(total));
  }

  private static Span toDoubles(Vector column, int count, Scratch scratch) {
    if (column.type().width() == 8) {
      return column.data();
    }
    Span doubles = scratch.allocate(8L * count);
    for (int row = 0; row < count; row++) {
      Doubles.set(doubles, row, column.doubleAt(row));
    }
    return doubles;
  }

  private static void addEach(Span values, Rows ids, Span page) {
    for (int row = 0, end = ids.count(); row < end; row++) {
      int group = ids.get(row);
      Doubles.set(page, group, Doubles.get(page, group) + Doubles.get(values, row));
    }
  }

  private void addEachPaged(Span values, Rows ids) {
    for (int row = 0, end = ids.count(); row < end; row++) {
      int group = ids.get(row);
      Span page = slots.page(group);
      long at = slots.offset(group);
      double total = Double.longBitsToDouble(page.getLong(at)) + Doubles.get(values, row);
      page.setLong(at, Double.doubleToRawLongBits(total));
    }
  }

  private static double total(double before, Span values, int from, int to) {
    double sum = before;
    for (int row = from; row < to; row++) {
      sum += Doubles.get(values, row);
    }
    return sum;
  }

  @Override
  void merge(Accumulator later, int from, Grouped groups, Workspace w) {
    for (int i = 0; i < groups.rowCount(); i++) {
      int group = groups.ids().get(i);
      set(group, get(group) + ((FloatSum) later).get(from + i));
    }
  }

  @Override
  Vector read(Term.Aggregate aggregate, int from, int groups, Workspace w) {
    Vector result = readSlots(aggregate.type(), from, groups, w.scratch());
    for (int i = 0; aggregate.function() == Aggregation.AVG && i < groups; i++) {
      Doubles.set(result.data(), i, Doubles.get(result.data(), i) / (double) count.of(from + i));
    }
    return result.setValidity(count.any(from, groups, w.scratch()));
  }
}
