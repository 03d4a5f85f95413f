package dev.eddy.exec.object;

import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Collection;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// What writing and binding both need to know of Java's values.
final class JavaValues {
  private JavaValues() {}

  /// The plain value that an `Optional`, an enum or a character stands for; any other as it is.
  static @Nullable Object unwrap(@Nullable Object value) {
    return switch (value) {
      case Optional<?> optional -> unwrap(optional.orElse(null));
      case Enum<?> constant -> constant.name();
      case Character character -> character.toString();
      case null, default -> value;
    };
  }

  static boolean isWhole(Object value) {
    return value instanceof Long
        || value instanceof Integer
        || value instanceof Short
        || value instanceof Byte;
  }

  /// A number as it is written, so that 0.1 is a tenth. Null for anything else, and for NaN and the
  /// infinities.
  static @Nullable BigDecimal decimalOf(Object value) {
    return switch (value) {
      case BigDecimal decimal -> decimal;
      case BigInteger integer -> new BigDecimal(integer);
      case Number whole when isWhole(whole) -> BigDecimal.valueOf(whole.longValue());
      case Number real when isFloat(real) && Double.isFinite(real.doubleValue()) ->
          new BigDecimal(real.toString());
      default -> null;
    };
  }

  static boolean isFloat(Object value) {
    return value instanceof Double || value instanceof Float;
  }

  /// The elements of a collection or an array, or null for anything else.
  static @Nullable Object @Nullable [] elementsOf(Object value) {
    if (value instanceof Collection<?> collection) {
      return collection.toArray();
    }
    if (!value.getClass().isArray()) {
      return null;
    }
    @Nullable Object[] elements = new Object[Array.getLength(value)];
    Arrays.setAll(elements, i -> Array.get(value, i));
    return elements;
  }
}
