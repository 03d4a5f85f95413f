package dev.eddy.exec.aggregate;

import dev.eddy.memory.Mask;
import dev.eddy.memory.Span;
import dev.eddy.memory.number.Doubles;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.term.Aggregation;

/// The state from which variances, covariances and correlations follow: a count, and then doubles.
///
/// It keeps means, and sums of products of distances from them, which are combined as Chan, Golub
/// and LeVeque describe. Sums of squares would lose the digits of values that lie close together.
public final class Moments {
  private static final int MEAN_X = 1;
  private static final int SQUARES_X = 2;
  private static final int MEAN_Y = 3;
  private static final int SQUARES_Y = 4;
  private static final int PRODUCTS = 5;

  private Moments() {}

  /// The longs in a state of one operand, or of two.
  public static int words(int operands) {
    return operands == 1 ? MEAN_Y : PRODUCTS + 1;
  }

  /// Sets a state to that of one row of f64s. With one operand, `y` is `x`.
  public static void load(Vector x, Vector y, int row, long[] state) {
    state[0] = x.isNull(row) || y.isNull(row) ? 0 : 1;
    double spreadX = start(state, MEAN_X, Doubles.get(x.data(), row));
    if (state.length > MEAN_Y) {
      set(state, PRODUCTS, spreadX * start(state, MEAN_Y, Doubles.get(y.data(), row)));
    }
  }

  /// Returns the spread of one value, which is NaN unless that is finite.
  private static double start(long[] state, int mean, double value) {
    double spread = Double.isFinite(value) ? 0 : Double.NaN;
    set(state, mean, value);
    set(state, mean + 1, spread);
    return spread;
  }

  /// Adds `other` to `state`, all but the count. Both have values.
  public static void combine(long[] state, long[] other) {
    double share = (double) other[0] / (double) (state[0] + other[0]);
    double weight = (double) state[0] * share;
    double dx = get(other, MEAN_X) - get(state, MEAN_X);
    add(state, MEAN_X, dx * share);
    add(state, SQUARES_X, get(other, SQUARES_X) + dx * dx * weight);
    if (state.length > MEAN_Y) {
      double dy = get(other, MEAN_Y) - get(state, MEAN_Y);
      add(state, MEAN_Y, dy * share);
      add(state, SQUARES_Y, get(other, SQUARES_Y) + dy * dy * weight);
      add(state, PRODUCTS, get(other, PRODUCTS) + dx * dy * weight);
    }
  }

  /// The results of `count` states that lie end to end, in scratch.
  public static Vector values(
      Aggregation function, Span states, int words, int count, Scratch scratch) {
    Vector result = scratch.fixed(Type.F64.nullable(), count);
    Mask valid = scratch.mask(count);
    boolean ofSample =
        function == Aggregation.VAR_SAMP
            || function == Aggregation.STDDEV_SAMP
            || function == Aggregation.COVAR_SAMP;
    for (int i = 0; i < count; i++) {
      int at = i * words;
      long divisor = states.getLong(8L * at) - (ofSample ? 1 : 0);
      double sum = Doubles.get(states, at + words - 1);
      valid.put(i, divisor > 0);
      Doubles.set(
          result.data(),
          i,
          switch (function) {
            case STDDEV_SAMP, STDDEV_POP -> Math.sqrt(sum / (double) divisor);
            case CORR ->
                sum
                    / (Math.sqrt(Doubles.get(states, at + SQUARES_X))
                        * Math.sqrt(Doubles.get(states, at + SQUARES_Y)));
            default -> sum / (double) divisor;
          });
    }
    return result.setValidity(valid);
  }

  private static double get(long[] state, int word) {
    return Double.longBitsToDouble(state[word]);
  }

  private static void set(long[] state, int word, double value) {
    state[word] = Double.doubleToRawLongBits(value);
  }

  private static void add(long[] state, int word, double value) {
    set(state, word, get(state, word) + value);
  }
}
