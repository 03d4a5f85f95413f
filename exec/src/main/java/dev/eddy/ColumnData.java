package dev.eddy;

import dev.eddy.io.write.stage.ArrowColumn;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/// The values of one column in memory of any kind, laid out as in Arrow, for
/// [TableWriter#append(int, ColumnData...)]. Immutable. It borrows its segments.
///
/// Numbers are little-endian, bitmaps start at their least significant bit, and nothing needs to be
/// aligned. Offsets are 32-bit, one more than the rows, never fall, and need not start at 0.
public final class ColumnData {
  private final ArrowColumn column;

  private ColumnData(ArrowColumn column) {
    this.column = column;
  }

  static List<ArrowColumn> unwrap(ColumnData... columns) {
    return unwrap(columns, new ArrayList<>());
  }

  /// As [#unwrap(ColumnData...)], into a list that is used again.
  static List<ArrowColumn> unwrap(ColumnData[] columns, List<ArrowColumn> into) {
    into.clear();
    for (ColumnData data : columns) {
      into.add(data.column);
    }
    return into;
  }

  /// Values in the width of their type: a bit for a bool, 16 bytes for a UUID, nothing for the null
  /// type. Dates in days, and times in seconds or milliseconds, have 4 bytes; other temporal types
  /// 8. Unscaled decimals have 8 bytes up to 18 digits, 16 up to 38, and 32 beyond.
  public static ColumnData values(MemorySegment values) {
    return new ColumnData(ArrowColumn.ofValues(values));
  }

  /// Unscaled decimals of 8, 16 or 32 bytes each, whatever the column's precision.
  public static ColumnData decimals(MemorySegment values, int byteWidth) {
    return new ColumnData(ArrowColumn.ofDecimals(values, byteWidth));
  }

  /// UTF-8 or binary values: row `i` is the bytes from offset `i` up to offset `i + 1`.
  public static ColumnData strings(MemorySegment offsets, MemorySegment bytes) {
    return new ColumnData(ArrowColumn.ofStrings(offsets, bytes));
  }

  public static ColumnData structs(ColumnData... fields) {
    return new ColumnData(ArrowColumn.ofStructs(unwrap(fields)));
  }

  /// Row `i` is the elements from offset `i` up to offset `i + 1`. The elements of a map are
  /// [#structs] of its keys and its values.
  public static ColumnData lists(MemorySegment offsets, ColumnData elements) {
    return new ColumnData(ArrowColumn.ofLists(offsets, elements.column));
  }

  /// Null rows have their elements too.
  public static ColumnData fixedSizeLists(ColumnData elements) {
    return new ColumnData(ArrowColumn.ofFixedSizeLists(elements.column));
  }

  /// The same values, null wherever `bitmap` has a clear bit. What lies under a null is ignored.
  public ColumnData withValidity(MemorySegment bitmap) {
    return new ColumnData(column.withValidity(bitmap));
  }
}
