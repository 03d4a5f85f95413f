package dev.eddy.data;

/// True or false values.
public sealed interface BooleanColumn extends Column permits NumberViews.Booleans {
  boolean get(int row);
}
