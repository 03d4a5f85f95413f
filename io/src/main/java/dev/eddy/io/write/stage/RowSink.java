package dev.eddy.io.write.stage;

import dev.eddy.memory.vector.Vector;

/// Where a [RowInput] sends its rows: a file, say. It is called under the input's lock.
public interface RowSink {
  /// About how many bytes of rows to stage or import before they are appended. It may change at any
  /// time, and is asked often.
  long stepBytes();

  /// Whether the input should give back the memory that it is not using.
  boolean isShortOfMemory();

  /// Copies the first `count` rows of a struct of flat columns, whose values suit their types.
  void append(Vector columns, int count);

  /// Says that a row is a delete. It is the one that will follow `staged` more.
  default void markDelete(int staged) {
    throw new UnsupportedOperationException("this sink takes no deletes");
  }

  /// Follows the appends of one call on the input. The next call may be long in coming.
  void endCall();

  /// Frees all memory. It is called once, and also after any failure.
  void close();
}
