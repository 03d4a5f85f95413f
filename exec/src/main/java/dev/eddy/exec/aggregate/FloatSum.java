package dev.eddy.exec.aggregate;

import static java.util.Objects.requireNonNull;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.number.Doubles;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.term.Aggregation;
import dev.eddy.plan.term.Term;
import org.jspecify.annotations.Nullable;

/// Adds up floats as doubles, in row order, for `sum` and `avg`.
final class FloatSum extends Accumulator {
  private final GroupStates states;
  private final int field;
  private final @Nullable Count count;

  /// @param count of the same column's values; null if nothing needs it
  FloatSum(GroupStates states, int input, @Nullable Count count) {
    super(input);
    this.states = states;
    this.count = count;
    field = states.newField();
  }

  @Override
  boolean takesWeights() {
    // A product would round differently from the additions.
    return false;
  }

  @Override
  void add(Vector column, Grouped rows, Workspace w) {
    Mask counted = rows.counted(column.validity(), w.scratch());
    Span doubles = toDoubles(column, w.scratch());
    Rows ends = rows.longRunEnds();
    if (ends == null) {
      states.updates().sumDoubles(field, doubles, counted);
      return;
    }
    Span values = Grouped.neutralize(doubles, rows.rowCount(), counted, 0, w.scratch());
    for (int run = 0, start = 0; run < ends.count(); start = ends.get(run++)) {
      int group = rows.ids().get(run);
      double before = Double.longBitsToDouble(states.get(group, field));
      states.set(
          group, field, Double.doubleToRawLongBits(total(before, values, start, ends.get(run))));
    }
  }

  private static Span toDoubles(Vector column, Scratch scratch) {
    if (column.type().width() == 8) {
      return column.data();
    }
    Span doubles = scratch.allocate(8L * column.length());
    for (int row = 0; row < column.length(); row++) {
      Doubles.set(doubles, row, column.doubleAt(row));
    }
    return doubles;
  }

  private static double total(double before, Span values, int from, int to) {
    double sum = before;
    for (int row = from; row < to; row++) {
      sum += Doubles.get(values, row);
    }
    return sum;
  }

  @Override
  Vector save(int from, int groups, Scratch scratch) {
    return states.save(field, from, groups, scratch);
  }

  @Override
  void merge(Vector saved, Grouped groups, Workspace w) {
    states.updates().sumDoubles(field, saved.data(), null);
  }

  @Override
  Vector read(Term.Aggregate aggregate, int from, int groups, Workspace w) {
    Span sums = states.read(field, from, groups, w.scratch());
    if (aggregate.function() == Aggregation.AVG) {
      divide(sums, requireNonNull(count).of(from, groups, w.scratch()), groups);
    }
    return w.scratch()
        .vector(aggregate.type(), groups)
        .setData(sums)
        .setValidity(Count.any(count, from, groups, w));
  }

  private static void divide(Span sums, Span counts, int groups) {
    for (int i = 0; i < groups; i++) {
      Doubles.set(sums, i, Doubles.get(sums, i) / (double) counts.getLong(8L * i));
    }
  }
}
