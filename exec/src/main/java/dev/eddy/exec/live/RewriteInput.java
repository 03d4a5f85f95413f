package dev.eddy.exec.live;

import static java.util.Objects.requireNonNull;

import dev.eddy.exec.engine.CursorDriver;
import dev.eddy.exec.engine.CursorHandle;
import dev.eddy.exec.engine.QuerySource;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.memory.paged.PagedBuffer;
import dev.eddy.table.PartList;
import dev.eddy.table.part.Derived;
import dev.eddy.table.part.Part;
import dev.eddy.table.rows.Endings;
import dev.eddy.table.rows.RowSet;
import dev.eddy.table.snapshot.Snapshot;
import java.util.List;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/// Reads the rows of a file, or of some closed chunks, that still stand for their keys. It notes
/// where each is written, so that those that end meanwhile can be ended there too. It holds a
/// reference to what it reads. One thread at a time.
final class RewriteInput implements AutoCloseable {
  private final List<? extends Derived> parts;
  private final Snapshot snapshot;
  private final QuerySource source;

  private @Nullable CursorHandle cursor;

  /// For each row that has been written, its number among all the rewrite's new rows, plus 1.
  private final PagedBuffer moves;

  /// @param parts follow one another in `generation`
  RewriteInput(LiveContext table, Generation generation, List<? extends Derived> parts) {
    this.parts = parts;
    MemoryAccount memory = table.memory;
    List<Part> read =
        parts.stream()
            .<Part>map(part ->
                part instanceof LiveChunk chunk
                    ? chunk.first(chunk.rows.rowCount())
                    : ((LiveFile) part).part)
            .toList();
    long rows = read.stream().mapToLong(Part::rowCount).sum();
    long start = generation.startOf(parts.getFirst());
    Endings endings = generation.endings();
    RowSet superseded =
        endings == null
            ? null
            : RowSet.ofWords(rows, index -> endings.supersededFrom(start + 64 * index), memory);
    parts.forEach(Derived::retain);
    snapshot =
        Snapshot.of(
            PartList.of(
                table.store.name(),
                read,
                table.schema.columns(),
                () -> parts.forEach(Derived::release)),
            superseded,
            () -> {});
    source = QuerySource.of(table.engine, snapshot);
    moves = new PagedBuffer(memory, 4);
    try {
      moves.grow(endings == null ? 0 : (int) rows);
      cursor = source.newCursor(table.columns, null);
      cursor.driver().context().reads().setBypassesCache(true);
      try (CursorDriver.Call _ = cursor.driver().enter()) {
        cursor.driver().execute();
      }
    } catch (RuntimeException | Error e) {
      close();
      throw e;
    }
  }

  List<? extends Derived> parts() {
    return parts;
  }

  /// The next rows, as flat vectors that last until the next call; or null after the last.
  @Nullable Chunk next() {
    CursorHandle open = requireNonNull(cursor);
    return open.driver().next() ? open.view().chunk() : null;
  }

  /// For a table with a key.
  void moved(long row, long to) {
    moves.setInt((int) row, (int) to + 1);
  }

  /// Ends the new rows whose old ones have ended by now. The caller holds the table's lock.
  ///
  /// @param places gives a new row's number in `next`
  void carry(Generation now, Generation next, LongUnaryOperator places) {
    Endings from = now.endings();
    Endings to = next.endings();
    if (from == null || to == null) {
      return;
    }
    int start = (int) now.startOf(parts.getFirst());
    int end = start + moves.size();
    for (int row = from.ended().nextSet(start, end);
        row < end;
        row = from.ended().nextSet(row + 1, end)) {
      int move = moves.getInt(row - start);
      if (move != 0) {
        int place = (int) places.applyAsLong(move - 1);
        to.ended().set(place);
        to.tombstones().put(place, from.tombstones().get(row));
      }
    }
  }

  @Override
  public void close() {
    try {
      source.close();
    } finally {
      moves.release();
      snapshot.release();
    }
  }
}
