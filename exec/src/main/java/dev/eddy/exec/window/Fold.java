package dev.eddy.exec.window;

import static java.util.Objects.requireNonNull;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.aggregate.Moments;
import dev.eddy.exec.eval.arithmetic.SumConverter;
import dev.eddy.exec.sort.Order;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Span;
import dev.eddy.memory.number.Doubles;
import dev.eddy.memory.number.Powers;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.term.Aggregation;
import dev.eddy.plan.term.Term;
import org.jspecify.annotations.Nullable;

/// An aggregate whose state is a few longs, and whose states of neighbouring rows can be combined.
/// The first long counts the values. Where it is 0, the others mean nothing.
abstract class Fold {
  final Term.Window call;
  final Aggregation function;
  final RowQueue rows;
  final int words;

  /// That of the first operand, if there is one.
  final int column;

  private Fold(Term.Window call, RowQueue rows, int words) {
    this.call = call;
    this.rows = rows;
    this.words = words;
    function = requireNonNull(call.function().aggregation());
    column = call.operands().isEmpty() ? -1 : rows.columnOf(call.operands().getFirst());
  }

  static Fold of(Term.Window call, RowQueue rows) {
    Type type = call.operands().isEmpty() ? Type.NULL : call.operands().getFirst().type();
    return switch (requireNonNull(call.function().aggregation())) {
      case COUNT -> new Count(call, rows);
      case SUM, AVG -> type.isFloat() ? new FloatSum(call, rows) : new ExactSum(call, rows, type);
      case MIN, MAX ->
          type.width() <= 8 && type.shape() != Shape.NULLS
              ? new BestKey(call, rows, type)
              : new BestRow(call, rows);
      case ARG_MIN, ARG_MAX -> new BestRow(call, rows);
      default -> new Spread(call, rows);
    };
  }

  /// Sets `state` to that of one row.
  abstract void load(long row, long[] state);

  /// Adds `later` to `earlier`, all but the count. Both have values.
  abstract void combine(long[] earlier, long[] later);

  /// The results of `count` states that lie end to end.
  abstract Vector values(Span states, int count, Workspace w);

  /// Whether a state points to a row, which must then be kept.
  boolean readsRowsAgain() {
    return false;
  }

  void release() {}

  final long word(Span states, int state, int word) {
    return states.getLong(8L * (state * words + word));
  }

  /// One word of each state, in scratch.
  final Span plane(Span states, int count, int word, Scratch scratch) {
    Span plane = scratch.allocate(8L * count);
    for (int i = 0; i < count; i++) {
      plane.setLong(8L * i, word(states, i, word));
    }
    return plane;
  }

  /// A set bit for each state that has a value; null if they all do.
  final @Nullable Mask validity(Span states, int count, Scratch scratch) {
    Mask valid = scratch.mask(count).fill(true);
    for (int i = 0; i < count; i++) {
      if (word(states, i, 0) == 0) {
        valid.clear(i);
      }
    }
    return valid.count() == count ? null : valid;
  }

  private static final class Count extends Fold {
    Count(Term.Window call, RowQueue rows) {
      super(call, rows, 1);
    }

    @Override
    void load(long row, long[] state) {
      state[0] = column >= 0 && rows.isNull(column, row) ? 0 : 1;
    }

    @Override
    void combine(long[] earlier, long[] later) {}

    @Override
    Vector values(Span states, int count, Workspace w) {
      return w.scratch().vector(call.type(), count).setData(plane(states, count, 0, w.scratch()));
    }
  }

  private static final class FloatSum extends Fold {
    FloatSum(Term.Window call, RowQueue rows) {
      super(call, rows, 2);
    }

    @Override
    void load(long row, long[] state) {
      Vector values = rows.column(column, row);
      state[0] = values.isNull(rows.index(row)) ? 0 : 1;
      state[1] = Double.doubleToRawLongBits(values.doubleAt(rows.index(row)));
    }

    @Override
    void combine(long[] earlier, long[] later) {
      earlier[1] =
          Double.doubleToRawLongBits(
              Double.longBitsToDouble(earlier[1]) + Double.longBitsToDouble(later[1]));
    }

    @Override
    Vector values(Span states, int count, Workspace w) {
      Span sums = plane(states, count, 1, w.scratch());
      for (int i = 0; function == Aggregation.AVG && i < count; i++) {
        Doubles.set(sums, i, Doubles.get(sums, i) / (double) word(states, i, 0));
      }
      return w.scratch()
          .vector(call.type(), count)
          .setData(sums)
          .setValidity(validity(states, count, w.scratch()));
    }
  }

  /// A total has 64 more bits than the values, so only a result can overflow.
  private static final class ExactSum extends Fold {
    private static final long MAX_EXACT_IN_DOUBLE = 1L << 53;

    private final Type type;
    private final SumConverter converter;

    /// What a total is divided by to give its value; 0 if no double is exactly that.
    private final double unit;

    ExactSum(Term.Window call, RowQueue rows, Type type) {
      super(call, rows, Math.ceilDiv(type.width(), 8) + 2);
      this.type = type;
      converter = new SumConverter(Aggregation.sumType(type));
      int scale = type.isInteger() ? 0 : type.scale();
      unit = scale >= 0 && scale <= Powers.EXACT_IN_DOUBLE ? Powers.asDouble(scale) : 0;
    }

    @Override
    void load(long row, long[] state) {
      Vector values = rows.column(column, row);
      int index = rows.index(row);
      state[0] = values.isNull(index) ? 0 : 1;
      if (type.width() <= 8) {
        state[1] = values.longAt(index);
      } else {
        for (int i = 0; i < words - 2; i++) {
          state[1 + i] = values.data().getLong((long) index * type.width() + 8L * i);
        }
      }
      state[words - 1] = type.isUnsigned() ? 0 : state[words - 2] >> 63;
    }

    @Override
    void combine(long[] earlier, long[] later) {
      long carry = 0;
      for (int i = 1; i < words; i++) {
        long sum = earlier[i] + later[i] + carry;
        carry = ((earlier[i] & later[i]) | ((earlier[i] | later[i]) & ~sum)) >>> 63;
        earlier[i] = sum;
      }
    }

    @Override
    Vector values(Span states, int count, Workspace w) {
      Vector result = w.scratch().fixed(call.type(), count);
      result.data().fill(0, (long) count * call.type().width(), 0);
      for (int i = 0; i < count; i++) {
        if (word(states, i, 0) != 0) {
          store(states, i, result);
        }
      }
      return result.setValidity(validity(states, count, w.scratch()));
    }

    private void store(Span states, int i, Vector result) {
      long low = word(states, i, 1);
      boolean isLong = words == 3 && word(states, i, 2) == low >> 63;
      if (function == Aggregation.AVG) {
        boolean plain =
            isLong && unit != 0 && low >= -MAX_EXACT_IN_DOUBLE && low <= MAX_EXACT_IN_DOUBLE;
        double total = plain ? (double) low / unit : total(states, i).toDouble();
        Doubles.set(result.data(), i, total / (double) word(states, i, 0));
      } else if (isLong) {
        int width = call.type().width();
        for (int at = 0; at < width; at += 8) {
          result.data().setLong((long) i * width + at, at == 0 ? low : low >> 63);
        }
      } else {
        total(states, i).store(call, result, i);
      }
    }

    private SumConverter total(Span states, int i) {
      converter.load(states, 8L * (i * words + 1), 8 * (words - 1));
      return converter;
    }
  }

  /// The `min` or `max` of values whose [Order] keys are whole.
  private static final class BestKey extends Fold {
    private final Order order;

    BestKey(Term.Window call, RowQueue rows, Type type) {
      super(call, rows, 2);
      order = Order.of(type);
    }

    @Override
    void load(long row, long[] state) {
      Vector values = rows.column(column, row);
      state[0] = values.isNull(rows.index(row)) ? 0 : 1;
      state[1] = order.key(values, rows.index(row));
    }

    @Override
    void combine(long[] earlier, long[] later) {
      earlier[1] =
          function == Aggregation.MIN
              ? Math.min(earlier[1], later[1])
              : Math.max(earlier[1], later[1]);
    }

    @Override
    Vector values(Span states, int count, Workspace w) {
      Scratch scratch = w.scratch();
      return order
          .values(call.type(), plane(states, count, 1, scratch), count, scratch)
          .setValidity(validity(states, count, scratch));
    }
  }

  /// The first operand at the first row whose last operand is least, or greatest.
  private static final class BestRow extends Fold {
    private final int keys;
    private final Order order;
    private final RowPicker picker;

    BestRow(Term.Window call, RowQueue rows) {
      super(call, rows, 2);
      keys = rows.columnOf(call.operands().getLast());
      order = Order.of(call.operands().getLast().type());
      picker = new RowPicker(rows, column, call.type());
    }

    @Override
    void load(long row, long[] state) {
      state[0] = rows.isNull(keys, row) ? 0 : 1;
      state[1] = row;
    }

    @Override
    void combine(long[] earlier, long[] later) {
      int sign =
          order.compare(
              rows.column(keys, later[1]),
              rows.index(later[1]),
              rows.column(keys, earlier[1]),
              rows.index(earlier[1]));
      if (function.picksLeast() ? sign < 0 : sign > 0) {
        earlier[1] = later[1];
      }
    }

    @Override
    Vector values(Span states, int count, Workspace w) {
      Span picks = w.scratch().allocate(8L * count);
      for (int i = 0; i < count; i++) {
        picks.setLong(8L * i, word(states, i, 0) == 0 ? RowPicker.NONE : word(states, i, 1));
      }
      return picker.pick(picks, count, null, 0, w);
    }

    @Override
    boolean readsRowsAgain() {
      return true;
    }

    @Override
    void release() {
      picker.release();
    }
  }

  /// The functions of [Moments].
  private static final class Spread extends Fold {
    private final int second;

    Spread(Term.Window call, RowQueue rows) {
      super(call, rows, Moments.words(call.operands().size()));
      second = rows.columnOf(call.operands().getLast());
    }

    @Override
    void load(long row, long[] state) {
      Moments.load(rows.column(column, row), rows.column(second, row), rows.index(row), state);
    }

    @Override
    void combine(long[] earlier, long[] later) {
      Moments.combine(earlier, later);
    }

    @Override
    Vector values(Span states, int count, Workspace w) {
      return Moments.values(function, states, words, count, w.scratch());
    }
  }
}
