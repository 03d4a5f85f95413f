package dev.eddy.exec.eval.arithmetic;

import dev.eddy.encodings.array.Integers;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.eval.block.Block;
import dev.eddy.exec.eval.block.LongLoops;
import dev.eddy.exec.eval.node.ExprNode;
import dev.eddy.memory.Mask;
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

  /// A signed integer of `width` bytes, 4 or 8, for each value of a vector that may be compact,
  /// perhaps borrowed; or null unless that takes no more than widening.
  public @Nullable Span widened(Vector values, int width, Workspace w) {
    Type type = values.type();
    if (values.length() > 1) {
      if (factor != 1 || type.shape() != Shape.FIXED || type.width() > width) {
        return null;
      }
      long max = Mask.lowBits(8 * width - 1);
      return type.width() < width
              || !type.isUnsigned()
              || KernelIntegers.within(values.data(), width, values.length(), 0, max, w)
          ? Integers.widen(values, width, w)
          : null;
    }
    Block block = Block.of(w);
    long[] value = block.x;
    if (factor == 0
        || values.length() == 0
        || !block.read(values, 0, 1, value)
        || !LongLoops.scale(value, 1, factor)
        || (width == 4 && value[0] != (int) value[0])) {
      return null;
    }
    Span one = w.scratch().allocate(width);
    one.setAt(width, 0, value[0]);
    return one;
  }

  /// One row of a vector that may be compact. The result is overwritten by the next call.
  public MutableInteger load(Vector values, int row) {
    value.load(values, ExprNode.compactRow(values, row)).shiftDigits(digits);
    return step == 1 ? value : value.multiplyAdd(step, 0);
  }
}
