package dev.eddy.arrow;

import dev.eddy.ColumnData;
import dev.eddy.arrowschema.ArrowField;
import dev.eddy.arrowschema.Storage;
import dev.eddy.data.DataType.Kind;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Shows a writer some rows of little-endian arrays in the layouts that it copies whole.
///
/// It borrows the buffers that have such a layout. Dictionaries, views and 64-bit offsets are
/// rewritten in an arena, which it borrows too.
final class PlainArrays {
  private static final Endianness ORDER = Endianness.LITTLE;

  /// Nothing has checked an array's length, and rewriting it takes memory for each value.
  private static final int MAX_REWRITTEN = PackedValues.MAX_BYTES / 4;

  private final Arena arena;
  private final Function<ArrowField, Dictionary> dictionaries;

  PlainArrays(Arena arena, Function<ArrowField, Dictionary> dictionaries) {
    this.arena = arena;
    this.dictionaries = dictionaries;
  }

  /// The `count` rows from `from`. Returns null if they must be read value by value: some column
  /// needs converting, is too large to rewrite, or has a wrong offset or code.
  ColumnData @Nullable [] of(
      List<ArrayData> arrays, List<ArrowField> fields, long from, int count) {
    try {
      return columns(arrays, fields, from, count);
    } catch (IndexOutOfBoundsException | ArithmeticException _) {
      return null;
    }
  }

  private ColumnData @Nullable [] columns(
      List<ArrayData> arrays, List<ArrowField> fields, long from, int count) {
    ColumnData[] columns = new ColumnData[arrays.size()];
    for (int i = 0; i < columns.length; i++) {
      ColumnData column = column(arrays.get(i), fields.get(i), from, count);
      if (column == null) {
        return null;
      }
      columns[i] = column;
    }
    return columns;
  }

  private @Nullable ColumnData column(ArrayData array, ArrowField field, long from, int count) {
    Objects.checkFromIndexSize(from, count, array.length());
    Storage storage = field.storage();
    if (field.dictionary() != null
        || storage instanceof Storage.ByteViews
        || (storage instanceof Storage.Fixed fixed && fixed.type().kind() == Kind.BINARY)) {
      return packed(array, field, from, count);
    }
    ColumnData values = values(array, field, from, count);
    return values == null || array.validity() == null
        ? values
        : values.withValidity(bits(array.validity(), from, count));
  }

  private @Nullable ColumnData values(ArrayData array, ArrowField field, long from, int count) {
    return switch (field.storage()) {
      case Storage.Bits _ -> ColumnData.values(bits(array.buffer(0), from, count));
      case Storage.Fixed fixed ->
          numbers(fixed, array.buffer(0).asSlice(Math.multiplyExact(from, fixed.width())));
      case Storage.Bytes bytes when bytes.offsetWidth() == Integer.BYTES ->
          ColumnData.strings(
              array.buffer(0).asSlice(Math.multiplyExact(from, Integer.BYTES)), array.buffer(1));
      case Storage.Bytes bytes ->
          ColumnData.strings(
              offsets(array, bytes.offsetWidth(), from, count),
              array.buffer(1).asSlice(firstOffset(array, bytes.offsetWidth(), from, count)));
      case Storage.Structs structs when structs.closed() == null -> {
        ColumnData[] fields = columns(array.children(), field.children(), from, count);
        yield fields == null ? null : ColumnData.structs(fields);
      }
      case Storage.Lists lists -> lists(array, field, lists.offsetWidth(), from, count);
      case Storage.Maps _ -> lists(array, field, Integer.BYTES, from, count);
      case Storage.FixedLists lists -> {
        ColumnData elements =
            elements(
                array,
                field,
                Math.multiplyExact(from, lists.size()),
                Math.multiplyExact(count, lists.size()));
        yield elements == null ? null : ColumnData.fixedSizeLists(elements);
      }
      default -> null;
    };
  }

  private static @Nullable ColumnData numbers(Storage.Fixed storage, MemorySegment values) {
    if (storage.type().kind() != Kind.DECIMAL) {
      return ColumnData.values(values);
    }
    return storage.width() < Long.BYTES ? null : ColumnData.decimals(values, storage.width());
  }

  private @Nullable ColumnData lists(
      ArrayData array, ArrowField field, int width, long from, int count) {
    MemorySegment offsets = offsets(array, width, from, count);
    ColumnData elements =
        elements(
            array,
            field,
            firstOffset(array, width, from, count),
            offsets.getAtIndex(PackedValues.OFFSET, count));
    return elements == null ? null : ColumnData.lists(offsets, elements);
  }

  private @Nullable ColumnData elements(ArrayData lists, ArrowField field, long from, int count) {
    return column(lists.child(0), field.children().getFirst(), from, count);
  }

  /// An array with no values need not have an offset.
  private static long firstOffset(ArrayData array, int width, long from, int count) {
    return count == 0 ? 0 : ORDER.signed(array.buffer(0), from, width);
  }

  /// In 32 bits, and starting at 0.
  private MemorySegment offsets(ArrayData array, int width, long from, int count) {
    MemorySegment offsets =
        arena.allocate(PackedValues.OFFSET, Objects.checkIndex(count, MAX_REWRITTEN) + 1L);
    long first = firstOffset(array, width, from, count);
    for (int i = 1; i <= count; i++) {
      long offset = Math.subtractExact(ORDER.signed(array.buffer(0), from + i, width), first);
      offsets.setAtIndex(PackedValues.OFFSET, i, Math.toIntExact(offset));
    }
    return offsets;
  }

  private MemorySegment bits(MemorySegment bitmap, long from, int count) {
    int shift = (int) (from & 7);
    MemorySegment source = bitmap.asSlice(from >>> 3, Math.ceilDiv((long) shift + count, 8));
    if (shift == 0) {
      return source;
    }
    MemorySegment shifted = arena.allocate(source.byteSize());
    int next = 0;
    for (long at = source.byteSize() - 1; at >= 0; at--) {
      int bits = source.get(ValueLayout.JAVA_BYTE, at) & 0xFF;
      shifted.set(ValueLayout.JAVA_BYTE, at, (byte) ((bits | next << 8) >>> shift));
      next = bits;
    }
    return shifted;
  }

  /// Copies each value from wherever its code or its view says that it lies.
  private @Nullable ColumnData packed(ArrayData array, ArrowField field, long from, int count) {
    PackedValues packed = new PackedValues(arena, Objects.checkIndex(count, MAX_REWRITTEN));
    ValueReaders.Reader present = new ByteValues(ORDER, packed::add).of(field.storage());
    if (present == null) {
      return null;
    }
    Storage.Fixed numbers =
        field.storage() instanceof Storage.Fixed fixed && fixed.type().kind() != Kind.BINARY
            ? fixed
            : null;
    int nullBytes = numbers == null ? 0 : numbers.width();
    ValueReaders.Reader reader =
        ValueReaders.decoding(
            field, ORDER, dictionaries, present, index -> packed.addNull(index, nullBytes));
    for (int i = 0; i < count; i++) {
      reader.copy(array, from + i, i);
    }
    ColumnData values =
        numbers == null
            ? ColumnData.strings(packed.offsets(), packed.bytes())
            : numbers(numbers, packed.bytes());
    MemorySegment validity = packed.validity();
    return values == null || validity == null ? values : values.withValidity(validity);
  }
}
