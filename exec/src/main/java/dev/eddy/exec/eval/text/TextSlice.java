package dev.eddy.exec.eval.text;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.eval.block.Block;
import dev.eddy.exec.eval.node.ExprNode;
import dev.eddy.exec.eval.node.RowNode;
import dev.eddy.memory.Mask;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.term.Term;
import dev.eddy.plan.term.TextFunction;

/// The functions whose result is a part of their text. They make new views, and copy no buffer.
public final class TextSlice extends RowNode {
  /// No text is this long, and sums of positions within it cannot overflow.
  private static final long FAR = 1L << 40;

  /// The bytes that every view holds itself.
  private static final int PREFIX_BYTES = 4;

  private final TextFunction function;
  private final Text text = new Text();
  private final Text other = new Text();

  public TextSlice(Term.Call call, ExprNode[] operands) {
    super(call, operands);
    function = (TextFunction) call.function();
  }

  @Override
  protected Vector compute(Mask live, Workspace w) {
    boolean isLeft = function == TextFunction.LEFT;
    boolean counted = isLeft || (function == TextFunction.SUBSTRING && arguments.length == 3);
    if (counted
        && arguments[0].length() == live.length()
        && isConstant(1)
        && isConstant(arguments.length - 1)) {
      long from = isLeft ? 0 : position(1, 0) - 1;
      long count = position(arguments.length - 1, 0);
      if (from >= 0 && count > 0 && from + count <= PREFIX_BYTES) {
        return cutPrefixes((int) from, (int) count, live, w);
      }
    }
    return super.compute(live, w);
  }

  private boolean isConstant(int operand) {
    return arguments[operand].length() == 1 && !arguments[operand].isNull(0);
  }

  /// Cuts from the prefix in each view, without following it. Rows that are not ASCII there are
  /// mended afterwards.
  private Vector cutPrefixes(int from, int count, Mask live, Workspace w) {
    Vector result = w.scratch().fixed(call.type(), live.length()).addBuffers(arguments[0]);
    long[] views = Block.of(w).words;
    long[] highBits = Block.of(w).x;
    for (int first = 0; first < live.length(); first += Block.LENGTH) {
      int rows = Math.min(Block.LENGTH, live.length() - first);
      arguments[0].data().copyTo(16L * first, views, 2 * rows);
      boolean ascii = cutPrefixes(views, rows, from, count, highBits);
      result.data().copyFrom(16L * first, views, 2 * rows);
      for (int i = 0; !ascii && i < rows; i++) {
        if (highBits[i] != 0) {
          computeRow(first + i, result);
        }
      }
    }
    return result;
  }

  private static boolean cutPrefixes(long[] views, int rows, int from, int count, long[] highBits) {
    long tested = Text.HIGH_BITS & Mask.lowBits(8 * (from + count));
    long seen = 0;
    for (int i = 0; i < rows; i++) {
      long prefix = views[2 * i] >>> 32;
      int length = Math.max(Math.min((int) views[2 * i] - from, count), 0);
      views[2 * i] = length | ((prefix >>> (8 * from)) & ~(-1L << (8 * length))) << 32;
      views[2 * i + 1] = 0;
      highBits[i] = prefix & tested;
      seen |= prefix & tested;
    }
    return seen == 0;
  }

  @Override
  protected void start(Vector result, Workspace w) {
    result.addBuffers(arguments[0]);
  }

  private long position(int operand, int row) {
    return Math.clamp(integer(operand, row), -FAR, FAR);
  }

  @Override
  protected void computeRow(int row, Vector result) {
    text.wrap(arguments[0], row);
    switch (function) {
      case SUBSTRING -> {
        long offset = position(1, row);
        long count = arguments.length == 3 ? position(2, row) : 4 * FAR;
        long first = offset < 0 ? text.length() + offset : offset - 1;
        cut(Math.min(first, first + count), Math.max(first, first + count), result, row);
      }
      case LEFT -> cut(0, fromEitherEnd(position(1, row)), result, row);
      case RIGHT -> {
        long count = position(1, row);
        cut(count < 0 ? -count : text.length() - count, FAR, result, row);
      }
      case ARRAY_SLICE -> {
        long first = position(1, row);
        long last = position(2, row);
        cut(
            first < 0 ? text.length() + first : first - 1,
            last < 0 ? text.length() + last + 1 : last,
            result,
            row);
      }
      case SPLIT_PART -> piece(position(2, row), result, row);
      default -> trim(result, row);
    }
  }

  private long fromEitherEnd(long count) {
    return count < 0 ? text.length() + count : count;
  }

  /// Keeps those of the code points `[from, to)` that the text has, counting from 0.
  private void cut(long from, long to, Vector result, int row) {
    long start = text.skip(text.start(), from);
    text.lend(start, text.skip(start, to - Math.max(from, 0)), result, row);
  }

  /// A piece that the text lacks is empty.
  private void piece(long number, Vector result, int row) {
    other.wrap(arguments[1], row);
    long before = number < 0 ? text.pieceCount(other) + number : number - 1;
    long from = text.start();
    long to = text.pieceEnd(other, from);
    for (; before > 0 && to < text.end(); before--) {
      from = to + other.byteLength();
      to = text.pieceEnd(other, from);
    }
    if (before == 0) {
      text.lend(from, to, result, row);
    }
  }

  private void trim(Vector result, int row) {
    if (arguments.length == 2) {
      other.wrap(arguments[1], row);
    }
    long from = text.start();
    long to = text.end();
    while (function != TextFunction.RTRIM && from < to && isTrimmed(text.codePointAt(from))) {
      from = text.next(from);
    }
    while (function != TextFunction.LTRIM
        && from < to
        && isTrimmed(text.codePointAt(text.previous(to)))) {
      to = text.previous(to);
    }
    text.lend(from, to, result, row);
  }

  private boolean isTrimmed(int codePoint) {
    if (arguments.length == 1) {
      return Character.getType(codePoint) == Character.SPACE_SEPARATOR;
    }
    for (long at = other.start(); at < other.end(); at = other.next(at)) {
      if (other.codePointAt(at) == codePoint) {
        return true;
      }
    }
    return false;
  }
}
