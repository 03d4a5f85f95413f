package dev.eddy.exec.aggregate;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Rows;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.term.Term;
import org.jspecify.annotations.Nullable;

/// Counts the distinct values of a column that are not null.
final class DistinctCount extends Accumulator {
  private final ValueIds values;

  /// The distinct pairs of a group and a value; null if there is only one group.
  private final @Nullable PairIds pairs;

  /// @param grouped whether there may be more than one group
  DistinctCount(MemoryAccount memory, int input, Type type, boolean grouped) {
    super(memory, input, 8);
    values = new ValueIds(memory, type);
    pairs = grouped ? new PairIds(memory) : null;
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
    Rows ids = values.assign(column, w);
    if (pairs == null) {
      slots.setLong(0, values.count() - (values.nullId() == ValueIds.NONE ? 0 : 1));
      return;
    }
    int known = pairs.count();
    pairs.assign(rows.idsByRow(w), rows.groupCount(), ids, values.count(), w);
    for (int pair = known; pair < pairs.count(); pair++) {
      if (pairs.second(pair) != values.nullId()) {
        int group = pairs.first(pair);
        slots.setLong(group, slots.getLong(group) + 1);
      }
    }
  }

  @Override
  int entries(int groupCount) {
    return pairs == null ? values.count() : pairs.count();
  }

  @Override
  Rows groupsOf(int from, int count, Scratch scratch) {
    Rows groups = scratch.rows(count);
    for (int i = 0; i < count; i++) {
      groups.set(i, pairs == null ? 0 : pairs.first(from + i));
    }
    return groups;
  }

  @Override
  void merge(Accumulator later, int from, Grouped groups, Workspace w) {
    DistinctCount twin = (DistinctCount) later;
    Rows ids = w.scratch().rows(groups.rowCount());
    for (int i = 0; i < ids.count(); i++) {
      ids.set(i, twin.pairs == null ? from + i : twin.pairs.second(from + i));
    }
    add(twin.values.values(ids, w.scratch()), groups, w);
  }

  @Override
  Vector read(Term.Aggregate aggregate, int from, int count, Workspace w) {
    return readSlots(aggregate.type(), from, count, w.scratch());
  }

  @Override
  void release() {
    values.release();
    super.release();
    if (pairs != null) {
      pairs.release();
    }
  }
}
