package dev.eddy.exec.sort;

import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.type.Shape;
import dev.eddy.plan.logical.Relation;
import dev.eddy.plan.term.Term;
import java.util.ArrayList;
import java.util.List;

/// What the threads of one sort share, so that one can take over another's blocks and strings. It
/// keeps the descriptors of free blocks, and a warm sort then makes no garbage. Thread-safe.
final class SortContext {
  final MemoryAccount memory;
  final RowLayout layout;
  final StringPages strings;

  /// The keys that can tell rows apart.
  final KeyColumn[] keys;

  private final List<Block> free = new ArrayList<>(0);

  /// @param terms what each column holds
  SortContext(List<Term.Column> terms, List<Relation.SortKey> keys, MemoryAccount memory) {
    this.memory = memory;
    layout = new RowLayout(terms);
    strings = new StringPages(memory);
    this.keys =
        keys.stream()
            .filter(key -> key.column().type().shape() != Shape.NULLS)
            .map(key -> new KeyColumn(layout, terms.indexOf(key.column()), key.descending()))
            .toArray(KeyColumn[]::new);
  }

  /// An empty block, to be given to [#release].
  synchronized Block newBlock() {
    return free.isEmpty() ? new Block(this) : free.removeLast();
  }

  void release(Block block) {
    block.release();
    synchronized (this) {
      free.add(block);
    }
  }

  /// Orders two rows by their keys.
  int compare(Block a, int aRow, Block b, int bRow) {
    for (KeyColumn key : keys) {
      int sign = key.compare(a, aRow, b, bRow, strings);
      if (sign != 0) {
        return sign;
      }
    }
    return 0;
  }
}
