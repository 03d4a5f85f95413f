package dev.eddy.testkit.model;

import dev.eddy.data.DataType.Kind;
import dev.eddy.memory.type.Type;
import dev.eddy.testkit.arrays.Values;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/// Literals and parameters to compare a term with: mostly its own values, or their neighbours.
final class Constants {
  private static final BigDecimal HALF = new BigDecimal("0.5");

  private final Random random;
  private final int rowCount;

  Constants(Random random, int rowCount) {
    this.random = random;
    this.rowCount = rowCount;
  }

  Term beside(Term term) {
    return constant(term.type(), () -> near(term));
  }

  /// A literal or a parameter, which now and then is null.
  Term constant(Type type, Supplier<Object> source) {
    Supplier<Object> orNull = () -> random.nextInt(40) == 0 ? null : source.get();
    Object value = orNull.get();
    String literal = random.nextInt(3) == 0 ? null : literal(type, value);
    return literal == null
        ? new Parameter(type, orNull).term()
        : Term.of(literal, type, _ -> value);
  }

  /// A value of the term's type that is not null.
  Object sample(Term term) {
    for (int tries = 0; tries < 8 && rowCount > 0; tries++) {
      Object value = term.at(random.nextInt(rowCount));
      if (value != null) {
        return value;
      }
    }
    return Plain.of(term.type(), Values.source(term.type(), random).get());
  }

  /// A key to look up, which the column may well lack.
  Object key(Term column) {
    Type type = column.type();
    return random.nextInt(4) == 0
        ? Plain.of(type, Values.source(type, random).get())
        : sample(column);
  }

  Object near(Term term) {
    Type type = term.type();
    Object value = sample(term);
    Object near = random.nextInt(3) == 0 ? neighbour(type, value) : value;
    if (type.kind() == Kind.TIME) {
      BigDecimal last = BigDecimal.valueOf(type.unit().convert(1, TimeUnit.DAYS) - 1);
      return ((BigDecimal) near).max(BigDecimal.ZERO).min(last);
    }
    return near;
  }

  private Object neighbour(Type type, Object value) {
    int sign = random.nextBoolean() ? 1 : -1;
    return switch (value) {
      case Double number when random.nextInt(4) == 0 -> -number;
      case Double number -> Values.floatValue(type, Values.floatBits(type, number) + sign);
      case BigDecimal number -> {
        BigDecimal step = number.ulp().multiply(BigDecimal.valueOf(sign));
        if (!type.isTemporal()) {
          List<BigDecimal> sizes = List.of(BigDecimal.ONE, HALF, BigDecimal.TWO.pow(64));
          yield number.add(step.multiply(Values.pick(sizes, random)));
        }
        BigDecimal between = number.add(step.multiply(HALF));
        BigDecimal next = number.add(step);
        yield random.nextBoolean() && isLong(nanos(type, between))
            ? between
            : isLong(next) ? next : number;
      }
      case String text when type.kind() == Kind.UTF8 ->
          sign > 0 ? text + Values.text(random) : Values.utf8(prefix(Plain.text(text)));
      case String bytes when !bytes.isEmpty() ->
          bytes.substring(0, bytes.length() - 1)
              + (char) ((bytes.charAt(bytes.length() - 1) + sign) & 0xFF);
      default -> value;
    };
  }

  String prefix(String text) {
    int length = random.nextInt(text.codePointCount(0, text.length()) + 1);
    return text.substring(0, text.offsetByCodePoints(0, length));
  }

  static boolean isLong(BigDecimal number) {
    return number.stripTrailingZeros().scale() <= 0 && number.toBigInteger().bitLength() < 64;
  }

  static BigDecimal nanos(Type type, BigDecimal count) {
    return count.multiply(BigDecimal.valueOf(type.unit().toNanos(1)));
  }

  /// Null if the value has no literal.
  static String literal(Type type, Object value) {
    return switch (value) {
      case null -> "NULL";
      case Boolean flag -> flag.toString();
      case Double number when !Double.isFinite(number) -> "'" + number + "'";
      case Double number -> "(" + number + (number.toString().contains("E") ? ")" : "e0)");
      case BigDecimal count when type.isTemporal() -> temporal(type, nanos(type, count));
      case BigDecimal number -> "(" + number.toPlainString() + ")";
      case String text when type.kind() == Kind.UTF8 ->
          "'" + Plain.text(text).replace("'", "''") + "'";
      case String uuid when type.kind() == Kind.UUID -> {
        ByteBuffer bytes = ByteBuffer.wrap(Plain.bytes(uuid));
        yield "UUID '" + new UUID(bytes.getLong(), bytes.getLong()) + "'";
      }
      default -> "X'" + HexFormat.of().formatHex(Plain.bytes(value)) + "'";
    };
  }

  private static String temporal(Type type, BigDecimal nanos) {
    if (!isLong(nanos)) {
      return null;
    }
    LocalDateTime time = LocalDate.EPOCH.atStartOfDay().plusNanos(nanos.longValue());
    if (type.kind() == Kind.TIME) {
      return "TIME '" + time.format(DateTimeFormatter.ISO_LOCAL_TIME) + "'";
    }
    return time.toLocalTime().equals(LocalTime.MIDNIGHT)
        ? "DATE '" + time.toLocalDate() + "'"
        : "TIMESTAMP '" + time.format(DateTimeFormatter.ISO_LOCAL_DATE_TIME) + "'";
  }
}
