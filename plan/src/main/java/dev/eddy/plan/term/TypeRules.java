package dev.eddy.plan.term;

import dev.eddy.data.DataType.Kind;
import dev.eddy.memory.text.TypeNames;
import dev.eddy.memory.type.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/// DuckDB's rules for result types and casts, extended to the types that it lacks.
///
/// Nullability plays no part here.
public final class TypeRules {
  private static final int SHORT_DIGITS = 18;
  private static final int LONG_DIGITS = 38;

  private TypeRules() {}

  public static boolean same(Type a, Type b) {
    return a.nullable().equals(b.nullable());
  }

  /// Whether it is a list of either kind. A map is not.
  public static boolean isList(Type type) {
    return type.kind() == Kind.LIST || type.kind() == Kind.FIXED_SIZE_LIST;
  }

  /// A list of `element` or nulls, which has a fixed size if `model` has.
  public static Type listLike(Type model, Type element) {
    return model.kind() == Kind.FIXED_SIZE_LIST
        ? Type.fixedSizeList(element.nullable(), model.listSize())
        : Type.list(element.nullable());
  }

  public static boolean isIntegerLiteral(Term term) {
    return term instanceof Term.Literal literal
        && literal.value() != null
        && isIntegral(literal.type());
  }

  private static boolean isIntegral(Type type) {
    return type.isInteger() || type.withNullability(false) == TypeNames.HUGE_INTEGER;
  }

  /// The type that `term` takes beside another: an integer literal adopts any integer type it fits.
  public static Type beside(Term term, Type other) {
    if (isIntegerLiteral(term)
        && other.isInteger()
        && term instanceof Term.Literal(Type _, LiteralValue.Exact(BigDecimal value))) {
      BigInteger integer = value.toBigInteger();
      int bits = 8 * other.width();
      if (other.isUnsigned()
          ? integer.signum() >= 0 && integer.bitLength() <= bits
          : integer.bitLength() < bits) {
        return other;
      }
    }
    return term.type();
  }

  /// The type that holds values of both, as in CASE and COALESCE; null if there is none.
  public static @Nullable Type common(Type a, Type b) {
    Family left = Family.of(a);
    Family right = Family.of(b);
    if (same(a, b) || right == Family.NULL || (left == Family.NUMBER && right == Family.BOOL)) {
      return a;
    }
    if (left == Family.NULL || (left == Family.BOOL && right == Family.NUMBER)) {
      return b;
    }
    if (left != right) {
      return null;
    }
    return switch (left) {
      case NUMBER -> commonNumber(a, b);
      case TIME -> Type.time(finer(a, b));
      case INSTANT -> commonInstant(a, b);
      case NESTED -> null;
      default -> a;
    };
  }

  private static Type commonInstant(Type a, Type b) {
    if (a.kind() == Kind.DATE || b.kind() == Kind.DATE) {
      return a.kind() == b.kind() ? Type.DATE : a.kind() == Kind.DATE ? b : a;
    }
    return Type.timestamp(finer(a, b), a.zone() != null ? a.zone() : b.zone());
  }

  private static TimeUnit finer(Type a, Type b) {
    return a.unit().compareTo(b.unit()) <= 0 ? a.unit() : b.unit();
  }

  public static Type commonNumber(Type a, Type b) {
    if (a.isFloat() || b.isFloat()) {
      return a.kind() == Kind.F64 || b.kind() == Kind.F64 ? Type.F64 : Type.F32;
    }
    if (a.isInteger() && b.isInteger()) {
      if (holds(a, b) || holds(b, a)) {
        return holds(a, b) ? a : b;
      }
      int width = Math.max(a.width(), b.width());
      return width == 8 ? TypeNames.HUGE_INTEGER : Type.integer(2 * width, true);
    }
    if (isIntegral(a) && isIntegral(b)) {
      return TypeNames.HUGE_INTEGER;
    }
    int whole = Math.max(wholeDigits(a), wholeDigits(b));
    int scale = Math.max(scale(a), scale(b));
    int limit = digitLimit(a, b);
    if (whole + scale > limit && !isIntegral(a) && !isIntegral(b)) {
      scale = limit - whole;
    }
    return Type.decimal(Math.min(whole + scale, limit), scale);
  }

  /// The type of arithmetic on two numbers; null if the result needs too large a scale.
  public static @Nullable Type arithmetic(Operator operator, Type a, Type b) {
    if (a.isFloat() || b.isFloat()) {
      return commonNumber(a, b);
    }
    boolean integers = isIntegral(a) && isIntegral(b);
    if (operator == Operator.DIVIDE || (operator == Operator.QUOTIENT && !integers)) {
      return Type.F64;
    }
    if (integers) {
      Type common = commonNumber(a, b);
      return !common.isInteger() || holds(a, b) || holds(b, a) ? common : Type.I64;
    }
    int limit = digitLimit(a, b);
    if (operator == Operator.MULTIPLY) {
      int scale = scale(a) + scale(b);
      // A product of short decimals stays short, and is checked for overflow.
      boolean staysShort = Math.max(digits(a), digits(b)) <= SHORT_DIGITS && scale < SHORT_DIGITS;
      int digits = Math.min(digits(a) + digits(b), staysShort ? SHORT_DIGITS : limit);
      return scale > limit || scale < Byte.MIN_VALUE ? null : Type.decimal(digits, scale);
    }
    int scale = Math.max(scale(a), scale(b));
    int digits = Math.max(wholeDigits(a), wholeDigits(b)) + scale;
    if (operator == Operator.REMAINDER) {
      return digits > limit ? Type.F64 : Type.decimal(digits, scale);
    }
    return Type.decimal(Math.min(digits + 1, limit), scale);
  }

  /// Whether there is a cast between two types.
  public static boolean converts(Type from, Type to) {
    Family source = Family.of(from);
    Family target = Family.of(to);
    if (source == Family.NULL
        || same(from, to)
        || (from.kind() == Kind.VARIANT && target == Family.TEXT)) {
      return true;
    }
    if (isList(from) && isList(to)) {
      return converts(from.element(), to.element());
    }
    if (source == Family.NESTED || target == Family.NESTED || target == Family.NULL) {
      return false;
    }
    return source == target
        || source == Family.TEXT
        || target == Family.TEXT
        || switch (source) {
          case BOOL -> target == Family.NUMBER;
          case NUMBER -> target == Family.BOOL;
          case UUID -> target == Family.BINARY;
          case BINARY -> target == Family.UUID;
          default -> from.kind() == Kind.TIMESTAMP && target == Family.TIME;
        };
  }

  /// Whether a cast that exists is sure to succeed.
  static boolean alwaysConverts(Type from, Type to) {
    if (to.kind() == Kind.UTF8 || from.kind() == Kind.NULL || from.kind() == Kind.UUID) {
      return true;
    }
    if (isList(from)) {
      return (to.kind() == Kind.LIST
              || (from.kind() == to.kind() && from.listSize() == to.listSize()))
          && (same(from.element(), to.element()) || alwaysConverts(from.element(), to.element()));
    }
    if (from.kind() == Kind.BOOL) {
      return to.kind() != Kind.DECIMAL || wholeDigits(to) > 0;
    }
    if (Family.of(from) != Family.NUMBER) {
      return false;
    }
    if (to.kind() == Kind.BOOL || to.kind() == Kind.F64) {
      return true;
    }
    if (from.isFloat() || to.isFloat()) {
      return to.kind() == Kind.F32
          && (from.isFloat() ? from.width() <= 4 : wholeDigits(from) <= LONG_DIGITS);
    }
    return to.isInteger()
        ? from.isInteger() && holds(to, from)
        : scale(to) >= scale(from) && wholeDigits(to) >= wholeDigits(from);
  }

  /// Whether one integer type holds every value of another.
  private static boolean holds(Type outer, Type inner) {
    return outer.isUnsigned() == inner.isUnsigned()
        ? outer.width() >= inner.width()
        : inner.isUnsigned() && outer.width() > inner.width();
  }

  /// Results stay within DuckDB's 38 digits unless an operand is already beyond them.
  static int digitLimit(Type a, Type b) {
    return Math.max(digits(a), digits(b)) > LONG_DIGITS ? Type.MAX_PRECISION : LONG_DIGITS;
  }

  private static int digits(Type type) {
    return switch (type.kind()) {
      case I8, U8 -> 3;
      case I16, U16 -> 5;
      case I32, U32 -> 10;
      case I64 -> 19;
      case U64 -> 20;
      default -> type.precision();
    };
  }

  private static int scale(Type type) {
    return type.isInteger() ? 0 : type.scale();
  }

  private static int wholeDigits(Type type) {
    return digits(type) - scale(type);
  }
}
