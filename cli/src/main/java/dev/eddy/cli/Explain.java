package dev.eddy.cli;

/// Whether a plan is printed in place of the rows.
enum Explain {
  NO,
  PLAN,

  /// The query runs, and its plan shows each operator's rows and time.
  ANALYZE
}
