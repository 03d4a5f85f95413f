package dev.eddy.exec.keys;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.Rows;
import dev.eddy.memory.hash.LongHashTable;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;

/// A hash table that numbers keys in the order first seen. One thread at a time.
///
/// It searches for a block of rows at once, so that their cache misses overlap. It then adds those
/// that it did not find, one by one and in order, while their slots are still in the cache.
abstract class KeyTable {
  int count;

  /// The id of null, for keys of one column; negative while there has been none.
  int nullId = (int) LongHashTable.ABSENT;

  final int count() {
    return count;
  }

  /// The id of each row of some flat columns, in scratch.
  abstract Rows assign(Vector[] columns, Workspace w);

  abstract Vector values(int column, Rows ids, Scratch scratch);

  /// As the hash tables' `putIfAbsent`, with [#count] as the value.
  final long findOrAddNull() {
    if (nullId >= 0) {
      return nullId;
    }
    nullId = count;
    return LongHashTable.ABSENT;
  }

  /// Copies what was found to `ids`, lists the rows that have none, and returns their number.
  static int listMissing(long[] found, int size, int[] ids, int[] missing) {
    int all = 0;
    for (int i = 0; i < size; i++) {
      ids[i] = (int) found[i];
      all |= ids[i];
    }
    int listed = 0;
    for (int i = 0; all < 0 && i < size; i++) {
      missing[listed] = i;
      listed += ids[i] >>> 31;
    }
    return listed;
  }

  /// As [#release], and gets ready for about as many keys again, which spares growing in steps.
  abstract void restart();

  void release() {
    count = 0;
    nullId = (int) LongHashTable.ABSENT;
  }
}
