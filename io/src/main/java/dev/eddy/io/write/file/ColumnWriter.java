package dev.eddy.io.write.file;

import dev.eddy.encodings.wire.FlatBuilder;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;

/// Turns the rows of one column into segments, and then into its part of the layout tree.
sealed interface ColumnWriter permits LeafWriter, StructWriter {
  /// Structs are split into their fields, and every other type is one leaf.
  static ColumnWriter of(Type type, WriteContext context) {
    return isSplit(type) ? new StructWriter(type, context) : new LeafWriter(type, context, true);
  }

  static boolean isSplit(Type type) {
    return type.shape() == Shape.STRUCT && type.extension() == null;
  }

  /// Copies `count` rows of a flat vector, starting at `from`.
  void append(Vector values, int from, int count);

  /// Has the buffered rows and any open dictionary written, which frees their memory. That is done
  /// once the queue is empty. More rows may follow.
  void flush();

  /// Ends the last zone of a column that is flushed, and writes the zone tables. They come last, so
  /// that one read finds those of neighbouring columns. No rows may follow.
  void finishZones();

  /// Returns the position of the column's node.
  long writeLayout(LayoutWriter layouts);

  /// Returns the position of the column's entry in the file's statistics.
  long writeStatistics(FlatBuilder flat);

  void release();
}
