package dev.eddy.cli;

import dev.eddy.TableWriter;
import dev.eddy.data.Column;
import dev.eddy.data.DataType;
import dev.eddy.data.DecimalColumn;
import dev.eddy.data.ListColumn;
import dev.eddy.data.Schema;
import dev.eddy.error.UnsupportedException;
import java.util.concurrent.TimeUnit;

/// Sets a column, a field or an element of a writer's row to one value of a batch.
interface ValueCopier {
  /// The value is not null.
  void copy(Column column, int row, TableWriter writer, int index);

  default void copyOrNull(Column column, int row, TableWriter writer, int index) {
    if (column.isNull(row)) {
      writer.setNull(index);
    } else {
      copy(column, row, writer, index);
    }
  }

  /// Copies values of a type as they are.
  static ValueCopier of(DataType type) {
    return switch (type.kind()) {
      case NULL -> (_, _, writer, index) -> writer.setNull(index);
      case BOOL -> (c, row, writer, index) -> writer.setBoolean(index, c.asBooleans().get(row));
      case I8, I16, I32, I64, U8, U16, U32, U64 ->
          (c, row, writer, index) -> writer.setLong(index, c.asLongs().get(row));
      case F16, F32, F64 ->
          (c, row, writer, index) -> writer.setDouble(index, c.asDoubles().get(row));
      case DECIMAL -> ValueCopier::copyDecimal;
      case UTF8, BINARY, UUID ->
          (c, row, writer, index) -> writer.setBytes(index, c.asBinaries().getBytes(row));
      case DATE -> {
        long day = type.unit().convert(1, TimeUnit.DAYS);
        yield (c, row, writer, index) ->
            writer.setDate(index, Math.floorDiv(c.asLongs().get(row), day));
      }
      case TIME ->
          (c, row, writer, index) -> writer.setTime(index, c.asLongs().get(row), type.unit());
      case TIMESTAMP ->
          (c, row, writer, index) -> writer.setTimestamp(index, c.asLongs().get(row), type.unit());
      case STRUCT -> ofStruct(type.fields());
      case LIST, FIXED_SIZE_LIST, MAP -> ofList(of(type.element()));
      case VARIANT, UNSUPPORTED -> throw new UnsupportedException(type + " cannot be written");
    };
  }

  private static void copyDecimal(Column column, int row, TableWriter writer, int index) {
    DecimalColumn values = column.asDecimals();
    writer.setUnscaledWords(
        index,
        values.unscaledWord(row, 0),
        values.unscaledWord(row, 1),
        values.unscaledWord(row, 2),
        values.unscaledWord(row, 3));
  }

  private static ValueCopier ofStruct(Schema schema) {
    ValueCopier[] fields = new ValueCopier[schema.size()];
    for (int i = 0; i < fields.length; i++) {
      fields[i] = of(schema.type(i));
    }
    return (column, row, writer, index) -> {
      writer.beginStruct(index);
      for (int i = 0; i < fields.length; i++) {
        fields[i].copyOrNull(column.asStructs().column(i), row, writer, i);
      }
      writer.endStruct();
    };
  }

  private static ValueCopier ofList(ValueCopier element) {
    return (column, row, writer, index) -> {
      ListColumn lists = column.asLists();
      writer.beginList(index);
      for (int i = 0; i < lists.length(row); i++) {
        element.copyOrNull(lists.elements(), lists.offset(row) + i, writer, i);
      }
      writer.endList();
    };
  }
}
