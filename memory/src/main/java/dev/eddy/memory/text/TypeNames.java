package dev.eddy.memory.text;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.eddy.data.DataType.Kind;
import dev.eddy.error.BadQueryException;
import dev.eddy.memory.type.Type;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/// The names that a CAST accepts: Eddy's own, and DuckDB's.
public final class TypeNames {
  /// Stands in for DuckDB's HUGEINT. This very object, unlike an equal decimal, counts as an
  /// integer.
  public static final Type HUGE_INTEGER = Type.decimal(38, 0);

  private TypeNames() {}

  /// A type's name, whatever its nullability.
  public static String of(Type type) {
    if (type.kind() == Kind.TIMESTAMP && type.zone() != null) {
      String plain = Type.timestamp(type.unit(), null).toString();
      String zone = String.valueOf(type.zone());
      return plain.replace(")", "," + (Identifiers.isBareName(zone) ? zone : Sql.text(zone)) + ")");
    }
    return type.withNullability(false).toString();
  }

  /// As [#of], but a list is written as a CAST takes it: `f32[]` or `f32[3]`.
  public static String inCast(Type type) {
    return switch (type.kind()) {
      case LIST -> inCast(type.element()) + "[]";
      case FIXED_SIZE_LIST -> inCast(type.element()) + "[" + type.listSize() + "]";
      default -> of(type);
    };
  }

  /// @param name in upper case, with one space between words
  public static Type require(String name, List<String> arguments) {
    String written =
        name.toLowerCase(Locale.ROOT)
            + (arguments.isEmpty() ? "" : "(" + String.join(",", arguments) + ")");
    Type type;
    try {
      type = find(name, arguments);
    } catch (NumberFormatException e) {
      type = null;
    } catch (IllegalArgumentException e) {
      throw new BadQueryException(written + " is not a type: " + e.getMessage(), e);
    }
    if (type == null) {
      throw new BadQueryException(
          "unknown type "
              + written
              + ". Use bool, i8 to i64, u8 to u64, f16 to f64, decimal(p,s), utf8, binary, date, time, timestamp or uuid");
    }
    return type;
  }

  /// @param name in upper case, with one space between words
  public static @Nullable Type find(String name, List<String> arguments) {
    int count = arguments.size();
    return switch (name) {
      case "DECIMAL", "NUMERIC" ->
          count > 2
              ? null
              : count == 0
                  ? Type.decimal(18, 3)
                  : Type.decimal(
                      Integer.parseInt(arguments.getFirst()),
                      count == 2 ? Integer.parseInt(arguments.getLast()) : 0);
      // As in DuckDB, a length is accepted and has no effect.
      case "UTF8", "VARCHAR", "TEXT", "STRING", "CHAR", "CHARACTER VARYING" ->
          count > 1 ? null : Type.UTF8;
      case "DATE" -> count > 1 ? null : count == 0 ? Type.DATE : Type.date(unit(arguments));
      case "TIME", "TIME WITHOUT TIME ZONE" -> count > 1 ? null : Type.time(unit(arguments));
      case "TIMESTAMP", "DATETIME", "TIMESTAMP WITHOUT TIME ZONE" ->
          count > 2
              ? null
              : Type.timestamp(unit(arguments), count == 2 ? arguments.getLast() : null);
      case "TIMESTAMPTZ", "TIMESTAMP WITH TIME ZONE" ->
          count > 1 ? null : Type.timestamp(unit(arguments), "UTC");
      default -> count > 0 ? null : plain(name);
    };
  }

  private static @Nullable Type plain(String name) {
    return switch (name) {
      case "BOOL", "BOOLEAN" -> Type.BOOL;
      case "I8", "TINYINT", "INT1" -> Type.I8;
      case "I16", "SMALLINT", "INT2", "INT16" -> Type.I16;
      case "I32", "INTEGER", "INT", "INT4", "INT32" -> Type.I32;
      case "I64", "BIGINT", "LONG", "INT8", "INT64" -> Type.I64;
      case "U8", "UTINYINT", "UINT8" -> Type.U8;
      case "U16", "USMALLINT", "UINT16" -> Type.U16;
      case "U32", "UINTEGER", "UINT32" -> Type.U32;
      case "U64", "UBIGINT", "UINT64" -> Type.U64;
      case "HUGEINT" -> HUGE_INTEGER;
      case "F16" -> Type.F16;
      case "F32", "FLOAT", "REAL", "FLOAT4" -> Type.F32;
      case "F64", "DOUBLE", "DOUBLE PRECISION", "FLOAT8" -> Type.F64;
      case "BINARY", "BLOB", "BYTEA", "VARBINARY" -> Type.BINARY;
      case "UUID" -> Type.UUID;
      case "TIME_NS" -> Type.time(NANOSECONDS);
      case "TIMESTAMP_S" -> Type.timestamp(SECONDS, null);
      case "TIMESTAMP_MS" -> Type.timestamp(MILLISECONDS, null);
      case "TIMESTAMP_US" -> Type.timestamp(MICROSECONDS, null);
      case "TIMESTAMP_NS" -> Type.timestamp(NANOSECONDS, null);
      default -> null;
    };
  }

  private static TimeUnit unit(List<String> arguments) {
    return switch (arguments.isEmpty() ? "us" : arguments.getFirst().toLowerCase(Locale.ROOT)) {
      case "s", "0" -> SECONDS;
      case "ms", "1", "2", "3" -> MILLISECONDS;
      case "us", "4", "5", "6" -> MICROSECONDS;
      case "ns", "7", "8", "9" -> NANOSECONDS;
      default -> throw new IllegalArgumentException("the units are s, ms, us and ns");
    };
  }
}
