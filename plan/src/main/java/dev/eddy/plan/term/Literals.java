package dev.eddy.plan.term;

import dev.eddy.data.DataType.Kind;
import dev.eddy.error.BadQueryException;
import dev.eddy.memory.text.Sql;
import dev.eddy.memory.text.TypeNames;
import dev.eddy.memory.text.ValueText;
import dev.eddy.memory.time.CivilDate;
import dev.eddy.memory.time.TemporalParser;
import dev.eddy.memory.type.Type;
import dev.eddy.plan.term.LiteralValue.Exact;
import dev.eddy.plan.term.LiteralValue.Real;
import dev.eddy.plan.term.Term.Literal;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/// Makes literals, with the types that DuckDB gives them.
public final class Literals {
  /// The most digits that a number may have, and the largest size of its exponent.
  public static final int MAX_DIGITS = 10_000;

  public static final Literal NULL = new Literal(Type.NULL, null);

  private Literals() {}

  public static Literal of(boolean value) {
    return new Literal(Type.BOOL, value ? LiteralValue.Bool.TRUE : LiteralValue.Bool.FALSE);
  }

  /// An i64, however small.
  public static Literal of(long value) {
    return new Literal(Type.I64, new Exact(BigDecimal.valueOf(value)));
  }

  /// Beside a decimal, a double means the digits that it prints as: 0.1, not 0.1000000000000000055.
  public static Literal of(double value) {
    if (!Double.isFinite(value) || value == 0) {
      return new Literal(Type.F64, new Real(value));
    }
    return new Literal(
        Type.F64,
        new Exact(value == Math.rint(value) ? new BigDecimal(value) : BigDecimal.valueOf(value)));
  }

  public static Literal of(String value) {
    if (!StandardCharsets.UTF_8.newEncoder().canEncode(value)) {
      throw new BadQueryException(
          "the text holds half of a surrogate pair, which UTF-8 cannot encode");
    }
    return new Literal(Type.UTF8, new LiteralValue.Text(value));
  }

  public static Literal of(byte[] value) {
    return new Literal(
        Type.BINARY, new LiteralValue.Binary(HexFormat.of().withUpperCase().formatHex(value)));
  }

  public static Literal of(UUID value) {
    return new Literal(Type.UUID, new LiteralValue.Uuid(Objects.requireNonNull(value)));
  }

  public static Literal hex(String digits) {
    if (digits.length() % 2 != 0 || !digits.chars().allMatch(HexFormat::isHexDigit)) {
      throw new BadQueryException(
          "a binary literal needs two hexadecimal digits for each byte, as in X'0AFF'");
    }
    return of(HexFormat.of().parseHex(digits));
  }

  public static Literal integer(BigDecimal value) {
    int bits = value.toBigInteger().bitLength();
    if (bits < 64) {
      return new Literal(bits < 32 ? Type.I32 : Type.I64, new Exact(value));
    }
    return value.precision() <= TypeNames.HUGE_INTEGER.precision()
        ? new Literal(TypeNames.HUGE_INTEGER, new Exact(value))
        : decimal(value);
  }

  public static Literal decimal(BigDecimal value) {
    BigDecimal plain =
        checked(value).setScale(Math.max(value.scale(), 0), RoundingMode.UNNECESSARY);
    return decimal(plain, Math.max(plain.precision(), plain.scale() + 1));
  }

  private static Literal decimal(BigDecimal value, int writtenDigits) {
    int needed = Math.max(value.precision(), value.scale());
    int digits = Math.max(needed, Math.min(writtenDigits, Type.MAX_PRECISION));
    return new Literal(
        digits <= Type.MAX_PRECISION ? Type.decimal(digits, value.scale()) : Type.F64,
        new Exact(value));
  }

  /// Reads digits with any sign, point and exponent. The value is exact even if the type is f64.
  public static Literal number(String text) {
    if (text.length() > MAX_DIGITS) {
      throw tooLong();
    }
    BigDecimal value;
    try {
      value = checked(new BigDecimal(text));
    } catch (NumberFormatException e) {
      throw tooLong();
    }
    if (text.contains("e") || text.contains("E")) {
      return new Literal(Type.F64, new Exact(value));
    }
    return text.contains(".")
        ? decimal(value, (int) text.chars().filter(Character::isDigit).count())
        : integer(value);
  }

  /// Returns `value`, or throws if it is beyond [#MAX_DIGITS].
  public static BigDecimal checked(BigDecimal value) {
    if (Math.abs((long) value.scale()) > MAX_DIGITS || value.precision() > MAX_DIGITS) {
      throw tooLong();
    }
    return value;
  }

  private static BadQueryException tooLong() {
    return new BadQueryException(
        "a number may have at most "
            + MAX_DIGITS
            + " digits, and an exponent of at most that size");
  }

  public static Literal negated(Literal number) {
    if (number.value() instanceof Real real) {
      return new Literal(number.type(), new Real(-real.number()));
    }
    BigDecimal value = ((Exact) Objects.requireNonNull(number.value())).number();
    if (value.signum() == 0 && number.type().isFloat()) {
      return new Literal(number.type(), new Real(-0.0));
    }
    return TypeRules.isIntegerLiteral(number)
        ? integer(value.negate())
        : new Literal(number.type(), new Exact(value.negate()));
  }

  public static Literal date(long epochDay) {
    return new Literal(Type.DATE, seconds(epochDay * CivilDate.DAY_SECONDS, 0));
  }

  public static Literal time(long seconds, int nanos) {
    return new Literal(Type.time(unitFor(nanos)), seconds(seconds, nanos));
  }

  public static Literal timestamp(long seconds, int nanos, @Nullable String zone) {
    return new Literal(Type.timestamp(unitFor(nanos), zone), seconds(seconds, nanos));
  }

  private static TimeUnit unitFor(int nanos) {
    return nanos % 1000 == 0 ? TimeUnit.MICROSECONDS : TimeUnit.NANOSECONDS;
  }

  private static Exact seconds(long seconds, int nanos) {
    return new Exact(
        BigDecimal.valueOf(seconds).add(BigDecimal.valueOf(nanos, 9).stripTrailingZeros()));
  }

  /// Reads text as a number, a bool, a UUID or a time, of the same family as `type`, losing no
  /// digits.
  public static Literal read(String text, Type type) {
    Literal literal =
        switch (Family.of(type)) {
          case NUMBER -> readNumber(text.strip(), type);
          case BOOL -> ValueText.bool(text) < 0 ? null : of(ValueText.bool(text) == 1);
          case UUID ->
              ValueText.isUuid(text)
                  ? of(new UUID(ValueText.uuidHalf(text, 0), ValueText.uuidHalf(text, 1)))
                  : null;
          case INSTANT, TIME -> readTemporal(text, type);
          default -> null;
        };
    if (literal == null) {
      String example =
          switch (type.kind()) {
            case DATE -> ", such as '2024-01-31'";
            case TIME -> ", such as '13:45:00.5'";
            case TIMESTAMP -> ", such as '2024-01-31 13:45:00.5'";
            default -> "";
          };
      throw new BadQueryException(
          Sql.brief(Sql.text(text)) + " is not a valid " + TypeNames.of(type) + example);
    }
    return literal;
  }

  private static @Nullable Literal readNumber(String text, Type type) {
    if (text.matches("[+-]?(\\d++\\.?\\d*+|\\.\\d++)([eE][+-]?\\d++)?")) {
      return number(text);
    }
    double special = ValueText.nonFinite(text);
    return type.isFloat() && !Double.isFinite(special) ? of(special) : null;
  }

  private static @Nullable Literal readTemporal(String text, Type type) {
    TemporalParser reader = new TemporalParser();
    if (!reader.read(text, type)) {
      return null;
    }
    if (type.kind() == Kind.DATE) {
      return date(reader.seconds() / CivilDate.DAY_SECONDS);
    }
    return type.kind() == Kind.TIME
        ? time(reader.seconds(), reader.nanos())
        : timestamp(reader.seconds(), reader.nanos(), type.zone());
  }

  /// Reads text such as `1 day 12 hours`.
  public static Interval interval(String text) {
    return Interval.parse(text);
  }
}
