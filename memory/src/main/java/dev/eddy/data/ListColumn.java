package dev.eddy.data;

import dev.eddy.memory.batch.NestedViews;

/// Lists: row `r` holds `length(r)` rows of [#elements], starting at `offset(r)`.
///
/// Lists may share elements or leave some unused, and need not lie in order.
public sealed interface ListColumn extends Column permits NestedViews.Lists {
  int offset(int row);

  int length(int row);

  Column elements();
}
