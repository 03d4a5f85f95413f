package dev.eddy.exec.eval.predicate;

import dev.eddy.encodings.predicate.BytesSet;
import dev.eddy.encodings.predicate.KeySet;
import dev.eddy.encodings.predicate.Keys;
import dev.eddy.encodings.predicate.Predicate;
import dev.eddy.encodings.predicate.SpanSet;
import dev.eddy.encodings.predicate.WideSet;
import dev.eddy.exec.eval.parameter.Scalar;
import dev.eddy.memory.GrowableBuffer;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Span;
import dev.eddy.memory.number.Doubles;
import dev.eddy.memory.number.FixedPoint;
import dev.eddy.memory.number.MutableInteger;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.plan.term.Comparison;
import org.jspecify.annotations.Nullable;

/// Builds the predicates of sets. A constant that the type cannot hold equals no value, and is left
/// out.
///
/// With a null among the members, NOT IN is never true.
public final class SetBuilders {
  private SetBuilders() {}

  public static PredicateBuilder of(Type type, MemoryAccount memory) {
    return type.width() > 8 ? new OfSpans(type, memory) : new OfKeys(type, memory);
  }

  private static final class OfKeys implements PredicateBuilder {
    private final Type type;
    private final @Nullable FixedPoint fixedPoint;
    private final KeySet set = new KeySet();
    private final GrowableBuffer keys;
    private final MutableInteger member = new MutableInteger();
    private int count;

    OfKeys(Type type, MemoryAccount memory) {
      this.type = type;
      fixedPoint = type.isFloat() ? null : new FixedPoint(type);
      keys = new GrowableBuffer(memory);
    }

    @Override
    public Predicate predicate() {
      return set;
    }

    @Override
    public void start() {
      count = 0;
    }

    @Override
    public void add(Comparison comparison, Scalar value, Scratch scratch) {
      keys.reserve(8L * (count + 1));
      if (fixedPoint == null) {
        double number = value.toDouble(member);
        if (!Doubles.overflows(number, type.width())) {
          keys.span()
              .setLong(8L * count++, Keys.canonical(type, Keys.ofFloat(type.width(), number)));
        }
      } else if (value.floor(fixedPoint, member) && fixedPoint.contains(member)) {
        keys.span().setLong(8L * count++, member.longValue());
      }
    }

    @Override
    public void finish(boolean negated, boolean hadNull, Scratch scratch) {
      set.set(keys.span(), negated && hadNull ? 0 : count, negated && !hadNull);
    }

    @Override
    public void release() {
      set.set(keys.span(), 0, false);
      keys.release();
    }
  }

  /// Byte strings, and decimals of over 18 digits.
  private static final class OfSpans implements PredicateBuilder {
    private final int width;
    private final @Nullable FixedPoint fixedPoint;
    private final SpanSet set;
    private final MutableInteger member = new MutableInteger();

    OfSpans(Type type, MemoryAccount memory) {
      width = type.width();
      fixedPoint = type.shape() == Shape.VIEWS ? null : new FixedPoint(type);
      set = fixedPoint == null ? new BytesSet(memory) : new WideSet(memory);
    }

    @Override
    public Predicate predicate() {
      return set;
    }

    @Override
    public void start() {
      set.setEmpty();
    }

    @Override
    public void add(Comparison comparison, Scalar value, Scratch scratch) {
      if (fixedPoint == null) {
        set.add(value.bytes(scratch));
      } else if (value.floor(fixedPoint, member) && fixedPoint.contains(member)) {
        Span bytes = scratch.allocate(width);
        member.store(bytes, width, 0);
        set.add(bytes);
      }
    }

    @Override
    public void finish(boolean negated, boolean hadNull, Scratch scratch) {
      if (negated && hadNull) {
        set.setEmpty();
        return;
      }
      set.finish();
      if (negated) {
        set.negate();
      }
    }

    @Override
    public void release() {
      set.release();
    }
  }
}
