package dev.eddy.spark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.eddy.TableWriter;
import java.io.IOException;
import java.util.Arrays;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.execution.datasources.OutputWriter;
import org.apache.spark.sql.execution.datasources.OutputWriterFactory;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.ByteType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.ShortType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimeType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.sql.types.UserDefinedType;
import org.apache.spark.sql.types.VariantType;
import org.apache.spark.sql.types.YearMonthIntervalType;
import org.apache.spark.unsafe.types.VariantVal;
import scala.collection.immutable.Map;

/// Writes one task's rows to one file.
final class RowWriter extends OutputWriter {
  static OutputWriterFactory factory(Map<String, String> options) {
    return new Factory(Scala.options(options).getBoolean("compact", false));
  }

  private static final class Factory extends OutputWriterFactory {
    private final boolean compact;

    Factory(boolean compact) {
      this.compact = compact;
    }

    @Override
    public String getFileExtension(TaskAttemptContext context) {
      return ".vortex";
    }

    @Override
    public OutputWriter newInstance(String path, StructType schema, TaskAttemptContext context) {
      HadoopSink sink;
      try {
        sink = new HadoopSink(new Path(path), context.getConfiguration());
      } catch (IOException e) {
        throw Scala.rethrow(e);
      }
      EngineLease lease = EngineLease.take(EngineLease.WORKING_BYTES);
      try {
        TableWriter writer =
            lease
                .engine()
                .write(sink, Types.toEddy(schema.fields()))
                .compact(compact)
                .metadata(SchemaInference.SCHEMA_KEY, schema.json().getBytes(UTF_8))
                .open();
        return new RowWriter(path, schema, lease, writer);
      } catch (RuntimeException e) {
        lease.close();
        IOUtils.closeStream(sink::close);
        throw e;
      }
    }
  }

  /// Copies the value at `index` of a row or an array, which is not null, to the writer's `to`.
  private interface Setter {
    void set(SpecializedGetters values, int index, int to);
  }

  private final String path;
  private final EngineLease lease;
  private final TableWriter writer;
  private final Setter[] columns;

  private RowWriter(String path, StructType schema, EngineLease lease, TableWriter writer) {
    this.lease = lease;
    this.path = path;
    this.writer = writer;
    columns = setters(schema);
  }

  private Setter[] setters(StructType fields) {
    return Arrays.stream(fields.fields())
        .map(field -> setter(field.dataType()))
        .toArray(Setter[]::new);
  }

  private Setter setter(DataType type) {
    return switch (type) {
      case NullType _ -> (_, _, to) -> writer.setNull(to);
      case BooleanType _ -> (values, i, to) -> writer.setBoolean(to, values.getBoolean(i));
      case ByteType _ -> (values, i, to) -> writer.setLong(to, values.getByte(i));
      case ShortType _ -> (values, i, to) -> writer.setLong(to, values.getShort(i));
      case IntegerType _, YearMonthIntervalType _ ->
          (values, i, to) -> writer.setLong(to, values.getInt(i));
      case LongType _, DayTimeIntervalType _ ->
          (values, i, to) -> writer.setLong(to, values.getLong(i));
      case FloatType _ -> (values, i, to) -> writer.setDouble(to, values.getFloat(i));
      case DoubleType _ -> (values, i, to) -> writer.setDouble(to, values.getDouble(i));
      case StringType _ ->
          (values, i, to) -> writer.setBytes(to, values.getUTF8String(i).getBytes());
      case BinaryType _ -> (values, i, to) -> writer.setBytes(to, values.getBinary(i));
      case DateType _ -> (values, i, to) -> writer.setDate(to, values.getInt(i));
      case TimestampType _, TimestampNTZType _ ->
          (values, i, to) -> writer.setTimestamp(to, values.getLong(i), MICROSECONDS);
      case TimeType _ -> (values, i, to) -> writer.setTime(to, values.getLong(i), NANOSECONDS);
      case VariantType _ -> this::setVariant;
      case UserDefinedType<?> custom -> setter(custom.sqlType());
      case DecimalType decimal -> decimals(decimal.precision(), decimal.scale());
      case StructType struct -> structs(setters(struct));
      case ArrayType array -> arrays(setter(array.elementType()));
      case MapType map -> maps(setter(map.keyType()), setter(map.valueType()));
      default -> throw new IllegalArgumentException("eddy cannot write " + type.catalogString());
    };
  }

  private Setter decimals(int precision, int scale) {
    return precision <= Decimal.MAX_LONG_DIGITS()
        ? (values, i, to) ->
            writer.setDecimal(to, values.getDecimal(i, precision, scale).toUnscaledLong(), scale)
        : (values, i, to) ->
            writer.setDecimal(to, values.getDecimal(i, precision, scale).toJavaBigDecimal());
  }

  private void setVariant(SpecializedGetters values, int index, int to) {
    VariantVal variant = values.getVariant(index);
    writer
        .beginStruct(to)
        .setBytes(0, variant.getValue())
        .setBytes(1, variant.getMetadata())
        .endStruct();
  }

  private Setter structs(Setter[] fields) {
    return (values, i, to) -> {
      writer.beginStruct(to);
      setAll(fields, values.getStruct(i, fields.length));
      writer.endStruct();
    };
  }

  private Setter arrays(Setter elements) {
    return (values, i, to) -> {
      ArrayData array = values.getArray(i);
      writer.beginList(to);
      for (int element = 0; element < array.numElements(); element++) {
        set(elements, array, element, element);
      }
      writer.endList();
    };
  }

  private Setter maps(Setter keys, Setter items) {
    return (values, i, to) -> {
      MapData map = values.getMap(i);
      ArrayData keyArray = map.keyArray();
      ArrayData valueArray = map.valueArray();
      writer.beginList(to);
      for (int entry = 0; entry < map.numElements(); entry++) {
        writer.beginStruct(entry);
        set(keys, keyArray, entry, 0);
        set(items, valueArray, entry, 1);
        writer.endStruct();
      }
      writer.endList();
    };
  }

  private void setAll(Setter[] fields, InternalRow row) {
    for (int i = 0; i < fields.length; i++) {
      set(fields[i], row, i, i);
    }
  }

  private void set(Setter setter, SpecializedGetters values, int index, int to) {
    if (values.isNullAt(index)) {
      writer.setNull(to);
    } else {
      setter.set(values, index, to);
    }
  }

  @Override
  public void write(InternalRow row) {
    setAll(columns, row);
    writer.endRow();
  }

  /// Spark calls this after a failure too, and then deletes the file.
  @Override
  public void close() {
    try (lease;
        writer) {
      writer.discardRow().commit();
    }
  }

  @Override
  public String path() {
    return path;
  }
}
