package dev.eddy.fuzz.write;

import dev.eddy.Cursor;
import dev.eddy.Query;
import dev.eddy.Table;
import dev.eddy.data.DataType;
import dev.eddy.data.DataType.Kind;
import dev.eddy.testkit.write.ObjectReader;
import dev.eddy.testkit.write.ObjectWriter;
import dev.eddy.testkit.write.RandomValues;
import dev.vortex.api.Expression;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.IntStream;

/// A comparison of one column with a value, for Eddy, for the reference, and in plain Java.
record Filter(String column, DataType type, Filter.Operator operator, Object value) {
  enum Operator {
    EQ("="),
    NOT_EQ("<>"),
    LT("<"),
    GTE(">="),
    IS_NULL("IS NULL");

    final String sql;

    Operator(String sql) {
      this.sql = sql;
    }
  }

  /// @param totalOrder whether floats order as the reference has them, and not as SQL does
  List<Object> expectedRows(List<Object> values, boolean totalOrder) {
    return IntStream.range(0, values.size())
        .filter(row -> keeps(values.get(row), totalOrder))
        .mapToObj(row -> (Object) (long) row)
        .toList();
  }

  private boolean keeps(Object stored, boolean totalOrder) {
    if (stored == null) {
      return operator == Operator.IS_NULL;
    }
    return switch (operator) {
      case EQ -> compare(stored, totalOrder) == 0;
      case NOT_EQ -> compare(stored, totalOrder) != 0;
      case LT -> compare(stored, totalOrder) < 0;
      case GTE -> compare(stored, totalOrder) >= 0;
      case IS_NULL -> false;
    };
  }

  @SuppressWarnings("unchecked")
  private int compare(Object stored, boolean totalOrder) {
    return switch (type.kind()) {
      case U64 -> Long.compareUnsigned((Long) stored, (Long) value);
      case F16, F32, F64 ->
          totalOrder
              ? Long.compare(totalKey(stored), totalKey(value))
              : Double.compare(toDouble(stored) + 0.0, toDouble(value) + 0.0);
      default -> ((Comparable<Object>) stored).compareTo(value);
    };
  }

  private static long totalKey(Object bits) {
    return (Long) bits ^ (Long) bits >> 63 >>> 1;
  }

  private double toDouble(Object bits) {
    return RandomValues.toDouble(type, (Long) bits);
  }

  private UUID uuid() {
    ByteBuffer bytes = ByteBuffer.wrap(ObjectWriter.bytes(value));
    return new UUID(bytes.getLong(), bytes.getLong());
  }

  List<Object> rowsByEddy(Table table) {
    String operand =
        operator == Operator.IS_NULL
            ? ""
            : type.kind() == Kind.U64 ? Long.toUnsignedString((Long) value) : "?";
    try (Query query =
            table
                .select("row")
                .where('"' + column + "\" " + operator.sql + " " + operand)
                .prepare();
        Cursor cursor = query.cursor()) {
      return ObjectReader.read((operand.equals("?") ? bind(cursor) : cursor).execute(), 0);
    }
  }

  private Cursor bind(Cursor cursor) {
    return switch (type.kind()) {
      case BOOL -> cursor.setBoolean(0, (Boolean) value);
      case F16, F32, F64 -> cursor.setDouble(0, toDouble(value));
      case DECIMAL -> cursor.setDecimal(0, new BigDecimal((BigInteger) value, type.scale()));
      case DATE -> cursor.setDate(0, type.unit().toDays((Long) value));
      case TIME -> cursor.setTime(0, (Long) value, type.unit());
      case TIMESTAMP -> cursor.setTimestamp(0, (Long) value, type.unit());
      case UTF8 ->
          cursor.setString(0, new String(ObjectWriter.bytes(value), StandardCharsets.UTF_8));
      case BINARY -> cursor.setBytes(0, ObjectWriter.bytes(value));
      case UUID ->
          cursor.setUuid(0, uuid().getMostSignificantBits(), uuid().getLeastSignificantBits());
      default -> cursor.setLong(0, (Long) value);
    };
  }

  /// Empty where the reference's binding has no literal of the type, or where it is no judge.
  Optional<Expression> forReference() {
    if (operator == Operator.NOT_EQ && type.kind() == Kind.TIMESTAMP) {
      // It keeps the null rows of date-time parts, in its own files too.
      return Optional.empty();
    }
    if (operator == Operator.IS_NULL) {
      return Optional.of(Expression.isNull(Expression.column(column)));
    }
    return Optional.ofNullable(literal())
        .map(literal ->
            Expression.binary(
                Expression.BinaryOp.valueOf(operator.name()), Expression.column(column), literal));
  }

  private Expression literal() {
    return switch (type.kind()) {
      case BOOL -> Expression.literal((boolean) value);
      case I8 -> Expression.literal(((Long) value).byteValue());
      case I16 -> Expression.literal(((Long) value).shortValue());
      case I32 -> Expression.literal(((Long) value).intValue());
      case I64 -> Expression.literal((long) value);
      case F32 -> Expression.literal(Float.intBitsToFloat(((Long) value).intValue()));
      case F64 -> Expression.literal(toDouble(value));
      case DECIMAL -> Expression.literalDecimal((BigInteger) value, type.precision(), type.scale());
      case DATE ->
          Expression.literalDate((Long) value, Expression.TimeUnit.valueOf(type.unit().name()));
      case TIMESTAMP ->
          Expression.literalTimestamp(
              (Long) value, Expression.TimeUnit.valueOf(type.unit().name()), type.zone());
      case UTF8 ->
          Expression.literal(new String(ObjectWriter.bytes(value), StandardCharsets.UTF_8));
      case BINARY -> Expression.literal(ObjectWriter.bytes(value));
      case UUID -> operator == Operator.EQ ? Expression.literal(uuid()) : null;
      default -> null;
    };
  }
}
