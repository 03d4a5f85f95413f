package dev.eddy.io.write.stage;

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
}
