package dev.eddy.data;

import dev.eddy.memory.batch.NumberViews;

/// f16 or f32 values.
public sealed interface FloatColumn extends FixedWidthColumn permits NumberViews.Floats {
  float get(int row);
}
