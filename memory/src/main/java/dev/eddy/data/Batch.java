package dev.eddy.data;

import dev.eddy.memory.batch.BatchView;

/// Some rows of a result, by column.
///
/// A cursor's batch and its columns are borrowed: they belong to the thread that drives the cursor,
/// until its next call on the cursor. After that they throw, or show that cursor's current batch.
///
/// `toString` gives its first 50 rows as a table for people to read, and allocates.
public sealed interface Batch extends Columns permits RetainedBatch, BatchView {
  int rowCount();

  /// The number of a row in its table, or -1 for a requested row that was filtered out.
  long rowIndex(int row);

  /// Copies this batch off-heap, under the engine's memory limit, so that it outlives the cursor's
  /// next call. The caller must close the copy.
  RetainedBatch retain();
}
