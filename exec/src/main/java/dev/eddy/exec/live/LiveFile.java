package dev.eddy.exec.live;

import static java.util.Objects.requireNonNull;

import dev.eddy.encodings.wire.Corrupt;
import dev.eddy.exec.engine.QuerySource;
import dev.eddy.exec.engine.TableJobs;
import dev.eddy.io.file.VortexFile;
import dev.eddy.io.index.FileKeys;
import dev.eddy.table.ColumnPath;
import dev.eddy.table.PartList;
import dev.eddy.table.index.KeyFilter;
import dev.eddy.table.index.TableIndex;
import dev.eddy.table.live.LiveFiles;
import dev.eddy.table.live.Manifest;
import dev.eddy.table.part.Derived;
import dev.eddy.table.part.FilePart;
import dev.eddy.table.pin.Pinned;
import dev.eddy.table.snapshot.Snapshot;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// One file of a live table, with what has been loaded from it. Each snapshot that lists it holds a
/// reference, and the last one closes it, which waits for its reads. Thread-safe.
final class LiveFile extends Derived {
  private static final int MOST_BOUNDS_BYTES = 16 * 1024;

  final Manifest.Entry entry;
  final FilePart part;

  /// Null unless the table has a key.
  final FileKeys.@Nullable Index index;

  private final LiveContext table;

  // Set by the thread that does the background work. Each holds a reference.
  private volatile @Nullable KeyFilter filter;
  private volatile @Nullable Pinned pinned;

  private LiveFile(LiveContext table, long number, long partition, FilePart part) {
    this.table = table;
    this.part = part;
    entry = new Manifest.Entry(number, part.rowCount(), part.byteSize(), partition);
    index = part.keys().indexes().stream().findFirst().orElse(null);
    table.inUse.add(number);
  }

  /// Waits for its footer.
  static LiveFile open(LiveContext table, long number, long partition) {
    VortexFile file = table.engine.openFile(table.store.open(LiveFiles.part(number)), table.memory);
    try {
      Corrupt.unless(
          file.keys().indexes().size() == (table.key == null ? 0 : 1),
          file.name() + " is not indexed as its table is");
      return new LiveFile(
          table, number, partition, new FilePart(file, file.readBounds(MOST_BOUNDS_BYTES)));
    } catch (RuntimeException | Error e) {
      file.close();
      throw e;
    }
  }

  /// Their stored rows, ended or not.
  static long rowsIn(List<LiveFile> files) {
    return files.stream().mapToLong(file -> file.entry.rowCount()).sum();
  }

  @Nullable KeyFilter filter() {
    return filter;
  }

  boolean lacksFilter() {
    return index != null && filter == null;
  }

  /// Waits for the reads.
  void loadFilter() {
    filter = KeyFilter.of(part, requireNonNull(index), table.memory);
  }

  /// Its copy of these columns, borrowed; or null.
  @Nullable Pinned pinnedAs(List<ColumnPath> columns) {
    Pinned copy = pinned;
    return copy != null && requireNonNull(copy.rowFormat()).paths().equals(columns) ? copy : null;
  }

  /// Keeps a copy of some columns, and its index, in place of any before; or given none, nothing.
  void pinRows(List<ColumnPath> columns) {
    Pinned before = pinned;
    pinned = columns.isEmpty() ? null : copy(columns);
    if (before != null) {
      before.release();
    }
  }

  private @Nullable Pinned copy(List<ColumnPath> columns) {
    Snapshot alone = alone();
    try {
      new TableJobs(QuerySource.of(table.engine, alone), alone).pinRows(columns);
      return alone.storage().acquirePinned();
    } finally {
      alone.release();
    }
  }

  /// Does what the first executions on it would: it plans the table's open queries, and reads its
  /// index.
  void warmUp(QuerySource queries) {
    Snapshot alone = alone();
    try {
      queries.planAhead(alone);
      for (TableIndex stored : alone.indexes()) {
        new TableJobs(QuerySource.of(table.engine, alone), alone).preload(stored);
      }
    } finally {
      alone.release();
    }
  }

  private Snapshot alone() {
    return new Snapshot(
        PartList.of(part.name(), List.of(part), table.schema.columns(), () -> {}), () -> {});
  }

  @Override
  protected void free() {
    pinRows(List.of());
    KeyFilter loaded = filter;
    if (loaded != null) {
      loaded.release();
    }
    try {
      part.close();
    } finally {
      table.inUse.remove(entry.number());
    }
  }
}
