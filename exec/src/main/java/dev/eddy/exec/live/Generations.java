package dev.eddy.exec.live;

import dev.eddy.exec.engine.OpenTable;
import dev.eddy.exec.engine.QuerySource;
import dev.eddy.table.ColumnPath;
import dev.eddy.table.part.Derived;
import dev.eddy.table.snapshot.Snapshot;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// A live table's current [Generation], and the earlier ones that executions are still on. It keeps
/// a reference to those, so that freeing them never falls to a reader. The table's lock guards
/// every change.
final class Generations {
  final QuerySource source;
  private final LiveContext table;
  private final Queue<Snapshot> retired = new ConcurrentLinkedQueue<>();
  private volatile Generation current;
  private volatile List<ColumnPath> pinned = List.of();

  /// The chunk that takes new rows.
  private @Nullable LiveChunk open;

  /// Takes a reference to each file.
  Generations(LiveContext table, List<LiveFile> files) {
    this.table = table;
    current = Generation.of(table, files, List.of(), false, pinned);
    source = QuerySource.of(table.engine, current.snapshot());
  }

  /// Without the lock, only what describes it is safe to use.
  Generation current() {
    return current;
  }

  /// The caller releases its snapshot. It takes no lock.
  Generation acquire() {
    while (true) {
      Generation generation = current;
      if (generation.snapshot().tryRetain()) {
        return generation;
      }
      source.checkOpen();
    }
  }

  /// A table of the commits so far, which stands still. It takes no lock.
  OpenTable freeze() {
    source.checkOpen();
    Generation generation = acquire();
    try {
      return table.engine.openSnapshot(afterFreeing -> generation.freeze(table, afterFreeing));
    } finally {
      generation.snapshot().release();
    }
  }

  /// The columns whose rows are to be pinned.
  List<ColumnPath> pinned() {
    return pinned;
  }

  /// It applies from the next generation.
  void setPinned(List<ColumnPath> columns) {
    pinned = columns;
  }

  @Nullable LiveChunk open() {
    return open;
  }

  /// Has later rows go to a new chunk.
  void closeChunk() {
    open = null;
  }

  /// Makes `chunk` the open one, and takes a reference to it.
  void add(LiveChunk chunk) {
    List<LiveChunk> chunks = new ArrayList<>(current.chunks());
    chunks.add(chunk);
    open = null;
    publish(Generation.of(table, current.files(), chunks, true, pinned), _ -> {});
    open = chunk;
  }

  /// Puts files in the place of other files or of chunks, in one step. If it fails, nothing has
  /// changed.
  ///
  /// @param carry ends the rows of the new files that should be, before anyone sees them
  void replace(
      Collection<? extends Derived> gone, List<LiveFile> added, Consumer<Generation> carry) {
    List<LiveFile> files =
        Stream.concat(current.files().stream().filter(file -> !gone.contains(file)), added.stream())
            .sorted(Comparator.comparingLong(file -> file.entry.partition()))
            .toList();
    List<LiveChunk> chunks =
        current.chunks().stream().filter(chunk -> !gone.contains(chunk)).toList();
    publish(Generation.of(table, files, chunks, open != null, pinned), carry);
  }

  /// Lets later executions use what has been loaded for the files.
  void refresh() {
    table.locked(() -> replace(List.of(), List.of(), _ -> {}));
  }

  private void publish(Generation next, Consumer<Generation> carry) {
    Generation last = current;
    next.inherit(last);
    carry.accept(next);
    current = next;
    source.snapshots().publish(next.snapshot());
    retired.add(last.snapshot());
  }

  /// Frees the generations that no one is on. One thread at a time.
  void releaseRetired() {
    for (Snapshot snapshot : retired.isEmpty() ? List.<Snapshot>of() : retired) {
      if (snapshot.isUnshared()) {
        retired.remove(snapshot);
        snapshot.release();
      }
    }
  }

  /// Closes the table's cursors, and gives up every reference.
  void close() {
    try {
      source.close();
    } finally {
      table.locked(() -> {
        retired.forEach(Snapshot::release);
        retired.clear();
        current.snapshot().release();
      });
    }
  }
}
