package dev.eddy.arrow;

import dev.eddy.TableWriter;
import dev.eddy.data.DataType;
import dev.eddy.error.UnsupportedException;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.IntToLongFunction;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.BaseLargeVariableWidthVector;
import org.apache.arrow.vector.BaseVariableWidthVector;
import org.apache.arrow.vector.BaseVariableWidthViewVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.ExtensionTypeVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.NullVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.FixedSizeListVector;
import org.apache.arrow.vector.complex.LargeListVector;
import org.apache.arrow.vector.complex.LargeListViewVector;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.ListViewVector;
import org.apache.arrow.vector.complex.RunEndEncodedVector;
import org.apache.arrow.vector.complex.StructVector;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.pojo.Field;

/// Reads Arrow's vectors as [Values], checking every offset and index, since Arrow Java trusts
/// them.
final class VectorValues {
  private final DictionaryProvider dictionaries;
  private final EddyTypes types;
  private byte[] scratch = new byte[64];

  VectorValues(DictionaryProvider dictionaries) {
    this.dictionaries = dictionaries;
    types = new EddyTypes(dictionaries);
  }

  Values[] of(VectorSchemaRoot batch) {
    List<Field> fields = batch.getSchema().getFields();
    Values[] columns = new Values[fields.size()];
    Arrays.setAll(columns, i -> of(batch.getVector(i), fields.get(i)));
    return columns;
  }

  /// @param field as the file declares it; the vector of a dictionary knows less
  private Values of(FieldVector vector, Field field) {
    if (vector instanceof ExtensionTypeVector<?> extension) {
      return of(extension.getUnderlyingVector(), field);
    }
    if (vector instanceof NullVector) {
      return (writer, index, _) -> writer.setNull(index);
    }
    int count = vector.getValueCount();
    if (vector instanceof RunEndEncodedVector runs) {
      Values values = of(runs.getValuesVector(), field.getChildren().get(1));
      BaseFixedWidthVector ends = (BaseFixedWidthVector) runs.getRunEndsVector();
      IntToLongFunction end = integers(ends.getDataBuffer(), ends.getTypeWidth());
      return (writer, index, row) ->
          values.write(writer, index, runOf(row, end, ends.getValueCount()));
    }
    Values present = field.getDictionary() != null ? decoded(vector, field) : plain(vector, field);
    return (writer, index, row) -> {
      if (vector.isNull(Objects.checkIndex(row, count))) {
        writer.setNull(index);
      } else {
        present.write(writer, index, row);
      }
    };
  }

  /// The first of the runs that ends after `row`, or their number if none does.
  private static int runOf(int row, IntToLongFunction ends, int runs) {
    int low = 0;
    int high = runs;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (ends.applyAsLong(middle) > row) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }

  private Values decoded(FieldVector codes, Field field) {
    FieldVector dictionary = dictionaries.lookup(field.getDictionary().getId()).getVector();
    Values values = of(dictionary, dictionary.getField());
    BaseIntVector integers = (BaseIntVector) codes;
    return (writer, index, row) ->
        values.write(writer, index, Math.toIntExact(integers.getValueAsLong(row)));
  }

  private Values plain(FieldVector vector, Field field) {
    return switch (vector) {
      case BitVector bits -> (writer, index, row) -> writer.setBoolean(index, bits.get(row) != 0);
      case BaseFixedWidthVector fixed -> fixedWidth(fixed, types.of(field));
      case BaseVariableWidthVector _ -> bytes(vector, integers(vector.getOffsetBuffer(), 4));
      case BaseLargeVariableWidthVector _ -> bytes(vector, integers(vector.getOffsetBuffer(), 8));
      case BaseVariableWidthViewVector views -> views(views);
      case StructVector _ -> struct(vector, field);
      case FixedSizeListVector lists ->
          lists(vector, field, row -> (long) row * lists.getListSize(), _ -> lists.getListSize());
      case ListVector _ -> lists(vector, field, integers(vector.getOffsetBuffer(), 4));
      case LargeListVector _ -> lists(vector, field, integers(vector.getOffsetBuffer(), 8));
      case ListViewVector views ->
          lists(
              vector,
              field,
              integers(views.getOffsetBuffer(), 4),
              integers(views.getSizeBuffer(), 4));
      case LargeListViewVector views ->
          lists(
              vector,
              field,
              integers(views.getOffsetBuffer(), 8),
              integers(views.getSizeBuffer(), 8));
      default -> throw new UnsupportedException(field.getType() + " cannot be read");
    };
  }

  private static IntToLongFunction integers(ArrowBuf buffer, int width) {
    return switch (width) {
      case 1 -> buffer::getByte;
      case 2 -> row -> buffer.getShort(2L * row);
      case 4 -> row -> buffer.getInt(4L * row);
      default -> row -> buffer.getLong(8L * row);
    };
  }

  private Values fixedWidth(BaseFixedWidthVector vector, DataType type) {
    ArrowBuf data = vector.getDataBuffer();
    int width = vector.getTypeWidth();
    IntToLongFunction bits = integers(data, width);
    return switch (type.kind()) {
      case U8, U16, U32 -> {
        long mask = (1L << (8 * width)) - 1;
        yield (writer, index, row) -> writer.setLong(index, bits.applyAsLong(row) & mask);
      }
      case F16 ->
          (writer, index, row) ->
              writer.setDouble(index, Float.float16ToFloat(data.getShort(2L * row)));
      case F32 -> (writer, index, row) -> writer.setDouble(index, data.getFloat(4L * row));
      case F64 -> (writer, index, row) -> writer.setDouble(index, data.getDouble(8L * row));
      case DATE -> {
        long perDay = type.unit().convert(1, TimeUnit.DAYS);
        yield (writer, index, row) ->
            writer.setDate(index, Math.floorDiv(bits.applyAsLong(row), perDay));
      }
      case TIME ->
          (writer, index, row) -> writer.setTime(index, bits.applyAsLong(row), type.unit());
      case TIMESTAMP ->
          (writer, index, row) -> writer.setTimestamp(index, bits.applyAsLong(row), type.unit());
      case DECIMAL -> decimals(data, width);
      case BINARY, UUID ->
          (writer, index, row) -> copy(data, (long) row * width, width, writer, index);
      default -> (writer, index, row) -> writer.setLong(index, bits.applyAsLong(row));
    };
  }

  private static Values decimals(ArrowBuf data, int width) {
    return (writer, index, row) -> {
      long at = (long) row * width;
      long second = data.getLong(at + 8);
      writer.setUnscaledWords(
          index,
          data.getLong(at),
          second,
          width == 16 ? second >> 63 : data.getLong(at + 16),
          width == 16 ? second >> 63 : data.getLong(at + 24));
    };
  }

  private Values bytes(FieldVector vector, IntToLongFunction offsets) {
    ArrowBuf data = vector.getDataBuffer();
    return (writer, index, row) -> {
      long start = offsets.applyAsLong(row);
      copy(data, start, offsets.applyAsLong(row + 1) - start, writer, index);
    };
  }

  private Values views(BaseVariableWidthViewVector vector) {
    ArrowBuf views = vector.getDataBuffer();
    List<ArrowBuf> buffers = vector.getDataBuffers();
    return (writer, index, row) -> {
      long view = 16L * row;
      int length = views.getInt(view);
      if (length <= BaseVariableWidthViewVector.INLINE_SIZE) {
        copy(views, view + 4, length, writer, index);
      } else {
        copy(buffers.get(views.getInt(view + 8)), views.getInt(view + 12), length, writer, index);
      }
    };
  }

  private void copy(ArrowBuf data, long start, long length, TableWriter writer, int index) {
    Objects.checkFromIndexSize(start, length, data.capacity());
    int size = Math.toIntExact(length);
    if (size > scratch.length) {
      scratch = new byte[Math.max(size, scratch.length * 2)];
    }
    data.getBytes(start, scratch, 0, size);
    writer.setBytes(index, scratch, 0, size);
  }

  private Values struct(FieldVector vector, Field field) {
    List<FieldVector> children = vector.getChildrenFromFields();
    Values[] fields = new Values[children.size()];
    Arrays.setAll(fields, i -> of(children.get(i), field.getChildren().get(i)));
    return (writer, index, row) -> {
      writer.beginStruct(index);
      for (int i = 0; i < fields.length; i++) {
        fields[i].write(writer, i, row);
      }
      writer.endStruct();
    };
  }

  private Values lists(FieldVector vector, Field field, IntToLongFunction offsets) {
    return lists(
        vector, field, offsets, row -> offsets.applyAsLong(row + 1) - offsets.applyAsLong(row));
  }

  private Values lists(
      FieldVector vector, Field field, IntToLongFunction starts, IntToLongFunction lengths) {
    FieldVector child = vector.getChildrenFromFields().getFirst();
    Values elements = of(child, field.getChildren().getFirst());
    return (writer, index, row) -> {
      long length = lengths.applyAsLong(row);
      int start =
          (int) Objects.checkFromIndexSize(starts.applyAsLong(row), length, child.getValueCount());
      writer.beginList(index);
      for (int i = 0; i < length; i++) {
        elements.write(writer, i, start + i);
      }
      writer.endList();
    };
  }
}
