package dev.eddy.exec.eval.arithmetic;

import dev.eddy.exec.eval.node.ExprNode;
import dev.eddy.memory.Span;
import dev.eddy.memory.number.MutableInteger;
import dev.eddy.memory.number.Powers;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import org.jspecify.annotations.Nullable;

/// Reads the stored integers of one operand times a fixed factor: as longs in bulk when they all
/// fit, and else one row at a time at any size.
public final class Rescaler {
  private final int digits;
  private final int step;

  /// The whole factor, or 0 if no long holds it.
  private final long factor;

  private final MutableInteger value = new MutableInteger();

  /// The factor is `step * 10^digits`, where `digits` is not negative.
  public Rescaler(int digits, int step) {
    this.digits = digits;
    this.step = step;
    long power = Powers.asLong(digits);
    factor = power <= Long.MAX_VALUE / step ? power * step : 0;
  }

  /// `count` longs from a vector that may be compact, or null if any value is too large.
  public @Nullable Span longs(Vector values, int count, Scratch scratch) {
    Span longs = factor == 0 ? null : Longs.widen(values, scratch);
    if (longs != null && factor != 1) {
      longs = Longs.times(longs, values.length(), factor, scratch);
    }
    return longs == null ? null : Longs.spread(longs, values.length(), count, scratch);
  }

  /// One row of a vector that may be compact. The result is overwritten by the next call.
  public MutableInteger load(Vector values, int row) {
    value.load(values, ExprNode.compactRow(values, row)).shiftDigits(digits);
    return step == 1 ? value : value.multiplyAdd(step, 0);
  }
}
