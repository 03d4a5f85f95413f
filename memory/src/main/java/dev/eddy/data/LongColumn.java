package dev.eddy.data;

import dev.eddy.memory.batch.NumberViews;

/// Integer-backed values. A u64 is given as its bits, and a decimal as its unscaled value.
public sealed interface LongColumn extends FixedWidthColumn permits NumberViews.Longs {
  long get(int row);
}
