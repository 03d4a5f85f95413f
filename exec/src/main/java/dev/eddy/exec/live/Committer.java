package dev.eddy.exec.live;

import static java.util.Objects.requireNonNull;

import dev.eddy.memory.Span;
import dev.eddy.memory.type.Fields;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.table.index.KeyIndex;
import dev.eddy.table.live.CommitRecord;
import dev.eddy.table.live.CommitRows;
import dev.eddy.table.rows.Endings;
import dev.eddy.table.tail.ColumnSize;
import dev.eddy.table.tail.TailChunk;
import dev.eddy.table.tail.TailIndex;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Applies commits to a live table's tail, in two halves. The first may fail, and changes no row.
/// The second cannot fail, so a commit that has been logged is always applied. The caller holds the
/// table's lock.
final class Committer {
  private static final int FIRST_CHUNK_ROWS = 1024;
  private static final int MOST_CHUNK_ROWS = 512 * 1024;

  /// A search follows all the rows of a value in a chunk, but can pass whole chunks by.
  private static final int MOST_INDEXED_CHUNK_ROWS = 128 * 1024;

  private static final int LARGE_COMMIT_BYTES = 1 << 20;

  private final LiveContext table;
  private final Generations generations;
  private final Scratch scratch;
  private final CommitRows commit;
  private final ColumnSize size;
  private final @Nullable KeyResolver keys;
  private int nextChunkRows = FIRST_CHUNK_ROWS;
  private long bytes;

  Committer(LiveContext table, Generations generations) {
    this.table = table;
    this.generations = generations;
    scratch = new Scratch(table.memory);
    commit = new CommitRows(table.schema, scratch);
    size = new ColumnSize(table.tailFormat.rowType());
    keys = table.key == null ? null : new KeyResolver(table, generations.source, scratch);
  }

  /// Makes room for a record's rows, and finds those that they replace. It borrows the record until
  /// [#apply].
  ///
  /// @param written the columns that it was written with
  /// @param isNew false if it has been logged, and so says which of its operations count
  void prepare(Span record, Fields written, boolean isNew) {
    scratch.reset();
    commit.read(record, written);
    bytes = record.length();
    if (commit.rowCount() == 0) {
      return;
    }
    if (keys != null) {
      keys.complete(commit);
    }
    size.clear();
    for (int i = 0; i < commit.frames().size(); i++) {
      size.add(commit.frames().get(i));
    }
    bytes = Math.max(bytes, memoryOf(size));
    LiveChunk open = generations.open();
    if (open == null || !open.rows.hasRoomFor(size)) {
      addChunk();
    }
    if (keys != null) {
      keys.resolve();
      if (isNew) {
        keys.skipOlder(commit);
      }
    }
  }

  private long memoryOf(ColumnSize rows) {
    return rows.byteSize() + rows.values() * table.tailFormat.indexBytes();
  }

  /// Chunks start small, so that a quiet table takes little memory.
  private void addChunk() {
    ColumnSize sample = new ColumnSize(table.tailFormat.rowType());
    sample.add(size);
    List<LiveChunk> chunks = generations.current().chunks();
    // A smaller index stays in the processor's cache. The chunk ends early if that fills.
    long leadingValues = Integer.MAX_VALUE;
    if (!chunks.isEmpty()) {
      leadingValues = 4L * chunks.getLast().rows.leadingValues() + FIRST_CHUNK_ROWS;
      chunks.getLast().rows.measure(sample);
    }
    // Two hold a little more than an epoch.
    long fitting = table.sealBytes() * 33 / 64 / Math.max(1, memoryOf(sample) / sample.values());
    // Whole commits of this size then fill it.
    long capacity =
        Math.max(1, Math.min(fitting, nextChunkRows) / commit.rowCount()) * commit.rowCount();
    LiveChunk chunk =
        new LiveChunk(
            new TailChunk(
                table.tailFormat, (int) capacity, size, sample, leadingValues, table.memory),
            table.store.name());
    try {
      generations.add(chunk);
    } finally {
      chunk.release();
    }
    nextChunkRows =
        Math.min(
            4 * nextChunkRows,
            table.tailFormat.leading() < 0 ? MOST_CHUNK_ROWS : MOST_INDEXED_CHUNK_ROWS);
  }

  /// Shows the prepared commit to later executions. Returns what it takes in the log or in memory,
  /// whichever is more.
  long apply() {
    if (commit.rowCount() > 0) {
      TailChunk chunk = requireNonNull(generations.open()).rows;
      Generation generation = generations.current();
      int first = chunk.rowCount();
      long rows = generation.snapshot().rowCount();
      for (int i = 0; i < commit.frames().size(); i++) {
        chunk.append(commit.frames().get(i));
      }
      if (keys != null) {
        endReplaced(keys, chunk, first, rows - first, requireNonNull(generation.endings()));
      }
      generation.snapshot().growTo(rows + commit.rowCount());
    }
    if (bytes > LARGE_COMMIT_BYTES) {
      release();
    }
    return bytes;
  }

  private void endReplaced(
      KeyResolver found, TailChunk chunk, int first, long chunkStart, Endings endings) {
    boolean keepsTombstones = table.schema.newestBy() >= 0;
    for (int operation = 0; operation < commit.rowCount(); operation++) {
      int row = (int) chunkStart + first + operation;
      byte kind = commit.kinds().getByte(operation);
      if (kind != CommitRecord.SKIP) {
        int before = chunk.indexKeyOf(first + operation);
        long replaced = before == TailIndex.NO_ROW ? found.rowOf(operation) : chunkStart + before;
        if (replaced != KeyIndex.ABSENT) {
          endings.end(replaced, row);
        }
      }
      if (kind == CommitRecord.DELETE && keepsTombstones) {
        endings.tombstones().set(row);
      }
      if (kind != CommitRecord.UPSERT) {
        endings.ended().set(row);
      }
    }
  }

  /// Frees its memory. It can still be used.
  void release() {
    scratch.release();
    if (keys != null) {
      keys.trim();
    }
  }
}
