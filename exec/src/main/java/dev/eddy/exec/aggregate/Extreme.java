package dev.eddy.exec.aggregate;

import static java.util.Objects.requireNonNull;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.scan.column.Zone;
import dev.eddy.exec.sort.Order;
import dev.eddy.io.layout.Statistic;
import dev.eddy.memory.Mask;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.term.Term;

/// Finds the `min` or `max` of values whose [Order] keys are whole.
final class Extreme extends Accumulator implements Summable {
  private final Order order;
  private final Count count;
  private final Statistic bound;

  /// Turns keys into unsigned ranks, of which the greatest wins, so that a slot can start at 0.
  private final long flip;

  private final Slots ranks;

  /// @param count of the same column's values
  Extreme(MemoryAccount memory, int input, Type type, boolean greatest, Count count) {
    super(input);
    this.count = count;
    order = Order.of(type);
    bound = greatest ? Statistic.MAX : Statistic.MIN;
    flip = greatest ? Long.MIN_VALUE : Long.MAX_VALUE;
    ranks = new Slots(memory, 8);
  }

  @Override
  void add(Vector column, Grouped rows, Workspace w) {
    Mask counted = rows.counted(column.validity(), w.scratch());
    // The key of rank 0 beats nothing.
    Span keys =
        Grouped.neutralize(order.keys(column, w), rows.rowCount(), counted, flip, w.scratch());
    Span slots = ranks.reserve(rows.groupCount());
    Rows ids = rows.ids();
    Rows ends = rows.longRunEnds();
    if (ends == null) {
      offerEach(slots, rows.idsByRow(w), keys);
      return;
    }
    for (int run = 0, start = 0; run < ends.count(); start = ends.get(run++)) {
      offer(slots, ids.get(run), best(keys, start, ends.get(run)));
    }
  }

  private void offerEach(Span slots, Rows ids, Span keys) {
    for (int row = 0, end = ids.count(); row < end; row++) {
      offer(slots, ids.get(row), keys.getLong(8L * row));
    }
  }

  private long best(Span keys, int from, int to) {
    long reverse = flip ^ Long.MIN_VALUE;
    long best = Long.MIN_VALUE;
    for (int row = from; row < to; row++) {
      best = Math.max(best, keys.getLong(8L * row) ^ reverse);
    }
    return best ^ reverse;
  }

  private void offer(Span slots, int group, long key) {
    if (Long.compareUnsigned(key ^ flip, slots.getLong(8L * group)) > 0) {
      slots.setLong(8L * group, key ^ flip);
    }
  }

  @Override
  public boolean accepts(Zone zone) {
    return zone.valueCount() == 0 || zone.exactBound(bound) != null;
  }

  @Override
  public void add(Zone zone, Workspace w) {
    if (zone.valueCount() != 0) {
      offer(ranks.reserve(1), 0, order.key(requireNonNull(zone.exactBound(bound)), zone.number()));
    }
  }

  @Override
  void merge(Accumulator later, int from, int size, Grouped groups, Workspace w) {
    Span slots = ranks.reserve(groups.groupCount());
    Span others = ((Extreme) later).ranks.reserve(from + size);
    for (int i = from; i < from + size; i++) {
      offer(slots, groups.ids().get(i), others.getLong(8L * i) ^ flip);
    }
  }

  @Override
  Vector read(Term.Aggregate aggregate, int from, int groups, Workspace w) {
    Span slots = ranks.reserve(from + groups);
    Span keys = w.scratch().allocate(8L * groups);
    for (int i = 0; i < groups; i++) {
      keys.setLong(8L * i, slots.getLong(8L * (from + i)) ^ flip);
    }
    return order
        .values(aggregate.type(), keys, groups, w.scratch())
        .setValidity(count.any(from, groups, w.scratch()));
  }

  @Override
  void release() {
    ranks.release();
  }
}
