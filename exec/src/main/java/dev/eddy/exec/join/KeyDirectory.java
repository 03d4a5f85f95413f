package dev.eddy.exec.join;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Rows;
import dev.eddy.memory.hash.LongHashTable;
import dev.eddy.memory.vector.Blocks;
import dev.eddy.plan.logical.JoinCondition;
import java.util.Arrays;
import java.util.List;

/// Gives each distinct key of a join's build rows an id, however many columns it has. One thread
/// builds it, and any may then search it.
///
/// The id of the first columns and that of the next make a word, which gets an id in turn. So keys
/// are told apart exactly, and no two rows are ever compared.
final class KeyDirectory {
  private enum Pass {
    INDEX_COLUMN,
    ADD_PAIRS,
    NUMBER_ROWS
  }

  final KeyColumn[] columns;

  /// The id of each build row, or [WordIds#NONE], if they were asked for.
  final IntArray rowIds;

  /// For each column after the first.
  private final WordIds[] pairs;

  private final LongHashTable.Search search = new LongHashTable.Search();

  // How far it has been built.
  private int column;
  private Pass pass = Pass.INDEX_COLUMN;
  private int done;

  KeyDirectory(List<JoinCondition.Key> keys, MemoryAccount memory, long memoryLimit) {
    columns =
        keys.stream()
            .map(key -> new KeyColumn(key.build().type(), key.nullsMatch(), memory, memoryLimit))
            .toArray(KeyColumn[]::new);
    pairs = new WordIds[Math.max(0, columns.length - 1)];
    Arrays.setAll(pairs, _ -> new WordIds(memory, memoryLimit));
    rowIds = new IntArray(memory);
  }

  /// The ids run from 0 up to this. With no columns, all rows have the same key.
  int count() {
    return columns.length == 0 ? 1 : countOf(columns.length - 1);
  }

  /// That of the columns up to `last`.
  private int countOf(int last) {
    return last == 0 ? columns[0].count() : pairs[last - 1].count();
  }

  boolean numbersRows() {
    return columns.length == 1 && columns[0].numbersRows();
  }

  boolean hasUnusedId() {
    return columns.length == 1 && columns[0].hasUnusedId();
  }

  /// About the memory that [#build] will take.
  long expectedBytes(long rows) {
    long bytes = 0;
    for (KeyColumn key : columns) {
      bytes += key.expectedBytes();
    }
    for (WordIds pair : pairs) {
      bytes += pair.expectedBytes(0, Long.MAX_VALUE, rows);
    }
    return bytes;
  }

  /// Does a bounded part of numbering the keys, and returns whether that is done.
  ///
  /// @param needsRowIds whether to fill in [#rowIds], unless there are no columns
  boolean build(int rows, boolean needsRowIds, Workspace w) {
    if (column == columns.length) {
      return true;
    }
    if (pass == Pass.INDEX_COLUMN) {
      if (columns[column].index(w)) {
        startPasses(rows);
      }
      return false;
    }
    boolean skips = pass == Pass.NUMBER_ROWS && column == columns.length - 1 && !needsRowIds;
    if (done < rows && !skips) {
      if (pass == Pass.NUMBER_ROWS || pairs[column - 1].prepare()) {
        int count = Math.min(JoinTable.STEP_ROWS, rows - done);
        visitRows(rows, count, w);
        done =
            pass == Pass.ADD_PAIRS && pairs[column - 1].startsOver(count, rows) ? 0 : done + count;
      }
    } else if (pass == Pass.NUMBER_ROWS) {
      column++;
      pass = Pass.INDEX_COLUMN;
    } else if (pairs[column - 1].seal()) {
      pass = Pass.NUMBER_ROWS;
      done = 0;
    }
    return column == columns.length;
  }

  private void startPasses(int rows) {
    done = 0;
    long words = column == 0 ? 0 : (long) countOf(column - 1) * columns[column].count();
    pass = words == 0 ? Pass.NUMBER_ROWS : Pass.ADD_PAIRS;
    if (words > 0) {
      pairs[column - 1].start(0, words - 1, rows);
    }
  }

  private void visitRows(int rows, int count, Workspace w) {
    Blocks block = w.scratch().heapBlocks();
    Rows ids = columns[column].idsOfRows(done, count, search, w);
    Rows earlier = column == 0 ? ids : rowIds.read(done, count, w.scratch());
    if (pass == Pass.ADD_PAIRS) {
      for (int from = 0; from < count; from += Blocks.LENGTH) {
        int size = Math.min(Blocks.LENGTH, count - from);
        pair(column, earlier, ids, from, size, block);
        pairs[column - 1].add(keepPresent(block.longs, size), block);
      }
      return;
    }
    Rows all = column == 0 ? ids : extend(column, earlier, ids, search, w);
    rowIds.reserve(rows);
    for (int from = 0; from < count; from += Blocks.LENGTH) {
      int size = Math.min(Blocks.LENGTH, count - from);
      all.distances().copyTo(4L * from, block.ints, size);
      rowIds.write(done + from, size, block.ints);
    }
  }

  private static int keepPresent(long[] words, int size) {
    int kept = 0;
    for (int i = 0; i < size; i++) {
      words[kept] = words[i];
      kept += (int) (~words[i] >>> 63);
    }
    return kept;
  }

  /// Puts the word of each of a block of rows in its `longs`; or -1, if either id is none.
  private void pair(int last, Rows earlier, Rows ids, int from, int size, Blocks block) {
    earlier.distances().copyTo(4L * from, block.ints, size);
    ids.distances().copyTo(4L * from, block.moreInts, size);
    long radix = columns[last].count();
    for (int i = 0; i < size; i++) {
      int a = block.ints[i];
      int b = block.moreInts[i];
      block.longs[i] = (a * radix + b) | (a | b) >> 31;
    }
  }

  /// The ids of the columns up to `last`, given those of the ones before it and its own. It
  /// overwrites `ids`.
  Rows extend(int last, Rows earlier, Rows ids, LongHashTable.Search own, Workspace w) {
    Blocks block = w.scratch().heapBlocks();
    for (int from = 0; from < ids.count(); from += Blocks.LENGTH) {
      int size = Math.min(Blocks.LENGTH, ids.count() - from);
      pair(last, earlier, ids, from, size, block);
      pairs[last - 1].find(size, block, own);
      ids.distances().copyFrom(4L * from, block.ints, size);
    }
    return ids;
  }

  /// Forgets the keys, and gives all memory back. It can be used again.
  void release() {
    for (KeyColumn key : columns) {
      key.release();
    }
    for (WordIds pair : pairs) {
      pair.release();
    }
    rowIds.release();
    column = 0;
    pass = Pass.INDEX_COLUMN;
  }
}
