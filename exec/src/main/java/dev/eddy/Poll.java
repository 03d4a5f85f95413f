package dev.eddy;

/// What [Cursor#poll] found.
public enum Poll {
  /// [Cursor#batch] holds new rows.
  BATCH,
  /// Some work was done. Poll again, as soon as suits the event loop.
  AGAIN,
  /// A read is under way. The [Cursor#onReady] callback runs when it is worth polling again.
  WAITING,
  /// There are no more rows.
  DONE
}
