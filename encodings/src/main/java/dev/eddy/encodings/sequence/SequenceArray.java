package dev.eddy.encodings.sequence;

import dev.eddy.encodings.array.ArrayNode;
import dev.eddy.encodings.array.EncodedArray;
import dev.eddy.encodings.predicate.Keys;
import dev.eddy.encodings.predicate.Predicate;
import dev.eddy.encodings.predicate.Range;
import dev.eddy.encodings.scalar.Scalars;
import dev.eddy.encodings.wire.Proto;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.vector.Vector;

/// `vortex.sequence`: row `i` is `base + i * step`.
public final class SequenceArray extends EncodedArray implements Range.Monotone {
  /// So many rows are written one by one. A kernel then doubles them, again and again.
  private static final int SEED_ROWS = 64;

  private final long base;
  private final long step;

  public SequenceArray(ArrayNode node) {
    super(node);
    node.checkType(type.isInteger());
    node.expect(0, 0);
    Proto baseScalar = node.metadata().message(1);
    Proto stepScalar = node.metadata().message(2);
    if (baseScalar == null || stepScalar == null) {
      throw node.corrupt("lacks its base or its step");
    }
    base = Scalars.integer(type, baseScalar);
    step = Scalars.integer(stepScalar);
    long above = base - Keys.min(type);
    long below = Mask.lowBits(Keys.bits(type)) - above;
    // A u64 step of 2^63 or more reads as negative; it leaves room for two rows, which wrap
    // correctly.
    long steps = Math.max(length - 1, 0);
    boolean fits =
        step >= 0
            ? travels(steps, step, below)
            : travels(steps, -step, above) || travels(steps, step, below);
    node.check(fits, "runs out of its type's range");
  }

  private static boolean travels(long steps, long stride, long room) {
    return Math.unsignedMultiplyHigh(steps, stride) == 0
        && Long.compareUnsigned(steps * stride, room) <= 0;
  }

  @Override
  public long longAt(Workspace w, int row) {
    return base + row * step;
  }

  @Override
  protected Vector decodeRange(Workspace w, int begin, int count) {
    Vector values = w.scratch().fixed(type, count);
    Span data = values.data();
    int width = type.width();
    int done = Math.min(count, SEED_ROWS);
    for (int i = 0; i < done; i++) {
      data.setAt(width, i, longAt(w, begin + i));
    }
    for (int more; done < count; done += more) {
      more = Math.min(done, count - done);
      Span next = w.scratch().part(data, (long) done * width, (long) more * width);
      w.kernels().add(width, data, more, done * step, next);
    }
    return values;
  }

  @Override
  protected Vector gatherRows(Workspace w, Rows rows) {
    Vector values = w.scratch().fixed(type, rows.count());
    for (int i = 0; i < rows.count(); i++) {
      values.data().setAt(type.width(), i, longAt(w, rows.get(i)));
    }
    return values;
  }

  /// The input is the row, negated if the sequence descends.
  @Override
  public long keyOf(long input) {
    return base + input * Math.abs(step);
  }

  @Override
  protected boolean matchEncoded(Workspace w, Predicate predicate, int begin, Mask mask) {
    if (passesEveryValue(predicate)) {
      return true;
    }
    if (!(predicate instanceof Range range)) {
      return false;
    }
    long last = begin + mask.length() - 1L;
    Range inputs = step >= 0 ? range.before(this, begin, last) : range.before(this, -last, -begin);
    if (inputs.isEmpty()) {
      mask.fill(false);
    } else if (!inputs.isAll()) {
      int from = (int) ((step >= 0 ? inputs.first() : -inputs.last()) - begin);
      int to = (int) ((step >= 0 ? inputs.last() : -inputs.first()) - begin) + 1;
      mask.fill(from < to ? 0 : to, from, false);
      mask.fill(from < to ? to : mask.length(), mask.length(), false);
    }
    return true;
  }
}
