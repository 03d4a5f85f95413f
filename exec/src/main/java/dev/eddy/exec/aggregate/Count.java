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

  /// The column that stands for [#ROWS]. Nothing changes it.
  static final Vector NO_NULLS = new Vector();

  Count(MemoryAccount memory, int input) {
    super(memory, input, 8);
  }

  @Override
  boolean takesUnexpanded(Vector column) {
    return column.codes() != null;
  }

  @Override
  void add(Vector column, Grouped rows, Workspace w) {
    Mask valid = Vectors.validity(column, w);
    Scratch scratch = w.scratch();
    Rows ids = rows.ids();
    Rows ends = rows.runEnds();
    Rows weights = rows.weights();
    if (ends == null && weights == null && rows.hasFewGroups()) {
      GroupSums sums = rows.sums();
      w.kernels().countByGroup(rows.sifted(valid, scratch), rows.groupCount(), sums);
      for (int group = 0; group < rows.groupCount(); group++) {
        add(group, sums.of(group));
      }
      return;
    }
    Mask counted = rows.counted(valid, scratch);
    Span page = slots.onlyPage();
    if (ends != null) {
      for (int run = 0, start = 0; run < ends.count(); start = ends.get(run++)) {
        int end = ends.get(run);
        add(ids.get(run), counted == null ? end - start : counted.count(start, end));
      }
    } else if (weights != null) {
      for (int row = 0; row < ids.count(); row++) {
        add(ids.get(row), counted == null || counted.get(row) ? weights.get(row) : 0);
      }
    } else if (page == null) {
      addEachPaged(ids, counted);
    } else if (counted == null) {
      addEach(page, ids);
    } else {
      addEach(page, ids, counted);
    }
  }

  private void addEachPaged(Rows ids, @Nullable Mask counted) {
    for (int row = 0, count = ids.count(); row < count; row++) {
      add(ids.get(row), counted == null ? 1 : counted.word(row >>> 6) >>> row & 1);
    }
  }

  private static void addEach(Span page, Rows ids) {
    for (int row = 0, count = ids.count(); row < count; row++) {
      add(page, 8L * ids.get(row), 1);
    }
  }

  private static void addEach(Span page, Rows ids, Mask counted) {
    for (int row = 0, count = ids.count(); row < count; row++) {
      add(page, 8L * ids.get(row), counted.word(row >>> 6) >>> row & 1);
    }
  }

  private static void add(Span page, long at, long rows) {
    page.setLong(at, page.getLong(at) + rows);
  }

  void add(int group, long rows) {
    add(slots.page(group), slots.offset(group), rows);
  }

  @Override
  public boolean accepts(Zone zone) {
    return zone.valueCount() != Zone.UNKNOWN;
  }

  @Override
  public void add(Zone zone, Workspace w) {
    add(0, zone.valueCount());
  }

  long of(int group) {
    return slots.getLong(group);
  }

  /// A set bit for each group that has a value.
  Mask any(int from, int count, Scratch scratch) {
    Mask any = scratch.mask(count).fill(true);
    for (int i = 0; i < count; i++) {
      if (of(from + i) == 0) {
        any.clear(i);
      }
    }
    return any;
  }

  @Override
  void merge(Accumulator later, int from, Grouped groups, Workspace w) {
    for (int i = 0; i < groups.rowCount(); i++) {
      add(groups.ids().get(i), later.slots.getLong(from + i));
    }
  }

  @Override
  Vector read(Term.Aggregate aggregate, int from, int count, Workspace w) {
    return readSlots(aggregate.type(), from, count, w.scratch());
  }
}
