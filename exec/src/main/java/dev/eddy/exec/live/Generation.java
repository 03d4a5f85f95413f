package dev.eddy.exec.live;

import static java.util.Objects.requireNonNull;

import dev.eddy.table.ColumnPath;
import dev.eddy.table.PartList;
import dev.eddy.table.index.TableIndex;
import dev.eddy.table.live.LiveSchema;
import dev.eddy.table.part.Derived;
import dev.eddy.table.part.Part;
import dev.eddy.table.pin.Pinned;
import dev.eddy.table.rows.Endings;
import dev.eddy.table.rows.RowSet;
import dev.eddy.table.snapshot.Snapshot;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/// One list of a live table's parts: its files, and then the chunks of its tail. Commits make its
/// snapshot grow, until a change to the list starts the next generation. Whoever uses it holds the
/// table's lock, or a reference to the snapshot.
///
/// @param endings null unless the table has a key
record Generation(
    List<LiveFile> files, List<LiveChunk> chunks, @Nullable Endings endings, Snapshot snapshot) {

  /// No row has ended in it yet. It takes a reference to each file and chunk.
  ///
  /// @param growing whether rows may come to the last chunk
  /// @param pinned the columns whose rows are pinned, if every file has a copy of them
  static Generation of(
      LiveContext table,
      List<LiveFile> files,
      List<LiveChunk> chunks,
      boolean growing,
      List<ColumnPath> pinned) {
    List<Part> parts = new ArrayList<>();
    files.forEach(file -> parts.add(file.part));
    for (LiveChunk chunk : chunks) {
      parts.add(chunk.part(growing && chunk == chunks.getLast()));
    }
    long room = parts.stream().mapToLong(Part::rowCount).sum();
    long lastStart = growing ? room - parts.getLast().rowCount() : room;
    long rows = growing ? lastStart + chunks.getLast().rows.rowCount() : room;
    Endings endings = table.key == null ? null : new Endings(room, lastStart, table.memory);
    Runnable closer = retain(files, chunks);
    PartList list =
        PartList.of(
            table.store.name(),
            parts,
            table.schema.columns(),
            () -> {
              if (endings != null) {
                endings.release();
              }
              closer.run();
            });
    Snapshot snapshot =
        table.engine.newSnapshot(
            afterFreeing -> Snapshot.live(list, growthOf(table, endings), rows, afterFreeing));
    addKey(table, snapshot, files, chunks);
    pin(snapshot, files, pinned);
    return new Generation(List.copyOf(files), List.copyOf(chunks), endings, snapshot);
  }

  /// Returns what gives the references up.
  private static Runnable retain(List<LiveFile> files, List<LiveChunk> chunks) {
    List<Derived> all = new ArrayList<>(chunks);
    all.addAll(files);
    all.forEach(Derived::retain);
    return () -> all.forEach(Derived::release);
  }

  private static Snapshot.Growth growthOf(LiveContext table, @Nullable Endings endings) {
    LiveSchema schema = table.schema;
    List<Snapshot.Sorted> order =
        schema.order().stream()
            .map(key -> new Snapshot.Sorted(table.columns.get(key.column()), key.descending()))
            .toList();
    int time = schema.timeColumn();
    return new Snapshot.Growth(endings, order, time < 0 ? null : table.columns.get(time));
  }

  private static void addKey(
      LiveContext table, Snapshot snapshot, List<LiveFile> files, List<LiveChunk> chunks) {
    if (table.key == null) {
      return;
    }
    List<TableIndex.Tail> tails = new ArrayList<>();
    for (int i = chunks.size() - 1; i >= 0; i--) {
      tails.add(new TableIndex.Tail(files.size() + i, chunks.get(i).rows.keyIndex()));
    }
    List<TableIndex.Stored> stored = new ArrayList<>();
    for (int i = files.size() - 1; i >= 0; i--) {
      stored.add(
          new TableIndex.Stored(i, requireNonNull(files.get(i).index), files.get(i).filter()));
    }
    snapshot.addIndex(TableIndex.live(table.key, tails, stored));
  }

  private static void pin(Snapshot snapshot, List<LiveFile> files, List<ColumnPath> columns) {
    List<Pinned> copies =
        files.stream().map(file -> file.pinnedAs(columns)).filter(Objects::nonNull).toList();
    if (!copies.isEmpty() && copies.size() == files.size()) {
      snapshot
          .storage()
          .changePinned(none ->
              none.withRows(
                  copies.getFirst().rowFormat(),
                  copies.stream().map(copy -> copy.rowCopies()[0]).toList()));
    }
  }

  /// The number of the first row of a file or a chunk, or -1 if it is not listed.
  long startOf(Derived part) {
    int file = files.indexOf(part);
    int chunk = chunks.indexOf(part);
    return file < 0 && chunk < 0
        ? -1
        : snapshot.parts().start(file >= 0 ? file : files.size() + chunk);
  }

  /// How many of the first `rows` rows a reader who sees that many would count.
  long liveRows(long rows) {
    return rows - (endings == null ? 0 : endings.countEnded(rows));
  }

  /// The rows in all its files.
  long tailStart() {
    return snapshot.parts().start(files.size());
  }

  /// How many of the first `rows` rows are in one chunk.
  int rowsIn(int chunk, long rows) {
    PartList parts = snapshot.parts();
    return (int)
        (Math.min(rows, parts.start(files.size() + chunk + 1)) - parts.start(files.size() + chunk));
  }

  /// Has the rows that both list be ended here as they are in `earlier`.
  void inherit(Generation earlier) {
    if (endings == null) {
      return;
    }
    Map<Derived, Long> starts = new HashMap<>();
    earlier.forEachPart(starts::put);
    PartList parts = snapshot.parts();
    forEachPart((part, start) -> {
      Long from = starts.get(part);
      long rows =
          part instanceof LiveChunk chunk
              ? chunk.rows.rowCount()
              : parts.part(parts.partOf(start, 0)).rowCount();
      if (from != null) {
        endings.copy(start, requireNonNull(earlier.endings), from, rows);
      }
    });
  }

  private void forEachPart(BiConsumer<Derived, Long> action) {
    for (int i = 0; i < files.size() + chunks.size(); i++) {
      action.accept(
          i < files.size() ? files.get(i) : chunks.get(i - files.size()),
          snapshot.parts().start(i));
    }
  }

  /// A snapshot of the rows so far, which stands still.
  Snapshot freeze(LiveContext table, Runnable afterFreeing) {
    long rows = snapshot.rowCount();
    List<Part> parts = new ArrayList<>();
    files.forEach(file -> parts.add(file.part));
    for (int i = 0; i < chunks.size(); i++) {
      parts.add(chunks.get(i).first(rowsIn(i, rows)));
    }
    RowSet deleted =
        endings == null
            ? null
            : RowSet.ofWords(rows, index -> endings.word(index, rows), table.memory);
    Snapshot frozen =
        Snapshot.of(
            PartList.of(table.store.name(), parts, table.schema.columns(), retain(files, chunks)),
            deleted,
            afterFreeing);
    addKey(table, frozen, files, chunks);
    return frozen;
  }
}
