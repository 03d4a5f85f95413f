package dev.eddy.spark;

import static java.util.concurrent.TimeUnit.MICROSECONDS;

import dev.eddy.TableWriter;
import java.io.IOException;
import java.util.Arrays;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.execution.datasources.OutputWriter;
import org.apache.spark.sql.execution.datasources.OutputWriterFactory;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.ByteType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.ShortType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;

/// Writes one task's rows to one file.
final class RowWriter extends OutputWriter {
  static final class Factory extends OutputWriterFactory {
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
      try {
        return new RowWriter(
            path,
            schema,
            Storage.engine().write(sink, Types.toEddy(schema.fields())).compact(compact).open());
      } catch (RuntimeException e) {
        IOUtils.closeStream(sink::close);
        throw e;
      }
    }
  }

  /// Copies the value at `index` of a row or an array, which is not null.
  private interface Setter {
    void set(SpecializedGetters values, int index);
  }

  private final String path;
  private final TableWriter writer;
  private final Setter[] columns;

  private RowWriter(String path, StructType schema, TableWriter writer) {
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
      case NullType _ -> (_, i) -> writer.setNull(i);
      case BooleanType _ -> (values, i) -> writer.setBoolean(i, values.getBoolean(i));
      case ByteType _ -> (values, i) -> writer.setLong(i, values.getByte(i));
      case ShortType _ -> (values, i) -> writer.setLong(i, values.getShort(i));
      case IntegerType _ -> (values, i) -> writer.setLong(i, values.getInt(i));
      case LongType _ -> (values, i) -> writer.setLong(i, values.getLong(i));
      case FloatType _ -> (values, i) -> writer.setDouble(i, values.getFloat(i));
      case DoubleType _ -> (values, i) -> writer.setDouble(i, values.getDouble(i));
      case StringType _ -> (values, i) -> writer.setBytes(i, values.getUTF8String(i).getBytes());
      case BinaryType _ -> (values, i) -> writer.setBytes(i, values.getBinary(i));
      case DateType _ -> (values, i) -> writer.setDate(i, values.getInt(i));
      case TimestampType _, TimestampNTZType _ ->
          (values, i) -> writer.setTimestamp(i, values.getLong(i), MICROSECONDS);
      case DecimalType decimal -> decimals(decimal.precision(), decimal.scale());
      case StructType struct -> structs(setters(struct));
      case ArrayType array -> arrays(setter(array.elementType()));
      default -> throw new IllegalArgumentException("eddy cannot write " + type.catalogString());
    };
  }

  private Setter decimals(int precision, int scale) {
    return precision <= Decimal.MAX_LONG_DIGITS()
        ? (values, i) ->
            writer.setDecimal(i, values.getDecimal(i, precision, scale).toUnscaledLong(), scale)
        : (values, i) ->
            writer.setDecimal(i, values.getDecimal(i, precision, scale).toJavaBigDecimal());
  }

  private Setter structs(Setter[] fields) {
    return (values, i) -> {
      writer.beginStruct(i);
      setAll(fields, values.getStruct(i, fields.length));
      writer.endStruct();
    };
  }

  private Setter arrays(Setter elements) {
    return (values, i) -> {
      ArrayData array = values.getArray(i);
      writer.beginList(i);
      for (int element = 0; element < array.numElements(); element++) {
        set(elements, array, element);
      }
      writer.endList();
    };
  }

  private void setAll(Setter[] fields, InternalRow row) {
    for (int i = 0; i < fields.length; i++) {
      set(fields[i], row, i);
    }
  }

  private void set(Setter setter, SpecializedGetters values, int index) {
    if (values.isNullAt(index)) {
      writer.setNull(index);
    } else {
      setter.set(values, index);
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
    try (writer) {
      writer.discardRow().commit();
    }
  }

  @Override
  public String path() {
    return path;
  }
}
