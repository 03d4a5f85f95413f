package dev.eddy.exec.sort;

import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.VectorBuilder;
import dev.eddy.plan.logical.Relation;
import java.util.List;

/// Owns a copy of one row's sort keys, for a [RowOrder] to compare others with. One thread at a
/// time.
final class BoundRow {
  private final RowOrder order;
  private final VectorBuilder[] copies;
  private final Vector[] keys;

  BoundRow(List<Relation.SortKey> keys, RowOrder order, MemoryAccount memory) {
    this.order = order;
    copies =
        keys.stream()
            .map(key -> new VectorBuilder(memory, key.column().type()))
            .toArray(VectorBuilder[]::new);
    this.keys = new Vector[copies.length];
  }

  /// Copies a row of flat vectors.
  void set(Chunk rows, int row) {
    for (int key = 0; key < copies.length; key++) {
      copies[key].clear();
      copies[key].append(rows.column(order.column(key)), row, 1);
      keys[key] = copies[key].vector();
    }
  }

  /// A vector of one row.
  Vector key(int key) {
    return keys[key];
  }

  void release() {
    for (VectorBuilder copy : copies) {
      copy.release();
    }
  }
}
