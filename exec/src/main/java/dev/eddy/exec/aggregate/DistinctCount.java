package dev.eddy.exec.aggregate;

import static java.util.Objects.requireNonNull;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.keys.KeyIds;
import dev.eddy.memory.Mask;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Rows;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.term.Term;
import java.util.List;

/// Counts the distinct values of a column that are not null.
///
/// Its values may be set *apart*, to be told from each other elsewhere. It is then a plain count,
/// which ignores rows and is told of each value by [#countEach].
final class DistinctCount extends Accumulator {
  private final GroupStates states;
  private final int field;
  private final boolean grouped;

  /// The distinct values; or if there may be several groups, the pairs of a value and a group.
  private final KeyIds seen;

  private final Chunk keys = new Chunk(2);
  private boolean apart;

  /// @param grouped whether there may be more than one group
  DistinctCount(MemoryAccount memory, GroupStates states, int input, Type type, boolean grouped) {
    super(input);
    this.states = states;
    this.grouped = grouped;
    field = states.newField();
    Type value = type.withNullability(false);
    seen = new KeyIds(memory, grouped ? List.of(value, Type.I32) : List.of(value), 0);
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
    if (apart) {
      return;
    }
    Scratch scratch = w.scratch();
    Vector values = column;
    if (column.runEnds() != null) {
      values =
          !grouped && Runs.endsOf(column) != null ? column.child(0) : Vectors.flatten(column, w);
    }
    Mask valid = Vectors.validity(values, w);
    int kept = valid == null ? values.length() : valid.count();
    if (kept == 0) {
      return;
    }
    keys.setColumn(0, values);
    if (grouped) {
      keys.setColumn(
          1, scratch.vector(Type.I32, values.length()).setData(rows.idsByRow(w).distances()));
    }
    if (kept < values.length()) {
      Rows listed = scratch.rows(requireNonNull(valid));
      for (int i = 0; i < (grouped ? 2 : 1); i++) {
        keys.setColumn(i, Vectors.compact(keys.column(i), valid, listed, w).setValidity(null));
      }
    }
    int known = seen.count();
    seen.assign(keys, w);
    if (!grouped) {
      states.set(0, field, seen.count());
    } else if (seen.count() > known) {
      countEach(groupsOf(known, seen.count() - known, scratch), scratch);
    }
  }

  /// Counts one more value for each listed group.
  void countEach(Rows groups, Scratch scratch) {
    states.updates().countNow(field, groups, scratch.heapBlocks());
  }

  /// Forgets the counts of the listed groups, whose values are being set apart.
  void uncount(Rows groups) {
    for (int i = 0; i < groups.count(); i++) {
      states.set(groups.get(i), field, 0);
    }
  }

  /// Forgets the values, once every group that has one has been given to [#uncount].
  void setApart() {
    seen.release();
    apart = true;
  }

  /// See [KeyIds#threadsToPartition].
  int threadsToPartition(long values) {
    return seen.threadsToPartition(values);
  }

  boolean isApart() {
    return apart;
  }

  @Override
  int entries(int groupCount) {
    return apart ? groupCount : seen.count();
  }

  @Override
  Rows groupsOf(int from, int count, Scratch scratch) {
    if (apart) {
      return super.groupsOf(from, count, scratch);
    }
    if (grouped) {
      return scratch.rows(seen.values(1, scratch.range(from, count), scratch).data(), count);
    }
    Rows groups = scratch.rows(count);
    groups.distances().fill(0, 4L * count, 0);
    return groups;
  }

  @Override
  Vector save(int from, int count, Scratch scratch) {
    return states.save(field, from, count, scratch);
  }

  @Override
  Vector saveEntries(int from, int count, Scratch scratch) {
    return apart ? save(from, count, scratch) : seen.values(0, scratch.range(from, count), scratch);
  }

  @Override
  void merge(Vector saved, Grouped groups, Workspace w) {
    if (apart) {
      states.updates().sum(field, saved.data(), null, null);
    } else {
      add(saved, groups, w);
    }
  }

  @Override
  Vector read(Term.Aggregate aggregate, int from, int count, Workspace w) {
    return w.scratch()
        .vector(aggregate.type(), count)
        .setData(states.read(field, from, count, w.scratch()));
  }

  @Override
  void release() {
    seen.release();
    apart = false;
  }
}
