package dev.eddy.exec.aggregate;

import static java.util.Objects.requireNonNull;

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
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.term.Aggregation;
import dev.eddy.plan.term.Term;
import org.jspecify.annotations.Nullable;

/// Adds up integers or decimals, for `sum` and `avg`. Each total has 64 more bits than the values,
/// so only a final sum can overflow, and the order of the rows makes no difference.
final class ExactSum extends Accumulator implements Summable {
  private final Type type;
  private final Count count;
  private final int words;
  private final SumConverter converter;

  /// @param converter for the type of the sum
  /// @param count of the same column's values
  ExactSum(MemoryAccount memory, int input, Type type, SumConverter converter, Count count) {
    super(memory, input, 8 * wordsOfTotal(type));
    this.type = type;
    this.count = count;
    words = wordsOfTotal(type);
    this.converter = converter;
  }

  private static int wordsOfTotal(Type type) {
    return Math.max(type.width() / 8, 1) + 1;
  }

  @Override
  boolean takesWeights() {
    return type.width() <= 8;
  }

  @Override
  boolean takesUnexpanded(Vector column) {
    return column.codes() != null
        && type.width() <= 8
        && column.child(0).length() <= column.length();
  }

  @Override
  void add(Vector column, Grouped rows, Workspace w) {
    Scratch scratch = w.scratch();
    if (type.width() > 8) {
      addWide(column, rows.idsByRow(w), rows.counted(column.validity(), scratch));
      return;
    }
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
    Span values = Grouped.neutralize(longs, rows.rowCount(), counted, 0, scratch);
    Rows ends = rows.longRunEnds();
    Rows weights = rows.weights();
    Span page = slots.onlyPage();
    if (weights != null) {
      addWeighted(values, rows.ids(), weights);
    } else if (ends != null
        && signedWillDo
        && magnitude(codes == null ? values : distinct, stored.length()) <= safeMagnitude(rows)) {
      for (int run = 0, start = 0; run < ends.count(); start = ends.get(run++)) {
        long sum = total(values, start, ends.get(run));
        addLong(rows.ids().get(run), sum, sum >> 63);
      }
    } else if (page == null) {
      addEachPaged(values, rows.idsByRow(w));
    } else {
      addEach(values, rows.idsByRow(w), page);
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

  private void addEach(Span values, Rows ids, Span page) {
    long signed = type.isUnsigned() ? 0 : -1L;
    for (int row = 0, count = ids.count(); row < count; row++) {
      long value = values.getLong(8L * row);
      addLong(page, 16L * ids.get(row), value, value >> 63 & signed);
    }
  }

  private void addEachPaged(Span values, Rows ids) {
    long signed = type.isUnsigned() ? 0 : -1L;
    for (int row = 0, count = ids.count(); row < count; row++) {
      long value = values.getLong(8L * row);
      addLong(ids.get(row), value, value >> 63 & signed);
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

  /// Adds a 128-bit integer to a total of two words.
  private void addLong(int group, long low, long high) {
    addLong(slots.page(group), slots.offset(group), low, high);
  }

  private static void addLong(Span page, long at, long low, long high) {
    long before = page.getLong(at);
    long above = page.getLong(at + 8);
    long sum = before + low;
    page.setLong(at, sum);
    page.setLong(at + 8, above + high + carry(before, low, sum));
  }

  private static long carry(long a, long b, long sum) {
    return ((a & b) | ((a | b) & ~sum)) >>> 63;
  }

  private void addWide(Vector column, Rows ids, @Nullable Mask counted) {
    for (int row = 0; row < ids.count(); row++) {
      if (counted == null || counted.get(row)) {
        addWords(ids.get(row), column.data(), (long) row * type.width(), words - 1);
      }
    }
  }

  /// Adds the signed integer of `given` words at `from`.
  private void addWords(int group, Span source, long from, int given) {
    Span page = slots.page(group);
    long at = slots.offset(group);
    long word = 0;
    long carry = 0;
    for (int i = 0; i < words; i++) {
      word = i < given ? source.getLong(from + 8 * i) : word >> 63;
      long before = page.getLong(at + 8 * i);
      long sum = before + word + carry;
      page.setLong(at + 8 * i, sum);
      carry = carry(before, word, sum);
    }
  }

  @Override
  public boolean accepts(Zone zone) {
    return zone.sum() != null;
  }

  @Override
  public void add(Zone zone, Workspace w) {
    Vector sums = requireNonNull(zone.sum());
    int width = sums.type().width();
    if (sums.type().isUnsigned()) {
      addLong(0, sums.longAt(zone.number()), 0);
    } else {
      addWords(0, sums.data(), (long) width * zone.number(), width / 8);
    }
  }

  @Override
  void merge(Accumulator later, int from, Grouped groups, Workspace w) {
    for (int i = 0; i < groups.rowCount(); i++) {
      addWords(
          groups.ids().get(i), later.slots.page(from + i), later.slots.offset(from + i), words);
    }
  }

  @Override
  Vector read(Term.Aggregate aggregate, int from, int groups, Workspace w) {
    Vector result =
        w.scratch()
            .fixed(aggregate.type(), groups)
            .setValidity(count.any(from, groups, w.scratch()));
    for (int i = 0; i < groups; i++) {
      Span page = slots.page(from + i);
      long at = slots.offset(from + i);
      if (words == 2
          && aggregate.function() == Aggregation.SUM
          && converter.storeIfSmall(page, at, result, i)) {
        continue;
      }
      converter.load(page, at, 8 * words);
      if (aggregate.function() == Aggregation.AVG) {
        result
            .data()
            .setLong(
                8L * i,
                Double.doubleToRawLongBits(converter.toDouble() / (double) count.of(from + i)));
      } else {
        converter.store(aggregate, result, i);
      }
    }
    return result;
  }
}
