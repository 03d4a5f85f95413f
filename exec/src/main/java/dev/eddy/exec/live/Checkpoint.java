package dev.eddy.exec.live;

import static java.util.Objects.requireNonNull;

import dev.eddy.encodings.wire.ByteOutput;
import dev.eddy.io.store.Store;
import dev.eddy.io.store.Transfer;
import dev.eddy.memory.Span;
import dev.eddy.memory.compute.VectorContext;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;
import dev.eddy.table.live.CommitRecord;
import dev.eddy.table.live.LiveFiles;
import dev.eddy.table.live.LogWriter;
import dev.eddy.table.live.Manifest;
import dev.eddy.table.rows.Endings;
import dev.eddy.table.tail.TailChunk;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/// The state of a live table after one commit, which it can write to any folder while commits go
/// on. It holds a reference to the parts. One thread at a time.
final class Checkpoint implements AutoCloseable {
  private static final int RECORD_BYTES = 1 << 20;
  private static final int MOST_RECORD_ROWS = 64 * 1024;

  final Generation generation;
  private final LiveContext table;
  private final long rows;
  private final long position;

  /// Those of the files' rows.
  private final @Nullable Endings endings;

  /// The caller holds the table's lock.
  Checkpoint(LiveContext table, Generations generations, long position) {
    this.table = table;
    this.position = position;
    Generation current = generations.current();
    long count = current.tailStart();
    endings = current.endings() == null ? null : new Endings(count, count, table.memory);
    if (endings != null) {
      endings.copy(0, requireNonNull(current.endings()), 0, count);
    }
    generation = generations.acquire();
    rows = generation.snapshot().rowCount();
  }

  long position() {
    return position;
  }

  /// Logs every row of the tail, in a log that no manifest names yet, and syncs that.
  void logTail(LogWriter log) throws IOException {
    VectorContext w = table.newWorkspace();
    CommitRecord record = new CommitRecord(table.key != null, table.memory);
    Type type = Type.struct(table.schema.columns());
    try {
      for (int i = 0; i < generation.chunks().size(); i++) {
        TailChunk chunk = generation.chunks().get(i).rows;
        int step =
            Math.clamp(
                (long) RECORD_BYTES * chunk.capacity() / Math.max(chunk.byteSize(), 1),
                1,
                MOST_RECORD_ROWS);
        for (int from = 0, end = generation.rowsIn(i, rows); from < end; from += step) {
          w.scratch().reset();
          record.clear();
          copy(chunk, from, w.scratch().vector(type, Math.min(step, end - from)), record, w);
          log.append(record.finish(), position, false);
        }
      }
      log.sync();
    } finally {
      record.release();
      w.scratch().release();
    }
  }

  private void copy(
      TailChunk chunk, int from, Vector struct, CommitRecord record, VectorContext w) {
    int count = struct.length();
    for (int column = 0; column < chunk.columns().size(); column++) {
      struct.addChild(chunk.column(column).read(from, count, w));
    }
    record.add(struct, count, w);
    if (table.key != null) {
      Span kinds = chunk.kinds().read(from, count, w).data();
      for (int row = 0; row < count; row++) {
        record.setKind(row, kinds.getByte(row));
      }
    }
  }

  /// Replaces a folder's manifest, for good. The bytes of the files that it names have been synced.
  ///
  /// @param synced see [Manifest]
  void writeManifest(Store store, long id, Manifest.LogStart start, long synced)
      throws IOException {
    ByteOutput bytes = new ByteOutput(table.memory);
    try (Store.Output out = store.create(LiveFiles.NEW_MANIFEST)) {
      new Manifest(
              id,
              table.schema,
              start,
              synced,
              generation.files().stream().map(file -> file.entry).toList())
          .write(endings, bytes);
      new Transfer().write(bytes.span(), bytes.length(), out);
      out.sync();
    } finally {
      bytes.release();
    }
    // A disk may keep a rename and lose the names that were made before it.
    store.syncFolder();
    store.rename(LiveFiles.NEW_MANIFEST, LiveFiles.MANIFEST);
    store.syncFolder();
  }

  /// Makes an empty folder a live table of this state. It is none until the last step.
  void backUp(Store target, long id) throws IOException {
    Transfer transfer = new Transfer();
    for (LiveFile file : generation.files()) {
      transfer.copy(LiveFiles.part(file.entry.number()), table.store, target);
    }
    long number = table.numbers.get();
    try (LogWriter log = new LogWriter(target, id, () -> number, 0)) {
      logTail(log);
      writeManifest(target, id, new Manifest.LogStart(number, 0, position), log.sequence());
    }
  }

  @Override
  public void close() {
    if (endings != null) {
      endings.release();
    }
    generation.snapshot().release();
  }
}
