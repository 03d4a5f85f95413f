package dev.eddy.exec.spill;

import dev.eddy.memory.type.Type;
import java.util.List;

/// What one kind of *frame* holds. A frame is some rows in one run of bytes, laid out as flat
/// vectors are, so that they are read where they lie. It never outlives its process.
///
/// After a header come the columns, and then any row numbers. A column has a word with whether it
/// has nulls and how many string bytes or list elements; then its validity; then its values, and
/// its children. Every part is padded to a whole word.
///
/// @param kind tells it from the other formats of a stream
/// @param numbered whether the rows keep their chunk's row numbers
public record FrameFormat(int kind, List<Type> types, boolean numbered) {
  // The header's ints.
  static final int LENGTH_AT = 0;
  static final int ROWS_AT = 4;
  static final int KIND_AT = 8;
  static final int HEADER_BYTES = 16;

  static long padded(long bytes) {
    return (bytes + 7) & -8;
  }
}
