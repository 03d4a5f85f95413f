package dev.eddy.memory.number;

import dev.eddy.data.DataType.Kind;
import dev.eddy.memory.time.CivilDate;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;
import java.math.BigInteger;
import java.util.concurrent.TimeUnit;

/// How the stored integers of an exact type stand for numbers, and which of them are allowed.
///
/// A stored `n` means `n * step / 10^scale`. Dates, times and timestamps all count seconds, so
/// values in different units compare like decimals of different scales. Immutable.
public final class FixedPoint {
  public static final int DAY = (int) CivilDate.DAY_SECONDS;

  public final int scale;
  public final int step;

  /// The allowed values that a long can hold.
  public final long minLong;

  public final long maxLong;
  private final MutableInteger min;
  private final MutableInteger max;

  public FixedPoint(Type type) {
    scale = scaleOf(type);
    step = stepOf(type);
    BigInteger greatest =
        switch (type.kind()) {
          case BOOL -> BigInteger.ONE;
          case DECIMAL -> BigInteger.TEN.pow(type.precision()).subtract(BigInteger.ONE);
          case TIME -> BigInteger.valueOf(DAY * Powers.asLong(scale));
          default ->
              BigInteger.ONE
                  .shiftLeft(8 * type.width() - (type.isUnsigned() ? 0 : 1))
                  .subtract(BigInteger.ONE);
        };
    BigInteger least =
        switch (type.kind()) {
          case BOOL, TIME, U8, U16, U32, U64 -> BigInteger.ZERO;
          case DECIMAL -> greatest.negate();
          default -> greatest.not();
        };
    min = new MutableInteger(least);
    max = new MutableInteger(greatest);
    minLong = least.bitLength() < 64 ? least.longValue() : Long.MIN_VALUE;
    maxLong = greatest.bitLength() < 64 ? greatest.longValue() : Long.MAX_VALUE;
  }

  /// Whether a type's values are integers, at some scale.
  public static boolean isExact(Type type) {
    return type.shape() == Shape.BITS || (type.shape() == Shape.FIXED && !type.isFloat());
  }

  public static int scaleOf(Type type) {
    return type.kind() == Kind.DECIMAL
        ? type.scale()
        : type.isTemporal() ? scaleOf(type.unit()) : 0;
  }

  public static int scaleOf(TimeUnit unit) {
    return switch (unit) {
      case NANOSECONDS -> 9;
      case MICROSECONDS -> 6;
      case MILLISECONDS -> 3;
      default -> 0;
    };
  }

  public static int stepOf(Type type) {
    return type.isTemporal() && type.unit() == TimeUnit.DAYS ? DAY : 1;
  }

  public boolean contains(MutableInteger value) {
    return value.compare(min) >= 0 && value.compare(max) <= 0;
  }

  /// Stores `value` as a row of `target` if it is allowed, and says whether it was.
  public boolean store(MutableInteger value, Vector target, int row) {
    if (!contains(value)) {
      return false;
    }
    if (target.type().shape() == Shape.BITS) {
      target.bits().put(row, value.signum() != 0);
    } else {
      value.store(target.data(), target.type().width(), row);
    }
    return true;
  }
}
