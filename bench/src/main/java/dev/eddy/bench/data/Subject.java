package dev.eddy.bench.data;

/// The generated tables that the Rust reference writes.
public enum Subject {
  LINEITEM,
  TICKS,
  FEATURES,
  /// See [Shipments].
  SHIPMENTS
}
