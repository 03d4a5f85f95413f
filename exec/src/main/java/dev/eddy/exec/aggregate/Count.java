package dev.eddy.exec.aggregate;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.scan.column.Zone;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.kernel.GroupSums;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.term.Term;
import org.jspecify.annotations.Nullable;

/// Counts rows, or the values of a column that are not null.
///
/// For a column it keeps the number of nulls, and takes that from the rows. A batch without nulls
/// then costs nothing.
final class Count extends Accumulator implements Summable {
  /// In place of a column.
  static final int ROWS = -1;

  /// The column that stands for [#ROWS]. Nothing changes it.
  static final Vector NO_NULLS = new Vector();

  private final GroupStates states;
  private final int field;

  /// Null if this counts the rows itself.
  private final @Nullable Count ofRows;

  Count(GroupStates states, int input, @Nullable Count ofRows) {
    super(input);
    this.states = states;
    this.ofRows = ofRows;
    field = states.newField();
  }

  @Override
  boolean takesUnexpanded(Vector column) {
    return column.codes() != null;
  }

  @Override
  void add(Vector column, Grouped rows, Workspace w) {
    Scratch scratch = w.scratch();
    Mask nulls = null;
    if (ofRows != null) {
      Mask valid = Vectors.validity(column, w);
      if (valid == null || valid.count() == valid.length()) {
        return;
      }
      nulls = scratch.copy(valid);
      nulls.invert();
    }
    Mask counted = rows.counted(nulls, scratch);
    Rows ids = rows.ids();
    Rows ends = rows.longRunEnds();
    Rows weights = rows.weights();
    if (ends != null) {
      for (int run = 0, start = 0; run < ends.count(); start = ends.get(run++)) {
        int end = ends.get(run);
        add(ids.get(run), counted == null ? end - start : counted.count(start, end));
      }
    } else if (weights != null) {
      for (int row = 0; row < ids.count(); row++) {
        add(ids.get(row), counted == null || counted.get(row) ? weights.get(row) : 0);
      }
    } else if (nulls == null && rows.runEnds() == null && rows.hasFewGroups()) {
      GroupSums sums = rows.sums();
      w.kernels().countByGroup(rows.sifted(null, scratch), rows.groupCount(), sums);
      for (int group = 0; group < rows.groupCount(); group++) {
        add(group, sums.of(group));
      }
    } else if (counted == null) {
      states.updates().count(field);
    } else {
      Rows listed = scratch.rows(counted);
      Vector all = scratch.vector(Type.I32, rows.rowCount()).setData(rows.idsByRow(w).distances());
      Span theirs = Vectors.compact(all, counted, listed, w).data();
      states.updates().countNow(field, scratch.rows(theirs, listed.count()), scratch.heapBlocks());
    }
  }

  void add(int group, long rows) {
    states.set(group, field, states.get(group, field) + rows);
  }

  @Override
  public boolean accepts(Zone zone) {
    return zone.valueCount() != Zone.UNKNOWN;
  }

  @Override
  public void add(Zone zone, long rows) {
    add(0, rows - zone.valueCount());
  }

  /// The count of each of some groups, as longs in scratch.
  Span of(int from, int count, Scratch scratch) {
    Span own = states.read(field, from, count, scratch);
    if (ofRows != null) {
      Span all = ofRows.of(from, count, scratch);
      for (int i = 0; i < count; i++) {
        own.setLong(8L * i, all.getLong(8L * i) - own.getLong(8L * i));
      }
    }
    return own;
  }

  /// A set bit for each of some groups that has a value; null if they all do.
  ///
  /// @param values null if every group is known to have one
  static @Nullable Mask any(@Nullable Count values, int from, int count, Workspace w) {
    return values == null ? null : nonZero(values.of(from, count, w.scratch()), count, w);
  }

  /// A set bit for each long that is not zero; null if none is.
  static @Nullable Mask nonZero(Span longs, int count, Workspace w) {
    Mask any = w.scratch().mask(count).fill(true);
    w.kernels().match(8, longs, false, 1, -2L, any);
    return any.count() == count ? null : any;
  }

  @Override
  Vector save(int from, int groups, Scratch scratch) {
    return states.save(field, from, groups, scratch);
  }

  @Override
  void merge(Vector saved, Grouped groups, Workspace w) {
    states.updates().sum(field, saved.data(), null, null);
  }

  @Override
  Vector read(Term.Aggregate aggregate, int from, int count, Workspace w) {
    return w.scratch().vector(aggregate.type(), count).setData(of(from, count, w.scratch()));
  }
}
