package dev.eddy.exec.eval.arithmetic;

import dev.eddy.exec.eval.block.LongLoops;
import dev.eddy.memory.number.Divisor;
import dev.eddy.memory.number.Powers;
import org.jspecify.annotations.Nullable;

/// Multiplies longs by a power of ten, in bulk. A negative power rounds halves away from zero.
public final class Rounding {
  /// 0 if no long holds it.
  private final long power;

  private final @Nullable Divisor divisor;

  public Rounding(int exponent) {
    power = Powers.asLong(Math.abs(exponent));
    divisor = exponent < 0 && power > 0 ? new Divisor(power) : null;
  }

  /// Works in place. Returns false if a value or the power is too large.
  public boolean apply(long[] values, int count) {
    return divisor != null
        ? LongLoops.divideRounding(values, count, divisor)
        : power > 0 && LongLoops.scale(values, count, power);
  }
}
