package dev.eddy.parquet;

import dev.eddy.arrowschema.Conversion;
import dev.eddy.arrowschema.Storage;
import dev.eddy.data.DataType;
import dev.eddy.data.DataType.Kind;
import dev.eddy.data.Schema;
import dev.eddy.error.UnsupportedException;
import dev.hardwood.internal.schema.LeafAnnotation;
import dev.hardwood.metadata.FileMetaData;
import dev.hardwood.metadata.LogicalType;
import dev.hardwood.metadata.PhysicalType;
import dev.hardwood.metadata.SchemaElement;
import dev.hardwood.schema.ColumnSchema;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/// The types that hold the values of one file's Parquet columns.
final class LeafTypes {
  /// Eddy has no type for Parquet's intervals, so they keep their three parts.
  private static final DataType INTERVAL =
      DataType.struct(
          Schema.builder()
              .add("months", DataType.u32())
              .add("days", DataType.u32())
              .add("milliseconds", DataType.u32())
              .build());

  /// @param conversion for stored integers that are not yet values of the type
  /// @param wide for 128-bit integers, which polars stores as little-endian bytes
  record LeafType(
      DataType type, @Nullable Conversion conversion, Storage.@Nullable WideIntegers wide) {
    LeafType(DataType type) {
      this(type, null, null);
    }

    LeafType(Conversion conversion) {
      this(conversion.type(), conversion, null);
    }
  }

  private final List<SchemaElement> asWritten;
  private final SparkMetadata spark;
  private final Map<Integer, TimeUnit> int96Units;

  /// @param int96Units by the index of the column
  LeafTypes(FileMetaData file, Map<Integer, TimeUnit> int96Units) {
    asWritten = file.schema().stream().filter(SchemaElement::isPrimitive).toList();
    spark = SparkMetadata.of(file.keyValueMetadata());
    this.int96Units = int96Units;
  }

  /// @param declared what the file's metadata says that the column is
  LeafType of(ColumnSchema column, @Nullable Storage declared) {
    DataType stored = stored(column);
    boolean bareInteger = stored.kind() == Kind.I32 || stored.kind() == Kind.I64;
    int width = width(column);
    return switch (declared) {
      // fastparquet calls a duration a time of day.
      case Storage.Counts(_, Conversion.Duration _) when stored.kind() == Kind.TIME ->
          new LeafType(new Conversion.Duration(stored.unit()));
      case Storage.Counts counts
          when counts.width() == 1 ? stored.kind() == Kind.I8 : stored.kind() == Kind.I64 ->
          new LeafType(counts.conversion());
      case Storage.WideIntegers wide when stored.kind() == Kind.BINARY && width == 16 ->
          new LeafType(Storage.WideIntegers.TYPE, null, wide);
      case Storage.Fixed(_, DataType type)
          when type.kind() == Kind.UUID && stored.kind() == Kind.BINARY && width == 16 ->
          new LeafType(type);
      // Parquet has no seconds, so some writers store them as bare integers.
      case Storage.Fixed(int size, DataType type)
          when bareInteger && size == width && countsSeconds(type) ->
          new LeafType(type);
      case Storage.Fixed(_, DataType type)
          when type.kind() == Kind.TIMESTAMP
              && type.zone() != null
              && (isInstant(stored) || Int96.holds(column)) ->
          rebased(column, DataType.timestamp(stored.unit(), Objects.requireNonNull(type.zone())));
      case null, default -> rebased(column, stored);
    };
  }

  private static int width(ColumnSchema column) {
    return switch (column.type()) {
      case INT32 -> Integer.BYTES;
      case INT64 -> Long.BYTES;
      case FIXED_LEN_BYTE_ARRAY -> column.typeLength();
      default -> 0;
    };
  }

  private static boolean countsSeconds(DataType type) {
    return (type.kind() == Kind.TIME || type.kind() == Kind.TIMESTAMP)
        && type.unit() == TimeUnit.SECONDS;
  }

  private static boolean isInstant(DataType type) {
    return type.kind() == Kind.TIMESTAMP && type.zone() != null;
  }

  private LeafType rebased(ColumnSchema column, DataType type) {
    if (type.kind() == Kind.DATE && spark.legacyDates()) {
      return new LeafType(new LegacyCalendar(type, ZoneOffset.UTC));
    }
    if (isInstant(type) && (Int96.holds(column) ? spark.legacyInt96() : spark.legacyDates())) {
      return new LeafType(new LegacyCalendar(type, spark.calendarZone()));
    }
    return new LeafType(type);
  }

  /// The type by Parquet's own schema.
  private DataType stored(ColumnSchema column) {
    return switch (annotation(column)) {
      case LogicalType.StringType _, LogicalType.EnumType _, LogicalType.JsonType _ ->
          DataType.utf8();
      case LogicalType.IntType type -> integer(type);
      case LogicalType.DecimalType type when type.precision() > 76 ->
          throw new UnsupportedException(
              "column \"" + column.fieldPath() + "\" is a decimal of more than 76 digits");
      case LogicalType.DecimalType type -> DataType.decimal(type.precision(), type.scale());
      case LogicalType.DateType _ -> DataType.date();
      case LogicalType.TimeType type -> DataType.time(unit(type.unit()));
      case LogicalType.TimestampType _ when column.type() != PhysicalType.INT64 ->
          throw new UnsupportedException(
              "column \"" + column.fieldPath() + "\" is a TIMESTAMP of more than 64 bits");
      case LogicalType.TimestampType type when type.isAdjustedToUTC() ->
          DataType.timestamp(unit(type.unit()), "UTC");
      case LogicalType.TimestampType type -> DataType.timestamp(unit(type.unit()));
      case LogicalType.UuidType _ -> DataType.uuid();
      case LogicalType.Float16Type _ -> DataType.f16();
      case LogicalType.IntervalType _ -> INTERVAL;
      case LogicalType.NullType _ -> DataType.nullType();
      case null, default -> physical(column);
    };
  }

  /// Hardwood drops an annotation that does not suit its column, and with it a scale or a unit.
  /// This restores those whose meaning is plain, and refuses the rest.
  private @Nullable LogicalType annotation(ColumnSchema column) {
    LogicalType written = LeafAnnotation.effective(asWritten.get(column.columnIndex()));
    if (written == null || column.logicalType() != null || Int96.holds(column)) {
      return column.logicalType();
    }
    Kind stored = physical(column).kind();
    boolean plain =
        switch (written) {
          case LogicalType.DecimalType _ ->
              stored == Kind.I32 || stored == Kind.I64 || stored == Kind.BINARY;
          case LogicalType.StringType _ -> stored == Kind.BINARY;
          default -> false;
        };
    if (!plain) {
      throw new UnsupportedException(
          "column \"%s\" is a %s stored as %s, which Parquet does not define"
              .formatted(column.fieldPath(), written, column.type()));
    }
    return written;
  }

  private DataType physical(ColumnSchema column) {
    return switch (column.type()) {
      case BOOLEAN -> DataType.bool();
      case INT32 -> DataType.i32();
      case INT64 -> DataType.i64();
      case INT96 -> {
        TimeUnit unit = int96Units.getOrDefault(column.columnIndex(), TimeUnit.MICROSECONDS);
        String zone = spark.int96Zone();
        yield zone == null ? DataType.timestamp(unit) : DataType.timestamp(unit, zone);
      }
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
