package dev.eddy.parquet;

import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import dev.eddy.error.UnsupportedException;
import dev.hardwood.metadata.LogicalType;
import dev.hardwood.schema.ColumnSchema;
import java.util.concurrent.TimeUnit;

/// The type that holds the values of a Parquet column.
final class LeafTypes {
  /// Eddy has no type for Parquet's intervals, so they keep their three parts.
  private static final DataType INTERVAL =
      DataType.struct(
          Schema.builder()
              .add("months", DataType.u32())
              .add("days", DataType.u32())
              .add("milliseconds", DataType.u32())
              .build());

  private LeafTypes() {}

  static DataType of(ColumnSchema column, boolean int96Nanoseconds) {
    return switch (column.logicalType()) {
      case LogicalType.StringType _, LogicalType.EnumType _, LogicalType.JsonType _ ->
          DataType.utf8();
      case LogicalType.IntType type -> integer(type);
      case LogicalType.DecimalType type when type.precision() > 76 ->
          throw new UnsupportedException(
              "column \"" + column.fieldPath() + "\" is a decimal of more than 76 digits");
      case LogicalType.DecimalType type -> DataType.decimal(type.precision(), type.scale());
      case LogicalType.DateType _ -> DataType.date();
      case LogicalType.TimeType type -> DataType.time(unit(type.unit()));
      case LogicalType.TimestampType type when type.isAdjustedToUTC() ->
          DataType.timestamp(unit(type.unit()), "UTC");
      case LogicalType.TimestampType type -> DataType.timestamp(unit(type.unit()));
      case LogicalType.UuidType _ -> DataType.uuid();
      case LogicalType.Float16Type _ -> DataType.f16();
      case LogicalType.IntervalType _ -> INTERVAL;
      case LogicalType.NullType _ -> DataType.nullType();
      case null, default -> physical(column, int96Nanoseconds);
    };
  }

  private static DataType physical(ColumnSchema column, boolean int96Nanoseconds) {
    return switch (column.type()) {
      case BOOLEAN -> DataType.bool();
      case INT32 -> DataType.i32();
      case INT64 -> DataType.i64();
      case INT96 ->
          DataType.timestamp(int96Nanoseconds ? TimeUnit.NANOSECONDS : TimeUnit.MICROSECONDS);
      case FLOAT -> DataType.f32();
      case DOUBLE -> DataType.f64();
      case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> DataType.binary();
    };
  }

  private static DataType integer(LogicalType.IntType type) {
    return switch (type.bitWidth()) {
      case 8 -> type.isSigned() ? DataType.i8() : DataType.u8();
      case 16 -> type.isSigned() ? DataType.i16() : DataType.u16();
      case 32 -> type.isSigned() ? DataType.i32() : DataType.u32();
      default -> type.isSigned() ? DataType.i64() : DataType.u64();
    };
  }

  private static TimeUnit unit(LogicalType.TimeUnit unit) {
    return switch (unit) {
      case MILLIS -> TimeUnit.MILLISECONDS;
      case MICROS -> TimeUnit.MICROSECONDS;
      case NANOS -> TimeUnit.NANOSECONDS;
    };
  }
}
