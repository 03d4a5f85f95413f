package dev.eddy;

import static java.util.Objects.requireNonNull;

import dev.eddy.io.write.stage.ArrowColumn;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;

/// The values of one column in memory of any kind, laid out as in Arrow, for
/// [TableWriter#append(int, ColumnData...)]. Immutable. It borrows its segments.
///
/// Numbers are little-endian, bitmaps start at their least significant bit, and nothing needs to be
/// aligned. Offsets are 32-bit, one more than the rows, never fall, and need not start at 0.
public final class ColumnData {
  final ArrowColumn column;

  private ColumnData(ArrowColumn column) {
    this.column = column;
  }

  private static ColumnData of(
      ArrowColumn.Form form, MemorySegment values, MemorySegment offsets, ColumnData... children) {
    return new ColumnData(
        new ArrowColumn(
            form, requireNonNull(values), 0, requireNonNull(offsets), null, unwrap(children)));
  }

  static List<ArrowColumn> unwrap(ColumnData... columns) {
    return Arrays.stream(columns).map(data -> data.column).toList();
  }

  /// Values in the width of their type: a bit for a bool, 16 bytes for a UUID, nothing for the null
  /// type. Dates in days, and times in seconds or milliseconds, have 4 bytes; other temporal types
  /// 8. Unscaled decimals have 8 bytes up to 18 digits, 16 up to 38, and 32 beyond.
  public static ColumnData values(MemorySegment values) {
    return of(ArrowColumn.Form.VALUES, values, MemorySegment.NULL);
  }

  /// Unscaled decimals of 8, 16 or 32 bytes each, whatever the column's precision.
  public static ColumnData decimals(MemorySegment values, int byteWidth) {
    if (byteWidth != 8 && byteWidth != 16 && byteWidth != 32) {
      throw new IllegalArgumentException("a decimal has 8, 16 or 32 bytes, not " + byteWidth);
    }
    return new ColumnData(
        new ArrowColumn(
            ArrowColumn.Form.VALUES,
            requireNonNull(values),
            byteWidth,
            MemorySegment.NULL,
            null,
            List.of()));
  }

  /// UTF-8 or binary values: row `i` is the bytes from offset `i` up to offset `i + 1`.
  public static ColumnData strings(MemorySegment offsets, MemorySegment bytes) {
    return of(ArrowColumn.Form.STRINGS, bytes, offsets);
  }

  public static ColumnData structs(ColumnData... fields) {
    return of(ArrowColumn.Form.STRUCTS, MemorySegment.NULL, MemorySegment.NULL, fields);
  }

  /// Row `i` is the elements from offset `i` up to offset `i + 1`. The elements of a map are
  /// [#structs] of its keys and its values.
  public static ColumnData lists(MemorySegment offsets, ColumnData elements) {
    return of(ArrowColumn.Form.LISTS, MemorySegment.NULL, offsets, elements);
  }

  /// Null rows have their elements too.
  public static ColumnData fixedSizeLists(ColumnData elements) {
    return of(ArrowColumn.Form.FIXED_SIZE_LISTS, MemorySegment.NULL, MemorySegment.NULL, elements);
  }

  /// The same values, null wherever `bitmap` has a clear bit. What lies under a null is ignored.
  public ColumnData withValidity(MemorySegment bitmap) {
    return new ColumnData(
        new ArrowColumn(
            column.form(),
            column.values(),
            column.decimalWidth(),
            column.offsets(),
            requireNonNull(bitmap),
            column.children()));
  }
}
