package dev.eddy.exec.aggregate;

import static java.util.Objects.requireNonNull;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.scan.column.Zone;
import dev.eddy.exec.sort.Order;
import dev.eddy.io.layout.Statistic;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.term.Term;
import org.jspecify.annotations.Nullable;

/// Finds the `min` or `max` of values whose [Order] keys are whole.
final class Extreme extends Accumulator implements Summable {
  private final Order order;
  private final GroupStates states;
  private final int field;
  private final @Nullable Count count;
  private final Statistic bound;

  /// Turns keys into unsigned ranks, of which the greatest wins, so that a field can start at 0.
  private final long flip;

  /// @param count of the same column's values; null if nothing needs it
  Extreme(GroupStates states, int input, Type type, boolean greatest, @Nullable Count count) {
    super(input);
    this.states = states;
    field = states.newField();
    this.count = count;
    order = Order.of(type);
    bound = greatest ? Statistic.MAX : Statistic.MIN;
    flip = greatest ? Long.MIN_VALUE : Long.MAX_VALUE;
  }

  /// Whether a value can have rank 0, so that its field looks like that of a group without values.
  static boolean needsCount(Type type) {
    return type.width() == 8 && !type.isFloat();
  }

  @Override
  void add(Vector column, Grouped rows, Workspace w) {
    Mask counted = rows.counted(column.validity(), w.scratch());
    Span keys = order.keys(column, w);
    Rows ends = rows.longRunEnds();
    if (ends == null) {
      states.updates().keepGreatest(field, keys, counted, flip);
      return;
    }
    // The key of rank 0 beats nothing.
    Span offered = Grouped.neutralize(keys, rows.rowCount(), counted, flip, w.scratch());
    for (int run = 0, start = 0; run < ends.count(); start = ends.get(run++)) {
      offer(rows.ids().get(run), best(offered, start, ends.get(run)));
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
    if (Long.compareUnsigned(key ^ flip, states.get(group, field)) > 0) {
      states.set(group, field, key ^ flip);
    }
  }

  @Override
  public boolean accepts(Zone zone) {
    return zone.valueCount() == 0 || zone.exactBound(bound) != null;
  }

  @Override
  public void add(Zone zone, long rows) {
    if (zone.valueCount() != 0) {
      offer(0, order.key(requireNonNull(zone.exactBound(bound)), zone.number()));
    }
  }

  @Override
  Vector save(int from, int groups, Scratch scratch) {
    return states.save(field, from, groups, scratch);
  }

  @Override
  void merge(Vector saved, Grouped groups, Workspace w) {
    states.updates().keepGreatest(field, saved.data(), null, 0);
  }

  @Override
  Vector read(Term.Aggregate aggregate, int from, int groups, Workspace w) {
    Span keys = states.read(field, from, groups, w.scratch());
    Mask any =
        needsCount(aggregate.type())
            ? Count.any(count, from, groups, w)
            : Count.nonZero(keys, groups, w);
    for (int i = 0; i < groups; i++) {
      keys.setLong(8L * i, keys.getLong(8L * i) ^ flip);
    }
    return order.values(aggregate.type(), keys, groups, w.scratch()).setValidity(any);
  }
}
