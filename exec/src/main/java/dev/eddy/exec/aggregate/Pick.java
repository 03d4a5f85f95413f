package dev.eddy.exec.aggregate;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.sort.Order;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.VectorBuilder;
import dev.eddy.plan.term.Aggregation;
import dev.eddy.plan.term.Term;
import org.jspecify.annotations.Nullable;

/// Keeps one of each group's values, of any type: for `first` and `last`, and for the `min` and
/// `max` that [Extreme] cannot find.
///
/// Each chunk's winners are appended to a log, which is rewritten once half of it is stale.
final class Pick extends Accumulator {
  private static final int BLOCK_ROWS = 1024;

  private final Aggregation function;
  private final @Nullable Order order;

  /// For each group, its row of the log. Row 0 is a null, for groups with no value yet. During
  /// [#add], rows past the end of the log are those of the chunk.
  private final Slots winners;

  private final Grouped part = new Grouped();

  private VectorBuilder log;
  private VectorBuilder spare;

  Pick(MemoryAccount memory, int input, Type type, Aggregation function) {
    super(input);
    this.function = function;
    order = function == Aggregation.MIN || function == Aggregation.MAX ? Order.of(type) : null;
    winners = new Slots(memory, 4);
    log = new VectorBuilder(memory, type.nullable());
    spare = new VectorBuilder(memory, type.nullable());
  }

  private Vector logged() {
    log.appendNulls(log.length() == 0 ? 1 : 0);
    return log.vector();
  }

  @Override
  boolean takesGaps() {
    return false;
  }

  @Override
  void add(Vector column, Grouped rows, Workspace w) {
    Vector logged = logged();
    int end = logged.length();
    Span slots = winners.reserve(rows.groupCount());
    Rows changed = w.scratch().rows(rows.rowCount());
    int changes = 0;
    // Only one row of a run can be its group's first or last.
    Rows ends = order == null ? rows.runEnds() : null;
    Rows ids = ends == null ? rows.idsByRow(w) : rows.ids();
    for (int i = 0; i < ids.count(); i++) {
      int row =
          ends == null
              ? i
              : function == Aggregation.LAST ? ends.get(i) - 1 : i == 0 ? 0 : ends.get(i - 1);
      int group = ids.get(i);
      int holder = slots.getInt(4L * group);
      if (beats(column, row, holder, logged)) {
        if (holder < end) {
          changed.set(changes++, group);
        }
        slots.setInt(4L * group, end + row);
      }
    }
    for (int i = 0; i < changes; i++) {
      long at = 4L * changed.get(i);
      changed.set(i, slots.getInt(at) - end);
      slots.setInt(at, end + i);
    }
    changed.truncate(changes);
    if (changes > 0) {
      log.append(Vectors.take(column, changed, w), 0, changes);
    }
    if (log.length() > 2L * rows.groupCount() + 16) {
      rewrite(slots, rows.groupCount(), w);
    }
  }

  private boolean beats(Vector column, int row, int holder, Vector logged) {
    if (order == null) {
      return holder == 0 || function == Aggregation.LAST;
    }
    if (holder == 0 || column.isNull(row)) {
      return !column.isNull(row);
    }
    int sign =
        holder < logged.length()
            ? order.compare(column, row, logged, holder)
            : order.compare(column, row, column, holder - logged.length());
    return function == Aggregation.MIN ? sign < 0 : sign > 0;
  }

  private void rewrite(Span slots, int groups, Workspace w) {
    spare.appendNulls(1);
    for (int from = 0; from < groups; from += BLOCK_ROWS) {
      int mark = w.scratch().mark();
      int count = Math.min(BLOCK_ROWS, groups - from);
      spare.append(values(from, count, w), 0, count);
      w.scratch().rewind(mark);
    }
    for (int group = 0; group < groups; group++) {
      slots.setInt(4L * group, slots.getInt(4L * group) == 0 ? 0 : group + 1);
    }
    VectorBuilder stale = log;
    log = spare;
    spare = stale;
    spare.release();
  }

  private Vector values(int from, int count, Workspace w) {
    Span slots = w.scratch().slice(winners.reserve(from + count), 4L * from, 4L * count);
    return Vectors.take(logged(), w.scratch().rows(slots, count), w);
  }

  @Override
  void merge(Accumulator later, int from, int size, Grouped groups, Workspace w) {
    Pick twin = (Pick) later;
    // The one group of a query without keys exists even if it has no rows.
    if (twin.log.length() > 0) {
      add(twin.values(from, size, w), part.asPart(groups, from, size, w.scratch()), w);
    }
  }

  @Override
  Vector read(Term.Aggregate aggregate, int from, int count, Workspace w) {
    return values(from, count, w);
  }

  @Override
  void release() {
    winners.release();
    log.release();
    spare.release();
  }
}
