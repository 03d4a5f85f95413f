package dev.eddy.exec.window;

import dev.eddy.memory.GrowableBuffer;
import dev.eddy.memory.Mask;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.VectorBuilder;
import dev.eddy.plan.term.Term;
import java.util.List;

/// Owns copies of some consecutive rows of a [RowQueue]. Nothing reads them until it is sealed.
final class RowBlock {
  private final VectorBuilder[] builders;

  /// The input's columns, and then the queue's constants.
  final Vector[] columns;

  /// A set bit for each row that starts a partition.
  final Mask partitionStarts = new Mask();

  /// A set bit for each row that starts a partition, or is not a peer of the row before it.
  final Mask peerStarts = new Mask();

  private final GrowableBuffer partitionWords;
  private final GrowableBuffer peerWords;
  private int size;

  RowBlock(List<Term.Column> inputs, int columnCount, MemoryAccount memory) {
    builders =
        inputs.stream()
            .map(input -> new VectorBuilder(memory, input.type()))
            .toArray(VectorBuilder[]::new);
    columns = new Vector[columnCount];
    partitionWords = new GrowableBuffer(memory);
    peerWords = new GrowableBuffer(memory);
  }

  int size() {
    return size;
  }

  /// Copies rows of flat vectors.
  void append(Chunk rows, int from, int count) {
    for (int i = 0; i < builders.length; i++) {
      builders[i].append(rows.column(i), from, count);
    }
    size += count;
  }

  /// Makes the columns readable, and clears both masks.
  void seal() {
    resetColumns();
    partitionStarts
        .wrap(partitionWords.reserve(Mask.byteSize(size)), size)
        .fill(false)
        .clearPadding();
    peerStarts.wrap(peerWords.reserve(Mask.byteSize(size)), size).fill(false).clearPadding();
  }

  /// Undoes what a later stage has done to the flyweights.
  void resetColumns() {
    for (int i = 0; i < builders.length; i++) {
      columns[i] = builders[i].vector();
    }
  }

  /// Forgets the rows, and keeps the memory.
  void clear() {
    size = 0;
    for (VectorBuilder builder : builders) {
      builder.clear();
    }
  }

  void release() {
    size = 0;
    for (VectorBuilder builder : builders) {
      builder.release();
    }
    partitionWords.release();
    peerWords.release();
  }
}
