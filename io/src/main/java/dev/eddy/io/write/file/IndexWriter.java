package dev.eddy.io.write.file;

import dev.eddy.encodings.wire.ByteOutput;
import dev.eddy.encodings.wire.FlatBuilder;
import dev.eddy.io.index.FileKeys;
import dev.eddy.io.index.IndexBlock;
import dev.eddy.io.index.IndexHash;
import dev.eddy.io.index.KeyBuffer;
import dev.eddy.io.index.KeyFormat;
import dev.eddy.io.index.StoredIndex;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Span;
import java.util.Arrays;
import java.util.List;

/// Writes one stored index, from keys that come in the order of an [IndexBlock]. For the writer's
/// thread.
public final class IndexWriter {
  private final WriteContext context;
  private final List<Integer> columns;
  private final boolean isWord;
  private final long keyCount;
  private final long cellCount;

  // The block and the page of the filter that are being filled.
  private final ByteOutput entries;
  private final ByteOutput keys;
  private final ByteOutput cells;

  // For the segments that have been written.
  private final ByteOutput lastHashes;
  private final ByteOutput blockNumbers;
  private final ByteOutput pageNumbers;

  private final ByteOutput previousKey;
  private long previousHash;
  private long added;
  private boolean distinct = true;
  private long minWord = -1;
  private long maxWord;

  IndexWriter(WriteContext context, List<Integer> columns, KeyFormat format, long keyCount) {
    isWord = format.isWord();
    this.context = context;
    this.columns = columns;
    this.keyCount = keyCount;
    cellCount = IndexHash.cellCount(keyCount);
    MemoryAccount memory = context.memory();
    entries = new ByteOutput(memory);
    keys = new ByteOutput(memory);
    cells = new ByteOutput(memory);
    lastHashes = new ByteOutput(memory);
    blockNumbers = new ByteOutput(memory);
    pageNumbers = new ByteOutput(memory);
    previousKey = new ByteOutput(memory);
  }

  /// Adds the next entry, of as many as were announced.
  ///
  /// @param length 0 for a key that is a word
  public void add(long hash, Span key, long at, int length, long row) {
    long word = isWord ? IndexHash.wordOf(hash) : KeyBuffer.wordOf(key, at, length);
    distinct &=
        added == 0
            || hash != previousHash
            || Span.compare(previousKey.span(), 0, (int) previousKey.length(), key, at, length)
                != 0;
    previousHash = hash;
    minWord = Long.compareUnsigned(word, minWord) < 0 ? word : minWord;
    maxWord = Long.compareUnsigned(word, maxWord) > 0 ? word : maxWord;
    if (entries.length() == 0) {
      entries.putLong(0);
    }
    entries.putLong(hash);
    entries.putLong(row | keys.length() << IndexBlock.ROW_BITS);
    previousKey.truncate(0);
    if (length > 0) {
      previousKey.put(key, at, length);
      keys.put(key, at, length);
    }
    addToFilter(hash);
    if (++added == keyCount || entries.length() + keys.length() >= IndexBlock.TARGET_BYTES) {
      writeBlock();
    }
    if (added == keyCount) {
      writePagesBefore(Math.ceilDiv(cellCount, StoredIndex.CELLS_PER_PAGE));
    }
  }

  private void writeBlock() {
    entries.span().setLong(0, entries.length() / IndexBlock.ENTRY_BYTES);
    if (keys.length() > 0) {
      entries.put(keys.span(), 0, keys.length());
    }
    blockNumbers.putInt(write(entries));
    lastHashes.putLong(previousHash);
    keys.truncate(0);
  }

  private void addToFilter(long hash) {
    long cell = IndexHash.cellOf(hash, cellCount);
    writePagesBefore(cell / StoredIndex.CELLS_PER_PAGE);
    long at = cell % StoredIndex.CELLS_PER_PAGE * IndexHash.CELL_BYTES;
    Span page = currentPage();
    page.setLong(at, page.getLong(at) | IndexHash.bitsOf(hash, 0));
    page.setLong(at + 8, page.getLong(at + 8) | IndexHash.bitsOf(hash, 1));
  }

  private Span currentPage() {
    if (cells.length() == 0) {
      long left = cellCount - pageNumbers.length() / 4 * StoredIndex.CELLS_PER_PAGE;
      cells.zeros(Math.min(left, StoredIndex.CELLS_PER_PAGE) * IndexHash.CELL_BYTES);
    }
    return cells.span();
  }

  private void writePagesBefore(long page) {
    while (pageNumbers.length() / 4 < page) {
      currentPage();
      pageNumbers.putInt(write(cells));
    }
  }

  private int write(ByteOutput bytes) {
    int number = context.segments().write(bytes.span(), bytes.length());
    bytes.truncate(0);
    context.writeOutput();
    return number;
  }

  /// Appends its table to the file's [FileKeys].
  long describe(FlatBuilder flat, ByteOutput out) {
    int reference = FlatBuilder.REFERENCE;
    long table = flat.table(2, reference, 8, 1, 8, 8, reference, reference);
    flat.set(table, FileKeys.VERSION, 2, FileKeys.INDEX_VERSION);
    flat.set(table, FileKeys.KEY_COUNT, 8, keyCount);
    flat.set(table, FileKeys.DISTINCT, 1, distinct ? 1 : 0);
    flat.set(table, FileKeys.MIN_WORD, 8, minWord);
    flat.set(table, FileKeys.MAX_WORD, 8, maxWord);
    flat.link(table, FileKeys.COLUMNS, flat.ints(columns));
    flat.link(table, FileKeys.LAST_HASHES, vector(flat, out, 8, lastHashes));
    flat.link(table, FileKeys.SEGMENTS, vector(flat, out, 4, blockNumbers, pageNumbers));
    return table;
  }

  private static long vector(FlatBuilder flat, ByteOutput out, int size, ByteOutput... parts) {
    long bytes = Arrays.stream(parts).mapToLong(ByteOutput::length).sum();
    long vector = flat.vector((int) (bytes / size), size);
    long at = vector + 4;
    for (ByteOutput part : parts) {
      out.span().copyFrom(at, part.span(), 0, part.length());
      at += part.length();
    }
    return vector;
  }

  void release() {
    List.of(entries, keys, cells, lastHashes, blockNumbers, pageNumbers, previousKey)
        .forEach(ByteOutput::release);
  }
}
