package dev.eddy.arrow;

import dev.eddy.TableWriter;
import dev.eddy.arrowschema.ArrowField;
import dev.eddy.arrowschema.Storage;
import dev.eddy.data.DataType;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.IntConsumer;

/// Makes the readers that copy values from Arrow's arrays to a writer.
///
/// A reader checks every offset and code, and throws [IndexOutOfBoundsException] at a wrong one.
final class ValueReaders {
  /// Reads any array of one field.
  interface Reader {
    /// Writes the value in `row` at the writer's `index`.
    void copy(ArrayData array, long row, int index);
  }

  private final TableWriter writer;
  private final Endianness order;
  private final Function<ArrowField, Dictionary> dictionaries;
  private final ByteValues byteValues;

  /// @param dictionaries gives that of a field. It is asked once, and may change between batches
  ValueReaders(
      TableWriter writer, Endianness order, Function<ArrowField, Dictionary> dictionaries) {
    this.writer = writer;
    this.order = order;
    this.dictionaries = dictionaries;
    byteValues = new ByteValues(order, writer::setBytes);
  }

  Reader[] of(List<ArrowField> fields) {
    return fields.stream().map(this::of).toArray(Reader[]::new);
  }

  private Reader of(ArrowField field) {
    return decoding(field, order, dictionaries, present(field), writer::setNull);
  }

  /// Adds nulls, and the field's dictionary if it has one, to a reader of values that are present.
  static Reader decoding(
      ArrowField field,
      Endianness order,
      Function<ArrowField, Dictionary> dictionaries,
      Reader present,
      IntConsumer setNull) {
    Reader values = orNull(present, setNull);
    ArrowField.Dictionary encoding = field.dictionary();
    if (encoding == null) {
      return values;
    }
    Dictionary dictionary = dictionaries.apply(field);
    Reader coded =
        (codes, row, index) -> {
          long code =
              encoding.signed()
                  ? order.signed(codes.buffer(0), row, encoding.codeWidth())
                  : order.unsigned(codes.buffer(0), row, encoding.codeWidth());
          int part = dictionary.partOf(code);
          values.copy(dictionary.parts().get(part), code - dictionary.start(part), index);
        };
    return orNull(coded, setNull);
  }

  private static Reader orNull(Reader present, IntConsumer setNull) {
    return (array, row, index) -> {
      if (array.isNull(Objects.checkIndex(row, array.length()))) {
        setNull.accept(index);
      } else {
        present.copy(array, row, index);
      }
    };
  }

  private Reader present(ArrowField field) {
    return switch (field.storage()) {
      case Storage.Nulls _ -> (_, _, index) -> writer.setNull(index);
      case Storage.Bits _ ->
          (array, row, index) -> writer.setBoolean(index, ArrayData.bit(array.buffer(0), row));
      case Storage.Fixed fixed -> fixed(fixed.width(), fixed.type());
      case Storage.Counts counts ->
          (array, row, index) ->
              counts.conversion().write(writer, index, signed(array, row, counts.width()));
      case Storage.WideIntegers wide ->
          (array, row, index) ->
              wide.write(writer, index, word(array, row, 16, 0), word(array, row, 16, 1));
      case Storage.Intervals intervals -> intervals(intervals.width());
      case Storage.Bytes bytes -> byteValues.offsets(bytes.offsetWidth());
      case Storage.ByteViews _ -> byteValues::copyView;
      case Storage.Structs structs -> structs(of(field.children()), structs);
      case Storage.Lists lists -> lists(elements(field), lists.offsetWidth());
      case Storage.Maps _ -> lists(elements(field), Integer.BYTES);
      case Storage.ListViews views -> listViews(elements(field), views.offsetWidth());
      case Storage.FixedLists lists -> {
        Reader elements = elements(field);
        yield (array, row, index) ->
            copyList(elements, array, Math.multiplyExact(row, lists.size()), lists.size(), index);
      }
      case Storage.Runs _ -> {
        int width = ((Storage.Fixed) field.children().getFirst().storage()).width();
        Reader values = of(field.children().get(1));
        yield (array, row, index) ->
            values.copy(array.child(1), runOf(row, array.child(0), width), index);
      }
    };
  }

  /// From the first buffer, which has the values or the offsets.
  private long signed(ArrayData array, long row, int width) {
    return order.signed(array.buffer(0), row, width);
  }

  private long word(ArrayData array, long row, int width, int word) {
    return order.word(array.buffer(0), row, width, word);
  }

  private Reader fixed(int width, DataType type) {
    return switch (type.kind()) {
      case U8, U16, U32 ->
          (array, row, index) -> writer.setLong(index, order.unsigned(array.buffer(0), row, width));
      case F16 ->
          (array, row, index) ->
              writer.setDouble(index, Float.float16ToFloat((short) signed(array, row, 2)));
      case F32 ->
          (array, row, index) ->
              writer.setDouble(index, Float.intBitsToFloat((int) signed(array, row, 4)));
      case F64 ->
          (array, row, index) ->
              writer.setDouble(index, Double.longBitsToDouble(signed(array, row, 8)));
      case DATE -> (array, row, index) -> writer.setDate(index, signed(array, row, width));
      case TIME ->
          (array, row, index) -> writer.setTime(index, signed(array, row, width), type.unit());
      case TIMESTAMP ->
          (array, row, index) -> writer.setTimestamp(index, signed(array, row, 8), type.unit());
      case DECIMAL ->
          (array, row, index) ->
              writer.setUnscaledWords(
                  index,
                  word(array, row, width, 0),
                  word(array, row, width, 1),
                  word(array, row, width, 2),
                  word(array, row, width, 3));
      case BINARY, UUID -> byteValues.fixed(width);
      default -> (array, row, index) -> writer.setLong(index, signed(array, row, width));
    };
  }

  private Reader intervals(int width) {
    return (array, row, index) -> {
      long first = row * (width / Integer.BYTES);
      switch (width) {
        case 4 -> writeInterval(index, signed(array, first, 4), 0, 0);
        case 8 ->
            writeInterval(
                index,
                0,
                signed(array, first, 4),
                TimeUnit.MILLISECONDS.toNanos(signed(array, first + 1, 4)));
        default ->
            writeInterval(
                index,
                signed(array, first, 4),
                signed(array, first + 1, 4),
                signed(array, 2 * row + 1, 8));
      }
    };
  }

  private void writeInterval(int index, long months, long days, long nanoseconds) {
    writer.beginStruct(index).setLong(0, months).setLong(1, days).setLong(2, nanoseconds);
    writer.endStruct();
  }

  private Reader structs(Reader[] fields, Storage.Structs storage) {
    String closed = storage.closed();
    return (array, row, index) -> {
      writer.beginStruct(index);
      for (int i = 0; i < fields.length; i++) {
        fields[i].copy(array.child(i), row, i);
      }
      if (closed != null) {
        writer.setString(fields.length, closed);
      }
      writer.endStruct();
    };
  }

  private Reader elements(ArrowField list) {
    return of(list.children().getFirst());
  }

  private Reader lists(Reader elements, int offsetWidth) {
    return (array, row, index) -> {
      long start = signed(array, row, offsetWidth);
      copyList(elements, array, start, signed(array, row + 1, offsetWidth) - start, index);
    };
  }

  private Reader listViews(Reader elements, int offsetWidth) {
    return (array, row, index) ->
        copyList(
            elements,
            array,
            signed(array, row, offsetWidth),
            order.signed(array.buffer(1), row, offsetWidth),
            index);
  }

  private void copyList(Reader elements, ArrayData lists, long start, long length, int index) {
    ArrayData child = lists.child(0);
    Objects.checkFromIndexSize(start, length, child.length());
    int count = Math.toIntExact(length);
    writer.beginList(index);
    for (int i = 0; i < count; i++) {
      elements.copy(child, start + i, i);
    }
    writer.endList();
  }

  /// The first of the runs that ends after `row`, or their number if none does.
  private long runOf(long row, ArrayData ends, int width) {
    long low = 0;
    long high = ends.length();
    while (low < high) {
      long middle = (low + high) >>> 1;
      if (signed(ends, middle, width) > row) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }
}
