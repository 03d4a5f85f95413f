package dev.eddy.data;

import dev.eddy.memory.batch.NumberViews;
import java.lang.foreign.MemorySegment;

/// A column whose values can be copied out in bulk.
public sealed interface FixedWidthColumn extends Column
    permits LongColumn,
        FloatColumn,
        DoubleColumn,
        NumberViews.Longs,
        NumberViews.Floats,
        NumberViews.Doubles {
  /// Writes every row to `target` from byte `offset`, little-endian, as the Java type that `get`
  /// returns. A null is written as 0.
  void copyTo(MemorySegment target, long offset);
}
