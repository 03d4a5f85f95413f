package dev.eddy.data;

import dev.eddy.memory.batch.NumberViews;

/// Floats of any width, as doubles.
public sealed interface DoubleColumn extends FixedWidthColumn permits NumberViews.Doubles {
  double get(int row);
}
