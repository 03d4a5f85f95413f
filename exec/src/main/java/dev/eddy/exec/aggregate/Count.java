package dev.eddy.exec.aggregate;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.scan.column.Zone;
import dev.eddy.memory.Mask;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.kernel.GroupSums;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.term.Term;
import org.jspecify.annotations.Nullable;

/// Counts rows, or the values of a column that are not null.
final class Count extends Accumulator implements Summable {
  /// In place of a column.
  static final int ROWS = -1;

  private final Slots counts;
  private final GroupSums sums = new GroupSums();

  Count(MemoryAccount memory, int input) {
    super(input);
    counts = new Slots(memory, 8);
  }

  @Override
  boolean takesUnexpanded(Vector column) {
    return column.codes() != null;
  }

  @Override
  void add(Vector column, Grouped rows, Workspace w) {
    addRows(Vectors.validity(column, w), rows, w);
  }

  /// Counts the rows that are `valid`; with null, all of them.
  void addRows(@Nullable Mask valid, Grouped rows, Workspace w) {
    Scratch scratch = w.scratch();
    Span slots = counts.reserve(rows.groupCount());
    Rows ids = rows.ids();
    Rows ends = rows.runEnds();
    Rows weights = rows.weights();
    if (ends == null && weights == null && rows.hasFewGroups()) {
      w.kernels().countByGroup(rows.sifted(valid, scratch), rows.groupCount(), sums);
      for (int group = 0; group < rows.groupCount(); group++) {
        add(slots, group, sums.of(group));
      }
      return;
    }
    Mask counted = rows.counted(valid, scratch);
    if (ends != null) {
      for (int run = 0, start = 0; run < ends.count(); start = ends.get(run++)) {
        int end = ends.get(run);
        add(slots, ids.get(run), counted == null ? end - start : counted.count(start, end));
      }
    } else if (weights != null) {
      for (int row = 0; row < ids.count(); row++) {
        add(slots, ids.get(row), counted == null || counted.get(row) ? weights.get(row) : 0);
      }
    } else if (counted == null) {
      addEach(slots, ids);
    } else {
      addEach(slots, ids, counted);
    }
  }

  private static void addEach(Span slots, Rows ids) {
    for (int row = 0, count = ids.count(); row < count; row++) {
      add(slots, ids.get(row), 1);
    }
  }

  private static void addEach(Span slots, Rows ids, Mask counted) {
    for (int row = 0, count = ids.count(); row < count; row++) {
      add(slots, ids.get(row), counted.word(row >>> 6) >>> row & 1);
    }
  }

  private static void add(Span slots, int group, long rows) {
    slots.setLong(8L * group, slots.getLong(8L * group) + rows);
  }

  void addToFirst(long rows) {
    add(counts.reserve(1), 0, rows);
  }

  @Override
  public boolean accepts(Zone zone) {
    return zone.valueCount() != Zone.UNKNOWN;
  }

  @Override
  public void add(Zone zone, Workspace w) {
    addToFirst(zone.valueCount());
  }

  long of(int group) {
    return counts.reserve(group + 1).getLong(8L * group);
  }

  /// A set bit for each group that has a value.
  Mask any(int from, int count, Scratch scratch) {
    Span slots = counts.reserve(from + count);
    Mask any = scratch.mask(count).fill(true);
    for (int i = 0; i < count; i++) {
      if (slots.getLong(8L * (from + i)) == 0) {
        any.clear(i);
      }
    }
    return any;
  }

  @Override
  void merge(Accumulator later, int from, int size, Grouped groups, Workspace w) {
    Span slots = counts.reserve(groups.groupCount());
    for (int i = from; i < from + size; i++) {
      add(slots, groups.ids().get(i), ((Count) later).of(i));
    }
  }

  @Override
  Vector read(Term.Aggregate aggregate, int from, int count, Workspace w) {
    return counts.read(aggregate.type(), from, count, w.scratch());
  }

  @Override
  void release() {
    counts.release();
  }
}
