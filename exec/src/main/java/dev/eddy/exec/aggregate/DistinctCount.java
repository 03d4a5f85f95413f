package dev.eddy.exec.aggregate;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.term.Term;
import org.jspecify.annotations.Nullable;

/// Counts the distinct values of a column that are not null.
final class DistinctCount extends Accumulator {
  private final ValueIds values;
  private final @Nullable PairIds pairs;
  private final Slots counts;
  private final Grouped part = new Grouped();

  /// @param grouped whether there may be more than one group
  DistinctCount(MemoryAccount memory, int input, Type type, boolean grouped) {
    super(input);
    values = new ValueIds(memory, type);
    pairs = grouped ? new PairIds(memory) : null;
    counts = new Slots(memory, 8);
  }

  @Override
  boolean takesUnexpanded(Vector column) {
    return true;
  }

  @Override
  boolean takesGaps() {
    return false;
  }

  @Override
  void add(Vector column, Grouped rows, Workspace w) {
    Span slots = counts.reserve(rows.groupCount());
    Rows ids = values.assign(column, w);
    if (pairs == null) {
      slots.setLong(0, values.count() - (values.nullId() == ValueIds.NONE ? 0 : 1));
      return;
    }
    int known = pairs.count();
    pairs.assign(rows.idsByRow(w), rows.groupCount(), ids, values.count(), w);
    for (int pair = known; pair < pairs.count(); pair++) {
      long at = 8L * pairs.half(pair, 0);
      slots.setLong(at, slots.getLong(at) + (pairs.half(pair, 1) == values.nullId() ? 0 : 1));
    }
  }

  @Override
  int entries(int groupCount) {
    return pairs == null ? values.count() : pairs.count();
  }

  @Override
  void merge(Accumulator later, int from, int size, Grouped groups, Workspace w) {
    DistinctCount twin = (DistinctCount) later;
    Rows picks = w.scratch().rows(size);
    Rows ids = w.scratch().rows(size);
    for (int i = 0; i < size; i++) {
      picks.set(i, twin.pairs == null ? from + i : twin.pairs.half(from + i, 1));
      ids.set(i, twin.pairs == null ? 0 : groups.ids().get(twin.pairs.half(from + i, 0)));
    }
    add(Vectors.take(twin.values.values(), picks, w), part.byRow(ids, groups.groupCount()), w);
  }

  @Override
  Vector read(Term.Aggregate aggregate, int from, int count, Workspace w) {
    return counts.read(aggregate.type(), from, count, w.scratch());
  }

  @Override
  void release() {
    values.release();
    counts.release();
    if (pairs != null) {
      pairs.release();
    }
  }
}
