package dev.eddy.memory.type;

/// How a flat vector holds the values of a type. Each is one of Arrow's layouts.
public enum Shape {
  /// Nothing but a validity mask with no bit set.
  NULLS,
  /// One bit for each row.
  BITS,
  /// `Type.width()` bytes for each row.
  FIXED,
  /// A 16-byte view for each row, and the buffers that long values point into.
  VIEWS,
  /// One vector for each field.
  STRUCT,
  /// An i32 offset and an i32 size for each row, and a vector of elements.
  LIST,
  /// A vector of elements, `Type.listSize()` for each row.
  FIXED_LIST
}
