package dev.eddy.jdbc;

import dev.eddy.data.DataType;
import java.math.BigDecimal;
import java.sql.Array;
import java.sql.Struct;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeUnit;

/// A type as JDBC describes it.
///
/// @param code one of [Types]
/// @param name as a `CAST` takes it, where one does
/// @param precision the most digits of a number, or characters of anything else
record SqlType(int code, String name, Class<?> javaClass, int precision, int scale) {
  private static final int UNBOUNDED = Integer.MAX_VALUE;

  /// An unsigned integer is described as the next wider signed one, which holds all its values.
  static SqlType of(DataType type) {
    return switch (type.kind()) {
      case NULL -> new SqlType(Types.NULL, "NULL", Object.class, 0, 0);
      case BOOL -> new SqlType(Types.BOOLEAN, "BOOLEAN", Boolean.class, 1, 0);
      case I8 -> new SqlType(Types.TINYINT, "TINYINT", Integer.class, 3, 0);
      case I16 -> new SqlType(Types.SMALLINT, "SMALLINT", Integer.class, 5, 0);
      case I32 -> new SqlType(Types.INTEGER, "INTEGER", Integer.class, 10, 0);
      case I64 -> new SqlType(Types.BIGINT, "BIGINT", Long.class, 19, 0);
      case U8 -> new SqlType(Types.SMALLINT, "UTINYINT", Integer.class, 3, 0);
      case U16 -> new SqlType(Types.INTEGER, "USMALLINT", Integer.class, 5, 0);
      case U32 -> new SqlType(Types.BIGINT, "UINTEGER", Long.class, 10, 0);
      case U64 -> new SqlType(Types.DECIMAL, "UBIGINT", BigDecimal.class, 20, 0);
      case F16, F32 -> new SqlType(Types.REAL, "FLOAT", Float.class, 9, 0);
      case F64 -> new SqlType(Types.DOUBLE, "DOUBLE", Double.class, 17, 0);
      case DECIMAL ->
          new SqlType(Types.DECIMAL, "DECIMAL", BigDecimal.class, type.precision(), type.scale());
      case UTF8 -> new SqlType(Types.VARCHAR, "VARCHAR", String.class, UNBOUNDED, 0);
      case VARIANT -> new SqlType(Types.VARCHAR, "VARIANT", String.class, UNBOUNDED, 0);
      case BINARY -> new SqlType(Types.VARBINARY, "BLOB", byte[].class, UNBOUNDED, 0);
      case UUID -> new SqlType(Types.OTHER, "UUID", UUID.class, 36, 0);
      case DATE -> new SqlType(Types.DATE, "DATE", LocalDate.class, 10, 0);
      case TIME -> clock(Types.TIME, "TIME", LocalTime.class, 8, type);
      case TIMESTAMP ->
          type.zone() == null
              ? clock(Types.TIMESTAMP, "TIMESTAMP", LocalDateTime.class, 19, type)
              : clock(Types.TIMESTAMP_WITH_TIMEZONE, "TIMESTAMPTZ", OffsetDateTime.class, 25, type);
      case LIST, FIXED_SIZE_LIST ->
          new SqlType(Types.ARRAY, of(type.element()).name + "[]", Array.class, UNBOUNDED, 0);
      case STRUCT -> new SqlType(Types.STRUCT, "STRUCT", Struct.class, UNBOUNDED, 0);
      case MAP -> new SqlType(Types.OTHER, "MAP", Map.class, UNBOUNDED, 0);
      case UNSUPPORTED -> new SqlType(Types.OTHER, "UNSUPPORTED", Object.class, 0, 0);
    };
  }

  private static SqlType clock(
      int code, String name, Class<?> javaClass, int width, DataType type) {
    int digits = (int) Math.round(Math.log10((double) type.unit().convert(1, TimeUnit.SECONDS)));
    return new SqlType(code, name, javaClass, width + (digits == 0 ? 0 : 1 + digits), digits);
  }

  boolean isNumber() {
    return Number.class.isAssignableFrom(javaClass);
  }

  boolean isSigned() {
    return isNumber() && !name.startsWith("U");
  }

  int displaySize() {
    return switch (code) {
      case Types.NULL, Types.BOOLEAN -> 5;
      // With a sign, a point and an exponent.
      case Types.REAL, Types.DOUBLE -> precision + 7;
      case Types.DECIMAL -> precision + 3 + Math.max(0, -scale);
      default -> isSigned() ? precision + 1 : precision;
    };
  }
}
