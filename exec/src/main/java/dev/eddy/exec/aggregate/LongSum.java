package dev.eddy.exec.aggregate;

import static java.util.Objects.requireNonNull;

import dev.eddy.data.DataType;
import dev.eddy.encodings.array.Integers;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.eval.arithmetic.SumConverter;
import dev.eddy.exec.scan.column.Zone;
import dev.eddy.memory.Mask;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.kernel.GroupSums;
import dev.eddy.memory.kernel.Kernels;
import dev.eddy.memory.number.Doubles;
import dev.eddy.memory.number.Powers;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.term.Aggregation;
import dev.eddy.plan.term.Term;
import org.jspecify.annotations.Nullable;

/// Adds up integers, or decimals of up to 18 digits, for `sum` and `avg`. A total is a long that
/// wraps around, and its [Carries]. So only a final sum can overflow, and the order of the rows
/// makes no difference.
final class LongSum extends Accumulator implements Summable {
  private static final long MAX_EXACT_IN_DOUBLE = 1L << 53;

  /// Holds a whole total, of 128 bits.
  private static final Type TOTAL = Type.decimal(38, 0);

  private final GroupStates states;
  private final int field;
  private final Carries carries;
  private final Type type;
  private final @Nullable Count count;
  private final SumConverter converter;

  /// @param converter for the type of the sum
  /// @param count of the same column's values; null if nothing needs it
  LongSum(
      MemoryAccount memory,
      GroupStates states,
      int input,
      Type type,
      SumConverter converter,
      @Nullable Count count) {
    super(input);
    this.states = states;
    this.type = type;
    this.count = count;
    this.converter = converter;
    field = states.newField();
    carries = new Carries(memory);
  }

  @Override
  boolean takesUnexpanded(Vector column) {
    return column.codes() != null && column.child(0).length() <= column.length();
  }

  @Override
  void add(Vector column, Grouped rows, Workspace w) {
    Scratch scratch = w.scratch();
    // A dictionary's values are widened and measured once each, and its nulls then add 0.
    Rows codes = column.codes();
    Vector stored = codes == null ? column : column.child(0);
    Span distinct = Integers.toLongs(stored, w);
    Span longs = distinct;
    if (codes != null) {
      distinct = Grouped.neutralize(distinct, stored.length(), stored.validity(), 0, scratch);
      longs = Vectors.lookup(8, distinct, stored.length(), codes, w);
    }
    // The half of u64 that reads as negative must not be taken for small.
    boolean signedWillDo =
        !type.isUnsigned() || type.width() < 8 || isPositive(distinct, stored.length());
    if (signedWillDo && addToFewGroups(longs, column.validity(), rows, w)) {
      return;
    }
    Mask counted = rows.counted(column.validity(), scratch);
    Rows ends = rows.longRunEnds();
    Rows weights = rows.weights();
    if (ends == null && weights == null && signedWillDo) {
      states.updates().sum(field, longs, counted, carries);
      return;
    }
    Span values = Grouped.neutralize(longs, rows.rowCount(), counted, 0, scratch);
    if (weights != null) {
      addWeighted(values, rows.ids(), weights);
    } else if (ends != null
        && signedWillDo
        && magnitude(codes == null ? values : distinct, stored.length()) <= safeMagnitude(rows)) {
      for (int run = 0, start = 0; run < ends.count(); start = ends.get(run++)) {
        long sum = total(values, start, ends.get(run));
        addLong(rows.ids().get(run), sum, sum >> 63);
      }
    } else {
      if (!signedWillDo) {
        carryTopBits(values, rows.idsByRow(w));
      }
      states.updates().sum(field, values, null, carries);
    }
  }

  /// No sum of the rows overflows a long if their [Kernels#magnitude] is at most this.
  private static int safeMagnitude(Grouped rows) {
    return Integer.SIZE - 1 + Integer.numberOfLeadingZeros(rows.rowCount());
  }

  /// Returns false, having added nothing, unless few groups are listed by row and values are small.
  private boolean addToFewGroups(Span longs, @Nullable Mask valid, Grouped rows, Workspace w) {
    if (rows.runEnds() != null || rows.weights() != null || !rows.hasFewGroups()) {
      return false;
    }
    Rows ids = rows.sifted(valid, w.scratch());
    GroupSums sums = rows.sums();
    if (w.kernels().sumByGroup(longs, ids, rows.groupCount(), sums) > safeMagnitude(rows)) {
      return false;
    }
    for (int group = 0; group < rows.groupCount(); group++) {
      addLong(group, sums.of(group), sums.of(group) >> 63);
    }
    return true;
  }

  private static boolean isPositive(Span longs, int count) {
    long bits = 0;
    for (int row = 0; row < count; row++) {
      bits |= longs.getLong(8L * row);
    }
    return bits >= 0;
  }

  private static int magnitude(Span longs, int count) {
    long bits = 0;
    for (int row = 0; row < count; row++) {
      long value = longs.getLong(8L * row);
      bits |= value ^ value << 1;
    }
    return Kernels.magnitude(bits);
  }

  private static long total(Span longs, int from, int to) {
    long total = 0;
    for (int row = from; row < to; row++) {
      total += longs.getLong(8L * row);
    }
    return total;
  }

  /// Makes up for each u64 that will be added as a negative long.
  private void carryTopBits(Span values, Rows ids) {
    for (int row = 0; row < ids.count(); row++) {
      carries.add(ids.get(row), values.getLong(8L * row) >>> 63);
    }
  }

  private void addWeighted(Span values, Rows ids, Rows weights) {
    for (int row = 0; row < ids.count(); row++) {
      long value = values.getLong(8L * row);
      long weight = weights.get(row);
      long high =
          type.isUnsigned()
              ? Math.unsignedMultiplyHigh(value, weight)
              : Math.multiplyHigh(value, weight);
      addLong(ids.get(row), value * weight, high);
    }
  }

  /// Adds a 128-bit integer.
  private void addLong(int group, long low, long high) {
    long before = states.get(group, field);
    long sum = before + low;
    states.set(group, field, sum);
    long wraps = ((before ^ sum) & (low ^ sum)) >= 0 ? 0 : low < 0 ? -1 : 1;
    carries.add(group, high - (low >> 63) + wraps);
  }

  @Override
  public boolean accepts(Zone zone) {
    return zone.sum() != null;
  }

  @Override
  public void add(Zone zone, long rows) {
    Vector sums = requireNonNull(zone.sum());
    int width = sums.type().width();
    long at = (long) width * zone.number();
    long low = sums.data().getLong(at);
    long sign = sums.type().isUnsigned() ? 0 : low >> 63;
    addLong(0, low, width > 8 ? sums.data().getLong(at + 8) : sign);
  }

  @Override
  Type stateType() {
    return TOTAL;
  }

  @Override
  Vector save(int from, int groups, Scratch scratch) {
    Vector totals = scratch.fixed(TOTAL, groups);
    widen(states.read(field, from, groups, scratch), groups, totals.data());
    for (int i = 0; !carries.isEmpty() && i < groups; i++) {
      long high = 16L * i + 8;
      totals.data().setLong(high, totals.data().getLong(high) + carries.of(from + i));
    }
    return totals;
  }

  @Override
  void merge(Vector saved, Grouped groups, Workspace w) {
    Span sums = w.scratch().allocate(8L * groups.rowCount());
    for (int i = 0; i < groups.rowCount(); i++) {
      long sum = saved.data().getLong(16L * i);
      sums.setLong(8L * i, sum);
      carries.add(groups.ids().get(i), saved.data().getLong(16L * i + 8) - (sum >> 63));
    }
    states.updates().sum(field, sums, null, carries);
  }

  @Override
  Vector read(Term.Aggregate aggregate, int from, int groups, Workspace w) {
    Scratch scratch = w.scratch();
    Span sums = states.read(field, from, groups, scratch);
    Vector result = scratch.fixed(aggregate.type(), groups);
    Span total = scratch.allocate(16);
    if (aggregate.function() == Aggregation.AVG) {
      average(sums, requireNonNull(count).of(from, groups, scratch), from, total, result);
    } else if (!carries.isEmpty()) {
      for (int i = 0; i < groups; i++) {
        load(from + i, sums.getLong(8L * i), total).store(aggregate, result, i);
      }
    } else if (aggregate.type().width() == 8) {
      result.setData(sums);
    } else {
      widen(sums, groups, result.data());
    }
    return result.setValidity(Count.any(count, from, groups, w));
  }

  /// Any long fits the 38 digits of a decimal's sum.
  private static void widen(Span sums, int groups, Span decimals) {
    for (int i = 0; i < groups; i++) {
      long sum = sums.getLong(8L * i);
      decimals.setLong(16L * i, sum);
      decimals.setLong(16L * i + 8, sum >> 63);
    }
  }

  private void average(Span sums, Span counts, int from, Span total, Vector result) {
    int scale = type.kind() == DataType.Kind.DECIMAL ? type.scale() : 0;
    boolean plain = carries.isEmpty() && scale >= 0 && scale <= Powers.EXACT_IN_DOUBLE;
    double unit = plain ? Powers.asDouble(scale) : 0;
    for (int i = 0; i < result.length(); i++) {
      long sum = sums.getLong(8L * i);
      double value =
          plain && sum >= -MAX_EXACT_IN_DOUBLE && sum <= MAX_EXACT_IN_DOUBLE
              ? (double) sum / unit
              : load(from + i, sum, total).toDouble();
      Doubles.set(result.data(), i, value / (double) counts.getLong(8L * i));
    }
  }

  /// Gives a group's whole total to the converter, by way of the 16 bytes of `total`.
  private SumConverter load(int group, long sum, Span total) {
    total.setLong(0, sum);
    total.setLong(8, carries.of(group) + (sum >> 63));
    converter.load(total, 0, 16);
    return converter;
  }

  @Override
  void release() {
    carries.release();
  }
}
