package dev.eddy.data;

/// Floats of any width, as doubles.
public sealed interface DoubleColumn extends FixedWidthColumn permits NumberViews.Doubles {
  double get(int row);
}
