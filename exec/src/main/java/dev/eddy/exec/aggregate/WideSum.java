package dev.eddy.exec.aggregate;

import static java.util.Objects.requireNonNull;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.eval.arithmetic.SumConverter;
import dev.eddy.memory.Mask;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.number.Doubles;
import dev.eddy.memory.paged.PagedBuffer;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.term.Aggregation;
import dev.eddy.plan.term.Term;
import org.jspecify.annotations.Nullable;

/// Adds up decimals of over 18 digits, for `sum` and `avg`. Each total has 64 more bits than the
/// values, so only a final sum can overflow, and the order of the rows makes no difference.
final class WideSum extends Accumulator {
  private final int words;
  private final Type stateType;
  private final PagedBuffer totals;
  private final @Nullable Count count;
  private final SumConverter converter;

  /// @param converter for the type of the sum
  /// @param count of the same column's values; null if nothing needs it
  WideSum(
      MemoryAccount memory, int input, Type type, SumConverter converter, @Nullable Count count) {
    super(input);
    words = type.width() / 8 + 1;
    stateType = Type.fixedSizeList(Type.I64, words);
    totals = new PagedBuffer(memory, 8 * words);
    this.count = count;
    this.converter = converter;
  }

  @Override
  void grow(int groupCount) {
    totals.grow(groupCount);
  }

  @Override
  boolean takesWeights() {
    return false;
  }

  @Override
  void add(Vector column, Grouped rows, Workspace w) {
    Rows ids = rows.idsByRow(w);
    Mask counted = rows.counted(column.validity(), w.scratch());
    for (int row = 0; row < ids.count(); row++) {
      if (counted == null || counted.get(row)) {
        addWords(ids.get(row), column.data(), 8L * row * (words - 1), words - 1);
      }
    }
  }

  /// Adds the signed integer of `given` words at `from`.
  private void addWords(int group, Span source, long from, int given) {
    Span page = totals.page(group);
    long at = totals.offset(group);
    long word = 0;
    long carry = 0;
    for (int i = 0; i < words; i++) {
      word = i < given ? source.getLong(from + 8L * i) : word >> 63;
      long before = page.getLong(at + 8L * i);
      long sum = before + word + carry;
      page.setLong(at + 8L * i, sum);
      carry = ((before & word) | ((before | word) & ~sum)) >>> 63;
    }
  }

  @Override
  Type stateType() {
    return stateType;
  }

  @Override
  Vector save(int from, int groups, Scratch scratch) {
    Vector saved = scratch.fixed(Type.I64, groups * words);
    totals.copyTo(from, groups, saved.data(), 0);
    return scratch.vector(stateType, groups).addChild(saved);
  }

  @Override
  void merge(Vector saved, Grouped groups, Workspace w) {
    for (int i = 0; i < groups.rowCount(); i++) {
      addWords(groups.ids().get(i), saved.child(0).data(), 8L * words * i, words);
    }
  }

  @Override
  Vector read(Term.Aggregate aggregate, int from, int groups, Workspace w) {
    Vector result = w.scratch().fixed(aggregate.type(), groups);
    Span counts =
        aggregate.function() == Aggregation.AVG
            ? requireNonNull(count).of(from, groups, w.scratch())
            : null;
    for (int i = 0; i < groups; i++) {
      converter.load(totals.page(from + i), totals.offset(from + i), 8 * words);
      if (counts == null) {
        converter.store(aggregate, result, i);
      } else {
        Doubles.set(result.data(), i, converter.toDouble() / (double) counts.getLong(8L * i));
      }
    }
    return result.setValidity(Count.any(count, from, groups, w));
  }

  @Override
  void release() {
    totals.release();
  }
}
