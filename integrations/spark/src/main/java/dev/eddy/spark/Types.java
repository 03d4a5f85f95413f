package dev.eddy.spark;

import static dev.eddy.data.DataType.binary;
import static dev.eddy.data.DataType.bool;
import static dev.eddy.data.DataType.date;
import static dev.eddy.data.DataType.decimal;
import static dev.eddy.data.DataType.f32;
import static dev.eddy.data.DataType.f64;
import static dev.eddy.data.DataType.i16;
import static dev.eddy.data.DataType.i32;
import static dev.eddy.data.DataType.i64;
import static dev.eddy.data.DataType.i8;
import static dev.eddy.data.DataType.list;
import static dev.eddy.data.DataType.nullType;
import static dev.eddy.data.DataType.time;
import static dev.eddy.data.DataType.timestamp;
import static dev.eddy.data.DataType.utf8;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.eddy.data.Schema;
import dev.eddy.error.UnsupportedException;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.ByteType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DecimalType$;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.ShortType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimeType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.sql.types.UserDefinedType;
import org.apache.spark.sql.types.VariantType;
import org.apache.spark.sql.types.YearMonthIntervalType;
import org.jspecify.annotations.Nullable;

/// How Spark's types and Eddy's correspond.
final class Types {
  private static final List<DataType> INTEGERS =
      List.of(DataTypes.ByteType, DataTypes.ShortType, DataTypes.IntegerType, DataTypes.LongType);

  /// A variant's parts, in the order in which Spark's vectors hold them.
  private static final StructType VARIANT =
      new StructType().add("value", DataTypes.BinaryType).add("metadata", DataTypes.BinaryType);

  private Types() {}

  static boolean isIntegral(DataType type) {
    return INTEGERS.contains(type);
  }

  static boolean isFloating(DataType type) {
    return type instanceof FloatType || type instanceof DoubleType;
  }

  /// Whether Eddy compares such values as Spark does.
  static boolean isComparable(DataType type) {
    return switch (type) {
      case StringType text -> text.isUTF8BinaryCollation();
      case NullType _, TimeType _ -> false;
      default -> scalar(type) != null;
    };
  }

  static boolean isSupported(DataType type) {
    return switch (storage(type)) {
      case StructType struct ->
          Arrays.stream(struct.fields()).allMatch(field -> isSupported(field.dataType()));
      case ArrayType array -> isSupported(array.elementType());
      case MapType map -> isSupported(map.keyType()) && isSupported(map.valueType());
      case DataType other -> scalar(other) != null;
    };
  }

  /// The type whose values stand for those of `type` in a file.
  static DataType storage(DataType type) {
    return switch (type) {
      case UserDefinedType<?> custom -> storage(custom.sqlType());
      case YearMonthIntervalType _ -> DataTypes.IntegerType;
      case DayTimeIntervalType _ -> DataTypes.LongType;
      case VariantType _ -> VARIANT;
      default -> type;
    };
  }

  /// @param columns each of which [#isSupported]
  static Schema toEddy(StructField[] columns) {
    Schema.Builder schema = Schema.builder();
    for (StructField column : columns) {
      schema.add(column.name(), toEddy(column.dataType(), column.nullable()));
    }
    return schema.build();
  }

  private static dev.eddy.data.DataType toEddy(DataType type, boolean nullable) {
    return nullable ? toEddy(type).nullable() : toEddy(type);
  }

  static dev.eddy.data.DataType toEddy(DataType type) {
    return switch (storage(type)) {
      case StructType struct -> dev.eddy.data.DataType.struct(toEddy(struct.fields()));
      case ArrayType array -> list(toEddy(array.elementType(), array.containsNull()));
      case MapType map ->
          dev.eddy.data.DataType.map(
              toEddy(map.keyType()), toEddy(map.valueType(), map.valueContainsNull()));
      case DataType other -> requireNonNull(scalar(other));
    };
  }

  private static dev.eddy.data.@Nullable DataType scalar(DataType type) {
    return switch (type) {
      case NullType _ -> nullType();
      case BooleanType _ -> bool();
      case ByteType _ -> i8();
      case ShortType _ -> i16();
      case IntegerType _ -> i32();
      case LongType _ -> i64();
      case FloatType _ -> f32();
      case DoubleType _ -> f64();
      case DecimalType decimal -> decimal(decimal.precision(), decimal.scale());
      case StringType _ -> utf8();
      case BinaryType _ -> binary();
      case DateType _ -> date();
      case TimeType _ -> time(NANOSECONDS);
      case TimestampType _ -> timestamp(MICROSECONDS, "UTC");
      case TimestampNTZType _ -> timestamp(MICROSECONDS);
      default -> null;
    };
  }

  /// Every column is nullable, since another file may lack it.
  static StructType toSpark(Schema schema, Path file) {
    for (int i = 0; i < schema.size(); i++) {
      if (toSpark(schema.type(i)) == null) {
        throw new UnsupportedException(
            "%s: Spark has no type for column %s, which is %s. Give a schema without it"
                .formatted(file, schema.name(i), schema.type(i)));
      }
    }
    return requireNonNull(struct(schema));
  }

  /// Null if Spark has no such type.
  static @Nullable DataType toSpark(dev.eddy.data.DataType type) {
    return switch (type.kind()) {
      case NULL -> DataTypes.NullType;
      case BOOL -> DataTypes.BooleanType;
      case I8 -> DataTypes.ByteType;
      case I16, U8 -> DataTypes.ShortType;
      case I32, U16 -> DataTypes.IntegerType;
      case I64, U32 -> DataTypes.LongType;
      case U64 -> new DecimalType(20, 0);
      case F16, F32 -> DataTypes.FloatType;
      case F64 -> DataTypes.DoubleType;
      case DECIMAL ->
          type.precision() > DecimalType.MAX_PRECISION() || type.scale() < 0
              ? null
              : new DecimalType(type.precision(), type.scale());
      case UTF8, UUID, TIME, VARIANT -> DataTypes.StringType;
      case BINARY -> DataTypes.BinaryType;
      case DATE -> DataTypes.DateType;
      case TIMESTAMP -> type.zone() == null ? DataTypes.TimestampNTZType : DataTypes.TimestampType;
      case STRUCT -> struct(type.fields());
      case LIST, FIXED_SIZE_LIST -> {
        DataType element = toSpark(type.element());
        yield element == null ? null : new ArrayType(element, true);
      }
      case MAP -> {
        StructType entry = struct(type.element().fields());
        yield entry == null
            ? null
            : new MapType(entry.apply(0).dataType(), entry.apply(1).dataType(), true);
      }
      case UNSUPPORTED -> null;
    };
  }

  private static @Nullable StructType struct(Schema fields) {
    StructField[] converted = new StructField[fields.size()];
    for (int i = 0; i < converted.length; i++) {
      DataType type = toSpark(fields.type(i));
      if (type == null) {
        return null;
      }
      converted[i] = DataTypes.createStructField(fields.name(i), type, true);
    }
    return new StructType(converted);
  }

  /// Throws unless `wanted` holds every value of `stored`. It does not look within nested types.
  static void checkReadsAs(String column, dev.eddy.data.DataType stored, DataType wanted) {
    DataType target = storage(wanted);
    boolean fits =
        switch (stored.kind()) {
          case STRUCT -> target instanceof StructType;
          case LIST, FIXED_SIZE_LIST -> target instanceof ArrayType;
          case MAP -> target instanceof MapType;
          case UTF8, BINARY -> target instanceof StringType || target instanceof BinaryType;
          case TIME -> target instanceof StringType || target instanceof TimeType;
          case DATE ->
              target instanceof DateType
                  || (target instanceof TimestampNTZType && stored.unit() == DAYS);
          case TIMESTAMP -> target instanceof TimestampType || target instanceof TimestampNTZType;
          default -> widens(toSpark(stored), target);
        };
    if (!fits) {
      throw mismatch(column, stored, wanted.catalogString());
    }
  }

  private static boolean widens(@Nullable DataType from, DataType to) {
    return switch (from) {
      case null -> false;
      case StringType _ -> to instanceof StringType;
      case FloatType _ -> isFloating(to);
      case DecimalType narrow ->
          to instanceof DecimalType wide
              && wide.scale() >= narrow.scale()
              && wide.precision() - wide.scale() >= narrow.precision() - narrow.scale();
      case DataType _ when isIntegral(from) ->
          switch (to) {
            case DoubleType _ -> !(from instanceof LongType);
            case DecimalType _ -> widens(DecimalType$.MODULE$.forType(from), to);
            default -> INTEGERS.indexOf(to) >= INTEGERS.indexOf(from);
          };
      default -> from.equals(to);
    };
  }

  static UnsupportedException mismatch(
      String column, dev.eddy.data.DataType stored, String wanted) {
    return new UnsupportedException(
        "column %s is %s in this file, and cannot be read as %s".formatted(column, stored, wanted));
  }
}
