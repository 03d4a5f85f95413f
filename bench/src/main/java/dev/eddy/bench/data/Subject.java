package dev.eddy.bench.data;

/// The generated tables. The Rust reference writes the first four, and Eddy the others.
public enum Subject {
  LINEITEM,
  TICKS,
  FEATURES,
  /// See [Shipments].
  SHIPMENTS,
  /// These are [Events], in so many groups.
  EVENTS_100,
  EVENTS_10K,
  EVENTS_100K,
  EVENTS_2M,
  EVENTS_ALL,
  /// See [H2o].
  H2O,
  /// See [Embeddings].
  EMBEDDINGS
}
