package dev.eddy.io.write.stage;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A caller's buffers for one column, in Arrow's layout. It borrows them.
///
/// @param decimalWidth the bytes of each unscaled decimal; 0 for the width of the column's type
public record ArrowColumn(
    Form form,
    MemorySegment values,
    int decimalWidth,
    MemorySegment offsets,
    @Nullable MemorySegment validity,
    List<ArrowColumn> children) {
  /// Each is named after the factory that makes it.
  public enum Form {
    VALUES,
    STRINGS,
    STRUCTS,
    LISTS,
    FIXED_SIZE_LISTS
  }

  public ArrowColumn {
    requireNonNull(values);
    requireNonNull(offsets);
  }

  public static ArrowColumn ofValues(MemorySegment values) {
    return new ArrowColumn(Form.VALUES, values, 0, MemorySegment.NULL, null, List.of());
  }

  public static ArrowColumn ofDecimals(MemorySegment values, int byteWidth) {
    if (byteWidth != 8 && byteWidth != 16 && byteWidth != 32) {
      throw new IllegalArgumentException("a decimal has 8, 16 or 32 bytes, not " + byteWidth);
    }
    return new ArrowColumn(Form.VALUES, values, byteWidth, MemorySegment.NULL, null, List.of());
  }

  public static ArrowColumn ofStrings(MemorySegment offsets, MemorySegment bytes) {
    return new ArrowColumn(Form.STRINGS, bytes, 0, offsets, null, List.of());
  }

  public static ArrowColumn ofStructs(List<ArrowColumn> fields) {
    return new ArrowColumn(Form.STRUCTS, MemorySegment.NULL, 0, MemorySegment.NULL, null, fields);
  }

  public static ArrowColumn ofLists(MemorySegment offsets, ArrowColumn elements) {
    return new ArrowColumn(Form.LISTS, MemorySegment.NULL, 0, offsets, null, List.of(elements));
  }

  public static ArrowColumn ofFixedSizeLists(ArrowColumn elements) {
    return new ArrowColumn(
        Form.FIXED_SIZE_LISTS, MemorySegment.NULL, 0, MemorySegment.NULL, null, List.of(elements));
  }

  public ArrowColumn withValidity(MemorySegment bitmap) {
    return new ArrowColumn(form, values, decimalWidth, offsets, requireNonNull(bitmap), children);
  }
}
