package dev.eddy.exec.keys;

import static dev.eddy.memory.hash.LongHashTable.ABSENT;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.Mask;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.OwnCompilation;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.hash.LongHashTable;
import dev.eddy.memory.paged.PageOrder;
import dev.eddy.memory.paged.PagedBuffer;
import dev.eddy.memory.paged.PagedVector;
import dev.eddy.memory.vector.Blocks;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import java.lang.invoke.MethodHandles;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// Numbers keys of fixed-width columns, as a [KeyPacker] packs them.
///
/// A key of one word is told by its hash alone. A longer one is compared with a copy in its id's
/// record. If two have the same hash, the later one is stored under a hash of that hash. Keys that
/// a [DenseIndex] has taken over are not hashed at all.
final class WordTable extends KeyTable {
  private static final OwnCompilation ADD =
      new OwnCompilation(
          MethodHandles.lookup(),
          "add",
          Span[].class,
          Rows.class,
          Mask.class,
          int.class,
          int.class,
          Blocks.class);

  private static final OwnCompilation COMPARE =
      new OwnCompilation(
          MethodHandles.lookup(), "compare", Span.class, int.class, int.class, Blocks.class);

  private static final Span[] NO_WORDS = {};

  private final LongHashTable slots;
  private final DenseIndex dense;
  private final KeyPacker packer;
  private final PagedBuffer records;

  /// Where a record's key starts.
  private final int keyAt;

  /// The columns of each id's key as first seen, which for floats the words do not tell.
  private final PagedVector[] values;

  private final PageOrder order = new PageOrder();

  /// The keys that have had to be hashed since the [DenseIndex] took over.
  private int strays;

  /// Whether an earlier set of keys has shown that such keys are not dense, though they start so.
  private boolean sparse;

  /// @param records with room for the [#storedWords] after `firstWord` others
  WordTable(
      MemoryAccount memory,
      LongHashTable slots,
      KeyPacker packer,
      PagedBuffer records,
      int firstWord) {
    this.slots = slots;
    dense = new DenseIndex(memory, packer.types());
    this.packer = packer;
    this.records = records;
    keyAt = 8 * firstWord;
    values =
        packer.types().stream()
            .map(type -> new PagedVector(memory, type))
            .toArray(PagedVector[]::new);
  }

  /// The words of each record that a table needs for itself.
  static int storedWords(KeyPacker packer) {
    return packer.wordCount() == 1 ? 0 : packer.wordCount();
  }

  /// See [DenseIndex#couldServe].
  boolean couldBeDense(long keys) {
    return dense.couldServe(keys);
  }

  @Override
  Rows assign(Vector[] columns, Workspace w) {
    Rows codes = dense.encode(columns, this, w);
    Span[] words = dense.coveredAll() ? NO_WORDS : packer.pack(columns, w);
    Mask valid = columns.length == 1 ? columns[0].validity() : null;
    Rows ids = w.scratch().rows(columns[0].length());
    // The first row of each key that is new.
    Rows fresh = w.scratch().rows(ids.count());
    Blocks block = w.scratch().heapBlocks();
    int before = count;
    try {
      for (int from = 0; from < ids.count(); from += Blocks.LENGTH) {
        int size = Math.min(Blocks.LENGTH, ids.count() - from);
        if (words.length > 0) {
          find(words, from, size, block);
        }
        if (valid != null) {
          valid.fillWhereClear(from, size, block.moreLongs, nullId);
        }
        if (codes != null) {
          dense.getAll(codes, from, size, block);
        }
        int missing = listMissing(block.moreLongs, size, block.ints, block.moreInts);
        if (missing > 0) {
          int known = count;
          ADD.method().invokeExact(this, words, codes, valid, from, missing, block);
          fresh.distances().copyFrom(4L * (known - before), block.moreInts, count - known);
        }
        ids.distances().copyFrom(4L * from, block.ints, size);
      }
    } catch (Throwable e) {
      throw OwnCompilation.rethrow(e);
    }
    int added = count - before;
    fresh.truncate(added);
    for (int i = 0; added > 0 && i < columns.length; i++) {
      Vector column = added == ids.count() ? columns[i] : Vectors.take(columns[i], fresh, w);
      values[i].append(column, 0, added);
    }
    return ids;
  }

  /// Leaves each row's hash in the block's `longs`, and its id or ABSENT in `moreLongs`. A key that
  /// shares its hash with an earlier one is not found.
  private void find(Span[] words, int from, int size, Blocks block) throws Throwable {
    Arrays.fill(block.longs, 0, size, 0);
    for (Span word : words) {
      word.copyTo(8L * from, block.moreLongs, size);
      slots.hashInto(block.longs, block.moreLongs, size);
    }
    slots.getAll(size, block);
    int found =
        words.length == 1 ? 0 : listFound(block.moreLongs, size, block.ints, block.moreInts);
    if (found > 0) {
      order.sort(block.ints, records.pageShift(), found);
      for (int word = 0; word < words.length; word++) {
        COMPARE.method().invokeExact(this, words[word], keyAt + 8 * word, from, block);
      }
    }
  }

  private static int listFound(long[] found, int size, int[] ids, int[] rows) {
    int listed = 0;
    for (int i = 0; i < size; i++) {
      ids[listed] = (int) found[i];
      rows[listed] = i;
      listed += (int) (~found[i] >>> 63);
    }
    return listed;
  }

  /// Takes back the id of each listed row whose word differs from that at `at` in the id's record.
  @SuppressWarnings("unused") // It is called through COMPARE.
  private void compare(Span word, int at, int from, Blocks block) {
    int[] listed = order.rows();
    int[] ids = block.ints;
    int[] rows = block.moreInts;
    for (int run = 0, i = 0; run < order.runs(); run++) {
      Span page = records.pageNumbered(order.page(run));
      for (int end = order.end(run); i < end; i++) {
        int row = rows[listed[i]];
        if (page.getLong(records.offset(ids[listed[i]]) + at) != word.getLong(8L * (from + row))) {
          block.moreLongs[row] = ABSENT;
        }
      }
    }
  }

  /// Sets the ids of the rows that were not found, which may repeat each other. In place of that
  /// list, it leaves the rows that started a key.
  @SuppressWarnings("unused") // It is called through ADD.
  private void add(
      Span[] words,
      @Nullable Rows codes,
      @Nullable Mask valid,
      int from,
      int missing,
      Blocks block) {
    if (words.length > 1) {
      records.grow(count + missing);
    }
    for (int i = 0, added = 0; i < missing; i++) {
      int index = block.moreInts[i];
      int row = from + index;
      long id;
      int code = codes == null ? KeyCodes.NONE : codes.get(row);
      if (code >= 0) {
        id = dense.putIfAbsent(code, count);
      } else if (valid != null && !valid.get(row)) {
        id = findOrAddNull();
      } else if (words.length == 1) {
        id = slots.putIfStillAbsent(index, block.longs[index], count);
      } else {
        id = findOrAdd(words, row, index, block.longs[index]);
      }
      if (id == ABSENT) {
        strays += codes != null && code < 0 ? 1 : 0;
        block.moreInts[added++] = row;
        id = count++;
      }
      block.ints[index] = (int) id;
    }
  }

  private long findOrAdd(Span[] words, int row, int index, long hash) {
    long id = slots.putIfStillAbsent(index, hash, count);
    while (id != ABSENT && !holds((int) id, words, row)) {
      hash = slots.hash(hash);
      id = slots.putIfAbsent(hash, count);
    }
    if (id == ABSENT) {
      Span page = records.page(count);
      long at = records.offset(count) + keyAt;
      for (int word = 0; word < words.length; word++) {
        page.setLong(at + 8L * word, words[word].getLong(8L * row));
      }
    }
    return id;
  }

  private boolean holds(int id, Span[] words, int row) {
    Span page = records.page(id);
    long at = records.offset(id) + keyAt;
    long difference = 0;
    for (int word = 0; word < words.length; word++) {
      difference |= page.getLong(at + 8L * word) ^ words[word].getLong(8L * row);
    }
    return difference == 0;
  }

  @Override
  Vector values(int column, Rows ids, Scratch scratch) {
    return values[column].take(ids, scratch);
  }

  @Override
  void restart() {
    int keys = count;
    boolean misled = sparse || strays > keys / 4;
    boolean hashed = misled || !dense.couldServe(0);
    release();
    sparse = misled;
    slots.expect(hashed ? keys : 0);
    dense.expect(misled ? 0 : keys);
  }

  @Override
  void release() {
    super.release();
    slots.release();
    dense.release();
    strays = 0;
    sparse = false;
    for (PagedVector column : values) {
      column.release();
    }
  }
}
