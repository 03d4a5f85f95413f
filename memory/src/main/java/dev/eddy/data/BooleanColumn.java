package dev.eddy.data;

import dev.eddy.memory.batch.NumberViews;

/// True or false values.
public sealed interface BooleanColumn extends Column permits NumberViews.Booleans {
  boolean get(int row);
}
