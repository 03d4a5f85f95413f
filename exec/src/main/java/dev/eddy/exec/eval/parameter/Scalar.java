package dev.eddy.exec.eval.parameter;

import dev.eddy.memory.GrowableBuffer;
import dev.eddy.memory.Span;
import dev.eddy.memory.number.FixedPoint;
import dev.eddy.memory.number.MutableInteger;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.term.LiteralValue;
import dev.eddy.plan.term.Term;
import java.math.BigInteger;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// One mutable value: a literal, a parameter, or the result of an expression over those.
public final class Scalar {
  private enum State {
    NULL,
    /// `unscaled / 10^scale`: a bool, a number, or the seconds of a temporal value.
    EXACT,
    FLOAT,
    BYTES
  }

  private static final MutableInteger ZERO = new MutableInteger(BigInteger.ZERO);
  private static final MutableInteger ONE = new MutableInteger(BigInteger.ONE);

  private State state = State.NULL;
  private final MutableInteger unscaled;
  private int scale;
  private double real;
  private @Nullable Span borrowedBytes;
  private byte @Nullable [] literalBytes;

  public Scalar() {
    unscaled = new MutableInteger();
  }

  /// A literal, which takes no more room than it needs and is never changed.
  public Scalar(Term.Literal literal) {
    LiteralValue value = literal.value();
    if (value instanceof LiteralValue.Exact exact) {
      unscaled = new MutableInteger(exact.number().unscaledValue());
      setExact(exact.number().scale());
    } else if (value instanceof LiteralValue.Bool) {
      unscaled = value == LiteralValue.Bool.TRUE ? ONE : ZERO;
      setExact(0);
    } else {
      unscaled = ZERO;
      if (value instanceof LiteralValue.Real real) {
        setFloat(real.number());
      } else if (value instanceof LiteralValue.ByteString string) {
        state = State.BYTES;
        literalBytes = string.bytes();
      }
    }
  }

  public boolean isNull() {
    return state == State.NULL;
  }

  void setNull() {
    state = State.NULL;
  }

  /// Makes this an exact number, and returns its unscaled value for the caller to set.
  MutableInteger setExact(int scale) {
    state = State.EXACT;
    this.scale = scale;
    return unscaled;
  }

  void setFloat(double value) {
    state = State.FLOAT;
    real = value;
  }

  /// Borrows `length` bytes from `at`.
  void setBytes(Span bytes, long at, int length) {
    if (borrowedBytes == null) {
      borrowedBytes = new Span();
    }
    borrowedBytes.wrap(bytes, at, length);
    state = State.BYTES;
  }

  /// Copies bytes into `storage`, and borrows them from there.
  void copyBytes(Span bytes, int length, GrowableBuffer storage) {
    Span copy = storage.reserve(length);
    copy.copyFrom(0, bytes, 0, length);
    setBytes(copy, 0, length);
  }

  /// Takes the value of another that is not a literal, copying any bytes into `storage`.
  void copy(Scalar other, GrowableBuffer storage) {
    switch (other.state) {
      case NULL -> setNull();
      case EXACT -> setExact(other.scale).set(other.unscaled);
      case FLOAT -> setFloat(other.real);
      case BYTES -> copyBytes(other.borrowed(), (int) other.borrowed().length(), storage);
    }
  }

  /// Whether two values that are not literals were set alike.
  boolean isSame(Scalar other) {
    return state == other.state
        && switch (state) {
          case NULL -> true;
          case EXACT -> scale == other.scale && unscaled.compare(other.unscaled) == 0;
          case FLOAT -> Double.compare(real, other.real) == 0;
          case BYTES ->
              Span.compare(
                      borrowed(),
                      0,
                      (int) borrowed().length(),
                      other.borrowed(),
                      0,
                      (int) other.borrowed().length())
                  == 0;
        };
  }

  /// Takes the value of a row, borrowing any bytes.
  public Scalar load(Vector values, int row) {
    Type type = values.type();
    if (values.isNull(row)) {
      setNull();
    } else if (type.isFloat()) {
      setFloat(values.doubleAt(row));
    } else if (type.shape() == Shape.VIEWS) {
      setBytes(values.byteSpan(row), values.byteOffset(row), values.byteLength(row));
    } else {
      setExact(FixedPoint.scaleOf(type)).load(values, row).multiplyAdd(FixedPoint.stepOf(type), 0);
    }
    return this;
  }

  /// Exactly the bytes of a text, binary or UUID value, or of a list's floats, perhaps copied into
  /// `scratch`.
  public Span bytes(Scratch scratch) {
    if (literalBytes == null) {
      return borrowed();
    }
    Span copy = scratch.allocate(literalBytes.length);
    copy.copyFrom(0, literalBytes, 0, literalBytes.length);
    return copy;
  }

  /// The bytes of a value that is not a literal.
  Span borrowed() {
    return Objects.requireNonNull(borrowedBytes);
  }

  /// The double nearest to a number. Overwrites `temporary`.
  public double toDouble(MutableInteger temporary) {
    return state == State.FLOAT ? real : temporary.set(unscaled).consumeAsDouble(scale);
  }

  /// Sets `out` to the greatest stored integer that is not above this number, and says whether the
  /// two are equal. NaN and the infinities give integers beyond every type.
  public boolean floor(FixedPoint fixedPoint, MutableInteger out) {
    boolean exact;
    if (state == State.EXACT) {
      exact = out.set(unscaled).shiftDigits(fixedPoint.scale - scale);
    } else if (Double.isFinite(real)) {
      exact = out.setScaled(real, fixedPoint.scale);
    } else {
      exact = out.setScaled(real < 0 ? -0x1p300 : 0x1p300, 0);
    }
    if (fixedPoint.step != 1) {
      exact &= out.divide(fixedPoint.step) == 0;
    }
    if (!exact && (state == State.EXACT ? unscaled.signum() < 0 : real < 0)) {
      out.stepFromZero(true);
    }
    return exact;
  }
}
