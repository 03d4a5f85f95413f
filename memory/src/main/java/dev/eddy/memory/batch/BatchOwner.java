package dev.eddy.memory.batch;

/// Whoever lends a batch. The batch and each of its columns keep it reachable, so its memory is
/// safe to reclaim once it has been collected.
public interface BatchOwner {
  BatchOwner NONE = () -> {};

  /// Called, at most once for each batch, when its reader learns which rows of the table it holds.
  void rowNumbersRead();
}
