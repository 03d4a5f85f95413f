package dev.eddy.exec.keys;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.error.LimitReachedException;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Rows;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.hash.LongHashTable;
import dev.eddy.memory.paged.PagedBuffer;
import dev.eddy.memory.paged.Pages;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Blocks;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Numbers the distinct keys of one or more columns from 0, in the order first seen, and keeps
/// them. Null is a value, and so are all NaNs together, and both zeros together.
///
/// One hash table holds every key, however many columns it has. Among several, some get [ColumnIds]
/// first. An [IdCache] in front of the table spares the hashing where the keys' ranges are small.
///
/// One thread at a time. After a failure it can only be released.
public final class KeyIds {
  /// It leaves room in an int for a few rows of each key.
  private static final int MAX_COUNT = 1 << 29;

  private final KeyTable table;
  private final IdCache cache;
  private final PagedBuffer records;
  private final int recordWords;

  /// For each of several columns that could use them; or else null.
  private final @Nullable ColumnIds[] columnIds;

  /// The columns that are being numbered.
  private final Vector[] columns;

  /// Whether each of those is as the table takes it.
  private final boolean[] fixed;

  private boolean sawDictionary;

  /// @param recordWords the longs that the caller wants in each key's record
  public KeyIds(MemoryAccount memory, List<Type> types, int recordWords) {
    this.recordWords = recordWords;
    columns = new Vector[types.size()];
    fixed = new boolean[types.size()];
    columnIds = new ColumnIds[types.size()];
    cache = new IdCache(memory, types);
    LongHashTable slots = LongHashTable.withLargePages(memory);
    if (types.size() == 1 && types.getFirst().shape() == Shape.VIEWS) {
      table = new TextTable(memory, slots, types.getFirst());
      records = newRecords(memory, recordWords);
      return;
    }
    List<Type> stored = new ArrayList<>(types);
    for (int i = 0; types.size() > 1 && i < types.size(); i++) {
      if (ColumnIds.suits(types.get(i))) {
        ColumnIds ids = new ColumnIds(memory, types.get(i));
        columnIds[i] = ids;
        stored.set(i, ids.storedType);
      }
    }
    KeyPacker packer = new KeyPacker(stored);
    records = newRecords(memory, recordWords + WordTable.storedWords(packer));
    table = new WordTable(memory, slots, packer, records, recordWords);
  }

  /// Records of so many longs, in pages that suit visits in any order.
  public static PagedBuffer newRecords(MemoryAccount memory, int words) {
    return new PagedBuffer(memory, 8 * Math.max(words, 1), Pages.largePageBytes(memory));
  }

  public int count() {
    return table.count();
  }

  /// The fewest threads on which partitioning keys like these, of which there will be about `keys`,
  /// is quicker than this table is on one.
  public int threadsToPartition(long keys) {
    // While a column's new values keep coming, the range of their ids grows as fast as the keys do.
    boolean idsGrow = false;
    for (ColumnIds ids : columnIds) {
      idsGrow |= ids != null && ids.count() > count() / 2;
    }
    boolean dense = table instanceof WordTable words && words.couldBeDense(idsGrow ? 0 : keys);
    // Partitions lose dictionaries, and the density of several columns.
    if (sawDictionary || (dense && columns.length > 1)) {
      return 4;
    }
    // Copying and hashing a string twice costs what its cache misses do.
    return dense ? 3 : table instanceof TextTable ? 2 : 1;
  }

  /// A record for each id, and perhaps some to spare. Its first longs are the caller's, and start
  /// as zeros. A key that must be compared lies after them, so that one cache miss brings both.
  public PagedBuffer records() {
    return records;
  }

  /// The id of each row, in scratch. The keys are the first columns of `rows`, in any form.
  public Rows assign(Chunk rows, Workspace w) {
    for (int i = 0; i < columns.length; i++) {
      columns[i] = rows.column(i);
    }
    return assignColumns(w);
  }

  /// As [#assign(Chunk, Workspace)], for keys of one column.
  public Rows assign(Vector column, Workspace w) {
    columns[0] = column;
    return assignColumns(w);
  }

  private Rows assignColumns(Workspace w) {
    for (int i = 0; i < columns.length; i++) {
      ColumnIds ids = columnIds[i];
      if (ids != null && count() == 0) {
        ids.start(columns[i]);
      }
      fixed[i] = false;
      if (columns[i].codes() == null) {
        fix(i, w);
      } else {
        sawDictionary = true;
      }
    }
    Rows codes = cache.encode(columns, w);
    if (codes == null) {
      return hash(w);
    }
    Rows ids = cache.find(codes, w);
    if (!IdCache.areKnown(ids)) {
      Rows unknown = IdCache.unknownRows(ids, w.scratch());
      Rows firsts = cache.firstOfEachCode(codes, unknown, w.scratch());
      for (int i = 0; i < columns.length; i++) {
        columns[i] = Vectors.takeUnexpanded(columns[i], firsts, w);
      }
      cache.learn(codes, firsts, hash(w));
      cache.find(codes, unknown, ids);
    }
    return ids;
  }

  /// Makes a column as the table takes it: flat, and perhaps with ids in place of its values.
  private void fix(int index, Workspace w) {
    if (!fixed[index]) {
      ColumnIds ids = activeIds(index);
      columns[index] =
          ids == null ? Vectors.flatten(columns[index], w) : ids.encode(columns[index], w);
      fixed[index] = true;
    }
  }

  private @Nullable ColumnIds activeIds(int column) {
    ColumnIds ids = columnIds[column];
    return ids != null && ids.isActive() ? ids : null;
  }

  private Rows hash(Workspace w) {
    for (int i = 0; i < columns.length; i++) {
      fix(i, w);
    }
    Rows ids = table.assign(columns, w);
    if (count() > MAX_COUNT) {
      throw new LimitReachedException("there are more than " + MAX_COUNT + " distinct values");
    }
    if (recordWords > 0) {
      records.grow(count());
    }
    return ids;
  }

  /// For keys of one column of strings: as [BytesHashTable#getAll], with ids for values. Any thread
  /// may call it, once no more keys are added.
  public void findText(
      Vector strings, int from, int count, Blocks block, LongHashTable.Search search) {
    ((TextTable) table).find(strings, from, count, block, search);
  }

  /// As [#assign(Chunk, Workspace)] if every key can be found without hashing; or else null. It
  /// adds none.
  public @Nullable Rows findKnown(Chunk rows, Workspace w) {
    for (int i = 0; i < columns.length; i++) {
      columns[i] = rows.column(i);
      if (columns[i].codes() == null && activeIds(i) != null) {
        return null;
      }
    }
    Rows codes = cache.encodeAsIs(columns, w);
    Rows ids = codes == null ? null : cache.find(codes, w);
    return ids != null && IdCache.areKnown(ids) ? ids : null;
  }

  /// One column of the listed keys, as first seen, in scratch. Long strings are borrowed until
  /// [#release].
  public Vector values(int column, Rows ids, Scratch scratch) {
    Vector stored = table.values(column, ids, scratch);
    ColumnIds theirs = activeIds(column);
    return theirs == null ? stored : theirs.decode(stored, scratch);
  }

  /// Forgets every key, and gives all memory back. It can be used again.
  public void release() {
    release(false);
  }

  /// @param expectsAsMany whether about as many keys come next, which spares growing in steps
  public void release(boolean expectsAsMany) {
    if (expectsAsMany) {
      table.restart();
    } else {
      table.release();
    }
    cache.release();
    sawDictionary = false;
    records.release();
    for (ColumnIds ids : columnIds) {
      if (ids != null) {
        ids.release(expectsAsMany);
      }
    }
  }
}
