package dev.eddy.exec.context;

/// Ways of saving work. Tests switch each off to show that it changes no answer, and benchmarks to
/// show what it buys.
public enum Mechanism {
  /// Skipping rows, conjuncts and aggregation on the word of statistics.
  PRUNING,
  /// Sorting conjuncts by their measured cost.
  ORDERING,
  /// Pushing a test down to encoded arrays and dictionaries, in place of decoding first.
  MATCHING,
  /// Holding a segment for the later splits that it spans.
  DECODE_CACHE
}
