package dev.eddy.io.write.stage;

import dev.eddy.data.DataType.Kind;
import dev.eddy.encodings.predicate.Keys;
import dev.eddy.memory.Mask;
import dev.eddy.memory.type.Type;
import java.math.BigInteger;
import java.util.concurrent.TimeUnit;

/// The values that an integer-backed or decimal type admits. Immutable.
final class ValueRange {
  static final int DECIMAL_WORDS = 4;

  private final long min;
  private final long max;

  /// Ten to the power of a wide decimal's precision, and its negation, as little-endian words.
  private final long[] above = new long[DECIMAL_WORDS];

  private final long[] below = new long[DECIMAL_WORDS];

  ValueRange(Type type) {
    if (type.kind() == Kind.DECIMAL) {
      BigInteger limit = BigInteger.TEN.pow(type.precision());
      split(limit, above);
      split(limit.negate(), below);
      max = type.width() == 8 ? above[0] - 1 : Long.MAX_VALUE;
      min = type.width() == 8 ? -max : Long.MIN_VALUE;
    } else if (type.kind() == Kind.TIME) {
      // SQL's 24:00:00 is a time too.
      min = 0;
      max = type.unit().convert(1, TimeUnit.DAYS);
    } else if (type.isIntegerBacked() && type.width() < 8) {
      min = Keys.min(type);
      max = min + Mask.lowBits(Keys.bits(type));
    } else {
      min = Long.MIN_VALUE;
      max = Long.MAX_VALUE;
    }
  }

  static void split(BigInteger value, long[] words) {
    for (int i = 0; i < DECIMAL_WORDS; i++) {
      words[i] = value.shiftRight(64 * i).longValue();
    }
  }

  /// Whether a value of the type's width can lie outside the range.
  static boolean isNarrowerThanStorage(Type type) {
    return type.kind() == Kind.DECIMAL || type.kind() == Kind.TIME;
  }

  boolean contains(long value) {
    return value >= min && value <= max;
  }

  boolean containsAll(long[] values, int count) {
    for (int i = 0; i < count; i++) {
      if (!contains(values[i])) {
        return false;
      }
    }
    return true;
  }

  /// For a decimal's unscaled value.
  boolean contains(long[] words) {
    return compare(words, above) < 0 && compare(words, below) > 0;
  }

  private static int compare(long[] a, long[] b) {
    int order = Long.compare(a[DECIMAL_WORDS - 1], b[DECIMAL_WORDS - 1]);
    for (int i = DECIMAL_WORDS - 2; i >= 0 && order == 0; i--) {
      order = Long.compareUnsigned(a[i], b[i]);
    }
    return order;
  }
}
