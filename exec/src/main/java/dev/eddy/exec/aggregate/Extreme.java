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

  /// @param count of the same column's values
  Extreme(MemoryAccount memory, int input, Type type, boolean greatest, Count count) {
    super(memory, input, 8);
    this.count = count;
    order = Order.of(type);
    bound = greatest ? Statistic.MAX : Statistic.MIN;
    flip = greatest ? Long.MIN_VALUE : Long.MAX_VALUE;
  }

  @Override
  void add(Vector column, Grouped rows, Workspace w) {
    Mask counted = rows.counted(column.validity(), w.scratch());
    // The key of rank 0 beats nothing.
    Span keys =
        Grouped.neutralize(order.keys(column, w), rows.rowCount(), counted, flip, w.scratch());
    Rows ids = rows.ids();
    Rows ends = rows.longRunEnds();
    Span page = slots.onlyPage();
    if (ends != null) {
      for (int run = 0, start = 0; run < ends.count(); start = ends.get(run++)) {
        offer(ids.get(run), best(keys, start, ends.get(run)));
      }
    } else if (page == null) {
      offerEachPaged(rows.idsByRow(w), keys);
    } else {
      offerEach(page, rows.idsByRow(w), keys);
    }
  }

  private void offerEach(Span page, Rows ids, Span keys) {
    for (int row = 0, end = ids.count(); row < end; row++) {
      offer(page, 8L * ids.get(row), keys.getLong(8L * row));
    }
  }

  private void offerEachPaged(Rows ids, Span keys) {
    for (int row = 0, end = ids.count(); row < end; row++) {
      offer(ids.get(row), keys.getLong(8L * row));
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

  private void offer(int group, long key) {
    offer(slots.page(group), slots.offset(group), key);
  }

  private void offer(Span page, long at, long key) {
    if (Long.compareUnsigned(key ^ flip, page.getLong(at)) > 0) {
      page.setLong(at, key ^ flip);
    }
  }

  @Override
  public boolean accepts(Zone zone) {
    return zone.valueCount() == 0 || zone.exactBound(bound) != null;
  }

  @Override
  public void add(Zone zone, Workspace w) {
    if (zone.valueCount() != 0) {
      offer(0, order.key(requireNonNull(zone.exactBound(bound)), zone.number()));
    }
  }

  @Override
  void merge(Accumulator later, int from, Grouped groups, Workspace w) {
    for (int i = 0; i < groups.rowCount(); i++) {
      offer(groups.ids().get(i), later.slots.getLong(from + i) ^ flip);
    }
  }

  @Override
  Vector read(Term.Aggregate aggregate, int from, int groups, Workspace w) {
    Span keys = w.scratch().allocate(8L * groups);
    for (int i = 0; i < groups; i++) {
      keys.setLong(8L * i, slots.getLong(from + i) ^ flip);
    }
    return order
        .values(aggregate.type(), keys, groups, w.scratch())
        .setValidity(count.any(from, groups, w.scratch()));
  }
}
