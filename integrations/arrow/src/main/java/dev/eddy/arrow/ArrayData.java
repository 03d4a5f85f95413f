package dev.eddy.arrow;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// One Arrow array. It borrows its buffers, whose contents nothing has checked.
///
/// @param validity null if no value is
/// @param buffers those after the validity, in Arrow's order
record ArrayData(
    long length,
    @Nullable MemorySegment validity,
    List<MemorySegment> buffers,
    List<ArrayData> children) {

  boolean isNull(long row) {
    return validity != null && !bit(validity, row);
  }

  MemorySegment buffer(int index) {
    return buffers.get(index);
  }

  ArrayData child(int index) {
    return children.get(index);
  }

  static boolean bit(MemorySegment bits, long index) {
    return (bits.get(ValueLayout.JAVA_BYTE, index >>> 3) >> (index & 7) & 1) != 0;
  }
}
