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
  private static final int KEY_COST = 8;
  private static final int BYTES_PER_COST = 16;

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

  /// The most work that comparing a row with another can take, in the units of [Work].
  long comparisonCost(Block block, int row) {
    long cost = 1;
    for (KeyColumn key : keys) {
      int bytes = key.isString ? block.plane(key.firstPlane).getInt(8L * row) : 0;
      cost += KEY_COST + bytes / BYTES_PER_COST;
    }
    return cost;
  }

  /// Orders two rows by their keys.
  int compare(Block a, int aRow, Block b, int bRow) {
    return compareFrom(0, a, aRow, b, bRow);
  }

  /// Orders two rows whose keys before `firstKey` are equal.
  int compareFrom(int firstKey, Block a, int aRow, Block b, int bRow) {
    for (int key = firstKey; key < keys.length; key++) {
      int sign = keys[key].compare(a, aRow, b, bRow, strings);
      if (sign != 0) {
        return sign;
      }
    }
    return 0;
  }
}
