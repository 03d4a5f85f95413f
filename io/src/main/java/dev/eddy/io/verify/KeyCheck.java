package dev.eddy.io.verify;

/// Tests something that a file says about several columns together, though it is given them one
/// after another.
interface KeyCheck {
  /// What messages call it.
  String name();

  /// Comes before any value.
  default void start() {}

  /// Where the values of a top-level column go.
  ValueSink sinkFor(int column);

  /// Comes after all values.
  ///
  /// @throws CorruptFileException if the test has failed
  void finish();

  void release();
}
