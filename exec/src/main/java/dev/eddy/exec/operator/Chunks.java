package dev.eddy.exec.operator;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.memory.compute.Vectors;

/// Picks rows out of chunks.
final class Chunks {
  private Chunks() {}

  /// Leaves only the listed rows in a chunk. Its vectors then live in scratch memory.
  static void keep(Chunk chunk, Rows rows, Workspace w) {
    Span numbers = chunk.rowIndices(rows, w.scratch()).data();
    for (int i = 0; i < chunk.columnCount(); i++) {
      chunk.setColumn(i, Vectors.takeUnexpanded(chunk.column(i), rows, w));
    }
    chunk.setRows(rows.count(), numbers);
  }
}
