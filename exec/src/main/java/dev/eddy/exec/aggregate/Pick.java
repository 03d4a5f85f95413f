package dev.eddy.exec.aggregate;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.sort.Order;
import dev.eddy.memory.Mask;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.paged.PagedBuffer;
import dev.eddy.memory.paged.PagedVector;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.term.Aggregation;
import dev.eddy.plan.term.Term;
import org.jspecify.annotations.Nullable;

/// Keeps one of each group's values, of any type: for `first` and `last`, and for the `min` and
/// `max` that [Extreme] cannot find.
///
/// With two operands it keeps pairs of a value and a key. Rows whose key is null do not count, and
/// `arg_min` and `arg_max` compare the keys.
///
/// Each chunk's winners are appended to a log. Once half of the log is stale, a new one is started,
/// and each later chunk moves a few groups' values to it.
///
/// A group's slot holds its row of a log, and in the sign bit which log. Row 0 is a null, for
/// groups with no value yet. During [#add], rows past the end of the log are those of the chunk.
final class Pick extends Accumulator {
  /// The most values that are moved through scratch memory at once.
  private static final int BLOCK_ROWS = 1024;

  private static final int ROW_MASK = Integer.MAX_VALUE;

  private final Aggregation function;
  private final Type type;
  private final PagedBuffer slots;

  /// Null for `first` and `last`.
  private final @Nullable Order order;

  /// All ones if the greatest wins, which turns the order of keys round.
  private final long flip;

  private PagedVector log;
  private PagedVector oldLog;

  /// The sign bit of the slots that point into [#log].
  private int generation;

  /// Only groups below this may still point into [#oldLog].
  private int unmoved;

  Pick(MemoryAccount memory, int input, @Nullable Pair pair, Type type, Aggregation function) {
    super(input, pair);
    slots = new PagedBuffer(memory, 4);
    this.function = function;
    flip = function.picksLeast() ? 0 : -1;
    this.type = (pair == null ? type : pair.type()).nullable();
    order =
        function.dependsOnOrder()
            ? null
            : Order.of(pair == null ? type : pair.type().fields().type(1));
    log = new PagedVector(memory, this.type);
    oldLog = new PagedVector(memory, this.type);
  }

  @Override
  void grow(int groupCount) {
    slots.grow(groupCount);
  }

  private void startLog(Scratch scratch) {
    if (log.length() == 0) {
      log.append(Vectors.nulls(type, 1, scratch), 0, 1);
    }
  }

  @Override
  boolean takesGaps() {
    return false;
  }

  @Override
  void add(Vector column, Grouped rows, Workspace w) {
    startLog(w.scratch());
    int end = log.length();
    Rows changed = w.scratch().rows(rows.rowCount());
    Vector ranks = pair == null ? column : column.child(1);
    Span keys = order != null && order.hasWholeKeys() ? order.keys(ranks, w) : null;
    // Only one row of a run can win.
    Rows ends = keys != null || (order == null && pair == null) ? rows.runEnds() : null;
    changed.truncate(
        offer(ranks, keys, ends == null ? rows.idsByRow(w) : rows.ids(), ends, changed));
    for (int i = 0; i < changed.count(); i++) {
      int group = changed.get(i);
      changed.set(i, (slots.getInt(group) & ROW_MASK) - end);
      slots.setInt(group, (end + i) | generation);
    }
    if (changed.count() > 0) {
      log.append(Vectors.take(column, changed, w), 0, changed.count());
    }
    compact(rows, w.scratch());
  }

  /// Points each group at its best row, lists the groups that changed, and returns their number.
  ///
  /// @param keys the column's [Order] keys, if they are whole
  /// @param ends null if `ids` lists the groups by row, and not by run
  private int offer(
      Vector column, @Nullable Span keys, Rows ids, @Nullable Rows ends, Rows changed) {
    int end = log.length();
    int changes = 0;
    Span onlyPage = slots.onlyPage();
    for (int i = 0, count = ids.count(); i < count; i++) {
      int row =
          ends == null ? i : bestOfRun(column, keys, i == 0 ? 0 : ends.get(i - 1), ends.get(i));
      int group = ids.get(i);
      Span page = onlyPage != null ? onlyPage : slots.page(group);
      long at = slots.offset(group);
      int slot = page.getInt(at);
      if (beats(column, keys, row, slot)) {
        if ((slot ^ generation) < end) {
          changed.set(changes++, group);
        }
        page.setInt(at, (end + row) | generation);
      }
    }
    return changes;
  }

  /// It is null only if the whole run is.
  private int bestOfRun(Vector column, @Nullable Span keys, int from, int to) {
    if (keys == null) {
      return function == Aggregation.LAST ? to - 1 : from;
    }
    Mask valid = column.validity();
    int best = valid == null ? from : Math.min(valid.nextSet(from, to), to - 1);
    long least = keys.getLong(8L * best) ^ flip;
    for (int row = best + 1; row < to; row++) {
      long key = keys.getLong(8L * row) ^ flip;
      if (key < least && (valid == null || valid.get(row))) {
        least = key;
        best = row;
      }
    }
    return best;
  }

  private boolean beats(Vector column, @Nullable Span keys, int row, int slot) {
    if (order == null) {
      return (slot == 0 || function == Aggregation.LAST) && (pair == null || !column.isNull(row));
    }
    if (slot == 0 || column.isNull(row)) {
      return !column.isNull(row);
    }
    int holder = slot ^ generation;
    int rival = holder - log.length();
    boolean inChunk = holder >= log.length();
    PagedVector kept = keysOf(holder < 0 ? oldLog : log);
    if (keys != null) {
      long best = inChunk ? keys.getLong(8L * rival) : order.wholeKey(kept, slot & ROW_MASK);
      return (keys.getLong(8L * row) ^ flip) < (best ^ flip);
    }
    int sign =
        inChunk
            ? order.compare(column, row, column, rival)
            : order.compare(column, row, kept, slot & ROW_MASK);
    return flip == 0 ? sign < 0 : sign > 0;
  }

  private PagedVector keysOf(PagedVector values) {
    return pair == null ? values : values.field(1);
  }

  /// Moves two groups for each row just added, so the new log is complete before it is half stale.
  private void compact(Grouped rows, Scratch scratch) {
    if (unmoved == 0 && log.length() > 2L * rows.groupCount() + 16) {
      PagedVector empty = oldLog;
      oldLog = log;
      log = empty;
      generation ^= Integer.MIN_VALUE;
      unmoved = rows.groupCount();
      startLog(scratch);
    }
    if (unmoved > 0) {
      int count = Math.min(unmoved, 2 * rows.rowCount());
      unmoved -= count;
      move(unmoved, unmoved + count, scratch);
      if (unmoved == 0) {
        oldLog.release();
      }
    }
  }

  /// Copies to the new log the values that a range of groups still has in the old one.
  private void move(int from, int to, Scratch scratch) {
    for (int group = from; group < to; ) {
      int mark = scratch.mark();
      Rows rows = scratch.rows(Math.min(BLOCK_ROWS, to - group));
      int found = 0;
      for (int end = group + rows.count(); group < end; group++) {
        int slot = slots.getInt(group);
        if (slot != 0 && (slot ^ generation) < 0) {
          slots.setInt(group, (log.length() + found) | generation);
          rows.set(found++, slot & ROW_MASK);
        }
      }
      rows.truncate(found);
      log.append(oldLog.take(rows, scratch), 0, found);
      scratch.rewind(mark);
    }
  }

  /// The one group of a query without keys exists even if it has no rows.
  @Override
  int entries(int groupCount) {
    return log.length() == 0 ? 0 : groupCount;
  }

  @Override
  Type stateType() {
    return type;
  }

  @Override
  Vector save(int from, int count, Scratch scratch) {
    startLog(scratch);
    move(from, Math.min(from + count, unmoved), scratch);
    Rows rows = scratch.rows(count);
    for (int i = 0; i < count; i++) {
      rows.set(i, slots.getInt(from + i) & ROW_MASK);
    }
    return log.take(rows, scratch);
  }

  @Override
  void merge(Vector saved, Grouped groups, Workspace w) {
    add(saved, groups, w);
  }

  @Override
  Vector read(Term.Aggregate aggregate, int from, int count, Workspace w) {
    Vector saved = save(from, count, w.scratch());
    return pair == null ? saved : saved.child(0);
  }

  @Override
  void release() {
    slots.release();
    log.release();
    oldLog.release();
    unmoved = 0;
  }
}
