package dev.eddy.exec.eval.arithmetic;

import dev.eddy.encodings.array.Integers;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.eval.block.Block;
import dev.eddy.exec.eval.block.LongLoops;
import dev.eddy.exec.eval.node.ExprNode;
import dev.eddy.memory.Span;
import dev.eddy.memory.number.MutableInteger;
import dev.eddy.memory.number.Powers;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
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

  /// Whether the factor is 1.
  public boolean isIdentity() {
    return factor == 1;
  }

  /// See [Block#load(Vector, long, long[], long)].
  public boolean load(Vector values, Block block, long[] into, long harmless) {
    return factor != 0 && block.load(values, factor, into, harmless);
  }

  /// A long for each value of a vector that may be compact, perhaps borrowed; or null unless that
  /// takes no more than widening.
  @Nullable Span longs(Vector values, Workspace w) {
    Type type = values.type();
    if (values.length() == 1) {
      Block block = Block.of(w);
      if (factor == 0 || !block.read(values, 0, 1, block.x) || !LongLoops.scale(block.x, 1, factor)) {
        return null;
      }
      Span one = w.scratch().allocate(8);
      one.setLong(0, block.x[0]);
      return one;
    }
    return factor == 1 && type.shape() == Shape.FIXED && type.width() <= (type.isUnsigned() ? 4 : 8)
        ? Integers.toLongs(values, w)
        : null;
  }

  /// One row of a vector that may be compact. The result is overwritten by the next call.
  public MutableInteger load(Vector values, int row) {
    value.load(values, ExprNode.compactRow(values, row)).shiftDigits(digits);
    return step == 1 ? value : value.multiplyAdd(step, 0);
  }
}
