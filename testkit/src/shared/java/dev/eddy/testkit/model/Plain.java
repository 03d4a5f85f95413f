package dev.eddy.testkit.model;

import dev.eddy.data.Column;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import dev.eddy.testkit.arrays.Values;
import dev.eddy.testkit.tables.Results;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/// The values that the plain evaluator computes with.
///
/// A value is null; a Boolean; a Double; a BigDecimal for an integer, a decimal or a count of a
/// temporal unit; a String with one character for each byte; a variant; or a List.
public final class Plain {
  private Plain() {}

  /// Converts one of the objects of [Values].
  static Object of(Type type, Object stored) {
    return switch (stored) {
      case null -> null;
      case Long bits when type.isFloat() -> Values.floatValue(type, bits);
      case Long bits when bits < 0 && type.isUnsigned() ->
          new BigDecimal(Long.toUnsignedString(bits));
      case Long number -> BigDecimal.valueOf(number);
      case BigInteger unscaled -> new BigDecimal(unscaled, type.scale());
      case List<?> parts -> {
        List<Object> plain = new ArrayList<>(parts.size());
        for (Object part : parts) {
          boolean struct = type.shape() == Shape.STRUCT;
          plain.add(of(struct ? type.fields().type(plain.size()) : type.element(), part));
        }
        yield plain;
      }
      default -> stored;
    };
  }

  public static Object read(Column column, int row) {
    return of(Type.of(column.type()), Results.value(column, row));
  }

  /// SQL's order, of values that are not null.
  static int compare(Object a, Object b) {
    return switch (a) {
      case BigDecimal number -> number.compareTo((BigDecimal) b);
      case Double number -> Double.compare(number + 0.0, (Double) b + 0.0);
      case Boolean flag -> flag.compareTo((Boolean) b);
      default -> ((String) a).compareTo((String) b);
    };
  }

  /// One value for all those that SQL holds equal, within a column.
  static Object canonical(Object value) {
    return value instanceof Double number ? (Object) (number + 0.0) : value;
  }

  static String text(Object bytes) {
    return new String(bytes(bytes), StandardCharsets.UTF_8);
  }

  static byte[] bytes(Object bytes) {
    return ((String) bytes).getBytes(StandardCharsets.ISO_8859_1);
  }
}
