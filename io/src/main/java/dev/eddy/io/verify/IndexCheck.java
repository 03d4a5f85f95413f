package dev.eddy.io.verify;

import dev.eddy.encodings.wire.ByteOutput;
import dev.eddy.encodings.wire.Corrupt;
import dev.eddy.io.cache.Segment;
import dev.eddy.io.file.VortexFile;
import dev.eddy.io.index.FileKeys;
import dev.eddy.io.index.IndexBlock;
import dev.eddy.io.index.IndexHash;
import dev.eddy.io.index.KeyBuffer;
import dev.eddy.io.index.KeyFormat;
import dev.eddy.io.index.StoredIndex;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Span;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// Tests a stored index: first by itself, and then against its columns. For each column, it adds up
/// a digest of each row's number and value, once from the index and once from the data.
final class IndexCheck implements KeyCheck {
  private final VortexFile file;
  private final StoredIndex index;
  private final FileKeys.Index claims;
  private final KeyFormat format;
  private final Consumer<Segment> counter;
  private final RowMarks indexed;
  private final RowMarks withNull;
  private final List<Column> columns;
  private final long[] digests;

  private final ByteOutput previousKey;
  private long previousHash;
  private long previousRow;
  private long keyCount;

  /// The page of the filter that the last key was in.
  private @Nullable Segment page;

  private final class Column implements ValueSink {
    final KeyBuffer keys;
    long row;

    /// The sum from the index, less that from the data.
    long balance;

    Column(Type type, MemoryAccount memory) {
      keys = new KeyBuffer(new KeyFormat(List.of(type)), memory);
    }

    @Override
    public void accept(Vector values) {
      for (int i = 0; i < values.length(); i++, row++) {
        keys.clear();
        keys.add(values, i);
        if (keys.isVoid(0)) {
          withNull.set(row);
        } else if (indexed.get(row)) {
          balance -= digest(keys.storedHash(0), row);
        }
      }
    }
  }

  /// @param counter is lent each segment that has been read
  IndexCheck(
      VortexFile file, FileKeys.Index claims, MemoryAccount memory, Consumer<Segment> counter) {
    this.file = file;
    this.claims = claims;
    this.counter = counter;
    index = file.index(claims);
    List<Type> types = claims.columns().stream().map(file.columns()::type).toList();
    format = new KeyFormat(types);
    indexed = new RowMarks(memory);
    withNull = new RowMarks(memory);
    previousKey = new ByteOutput(memory);
    columns = types.stream().map(type -> new Column(type, memory)).toList();
    digests = new long[types.size()];
  }

  private static long digest(long valueHash, long row) {
    return IndexHash.ofWord(valueHash + IndexHash.ofWord(row + 1));
  }

  @Override
  public String name() {
    return "the index on " + claims.describe(file.columns());
  }

  @Override
  public void start() {
    for (int number = 0; number < index.segmentCount(); number++) {
      Segment segment = file.store().readNow(index.segment(number));
      try {
        counter.accept(segment);
        if (number < index.blockCount()) {
          checkBlock(number, segment.bytes());
        }
      } finally {
        segment.release();
      }
    }
    Corrupt.unless(keyCount == claims.keyCount(), "it has another number of keys than it says");
  }

  private void checkBlock(int number, Span block) {
    int count = IndexBlock.count(block);
    for (int entry = 0; entry < count; entry++) {
      int length = IndexBlock.keyLength(block, count, entry);
      long hash = IndexBlock.hash(block, entry);
      long at = IndexBlock.keyOffset(block, count, entry);
      long row = IndexBlock.row(block, entry);
      checkKey(hash, block, at, length);
      checkOrder(hash, block, at, length, row);
      checkFilter(hash);
      Corrupt.unless(row < file.rowCount() && !indexed.get(row), "it names a wrong row");
      indexed.set(row);
      for (int i = 0; i < digests.length; i++) {
        columns.get(i).balance += digest(digests[i], row);
      }
      keyCount++;
    }
    Corrupt.unless(previousHash == index.lastHash(number), "a block ends in the wrong hash");
  }

  private void checkKey(long hash, Span block, long at, int length) {
    long word = format.isWord() ? IndexHash.wordOf(hash) : KeyBuffer.wordOf(block, at, length);
    Corrupt.unless(
        format.isWord()
            ? length == 0 && format.digestColumns(word, digests)
            : hash == IndexHash.ofBytes(block, at, length)
                && format.digestColumns(block, at, length, digests),
        "a key does not suit its hash or its columns");
    Corrupt.unless(claims.mayHold(word), "a key lies outside its bounds");
  }

  private void checkOrder(long hash, Span block, long at, int length, long row) {
    int order = keyCount == 0 ? 1 : Long.compareUnsigned(hash, previousHash);
    if (order == 0) {
      order = Span.compare(block, at, length, previousKey.span(), 0, (int) previousKey.length());
    }
    Corrupt.unless(order != 0 || !claims.distinct(), "it says that no key repeats, but one does");
    Corrupt.unless(order > 0 || (order == 0 && row > previousRow), "its keys are out of order");
    previousHash = hash;
    previousRow = row;
    previousKey.truncate(0);
    previousKey.put(block, at, length);
  }

  private void checkFilter(long hash) {
    long cell = IndexHash.cellOf(hash, IndexHash.cellCount(claims.keyCount()));
    Segment wanted = index.segment(index.blockCount() + (int) (cell / StoredIndex.CELLS_PER_PAGE));
    if (wanted != page) {
      releasePage();
      page = file.store().readNow(wanted);
    }
    long at = cell % StoredIndex.CELLS_PER_PAGE * IndexHash.CELL_BYTES;
    Corrupt.unless(
        at + IndexHash.CELL_BYTES <= wanted.length() && IndexHash.isIn(wanted.bytes(), at, hash),
        "its filter lacks one of its keys");
  }

  private void releasePage() {
    if (page != null) {
      page.release();
      page = null;
    }
  }

  @Override
  public ValueSink sinkFor(int column) {
    int position = claims.columns().indexOf(column);
    return position < 0 ? ValueSink.NONE : columns.get(position);
  }

  @Override
  public void finish() {
    for (long row = 0; row < file.rowCount(); row++) {
      if (indexed.get(row) == withNull.get(row)) {
        throw Corrupt.because(
            "it " + (indexed.get(row) ? "should not have" : "lacks") + " row " + row);
      }
    }
    Corrupt.unless(
        columns.stream().allMatch(column -> column.balance == 0),
        "its keys are not those of its rows");
  }

  @Override
  public void release() {
    releasePage();
    indexed.release();
    withNull.release();
    previousKey.release();
    columns.forEach(column -> column.keys.release());
  }
}
