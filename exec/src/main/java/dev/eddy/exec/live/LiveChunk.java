package dev.eddy.exec.live;

import dev.eddy.table.part.Derived;
import dev.eddy.table.part.TailPart;
import dev.eddy.table.tail.TailChunk;
import org.jspecify.annotations.Nullable;

/// A chunk of a live table's tail. Each snapshot that lists it holds a reference.
final class LiveChunk extends Derived {
  final TailChunk rows;
  private final String name;
  private final TailPart open;
  private @Nullable TailPart closed;

  /// Takes ownership of `rows`.
  LiveChunk(TailChunk rows, String table) {
    this.rows = rows;
    name = "the tail of " + table;
    open = first(rows.capacity());
  }

  TailPart first(int count) {
    return new TailPart(name, rows, count);
  }

  /// The part for a new snapshot. The caller holds the table's lock.
  ///
  /// @param growing false once no more rows can come
  TailPart part(boolean growing) {
    if (!growing && closed == null) {
      closed = first(rows.rowCount());
    }
    return closed == null ? open : closed;
  }

  @Override
  protected void free() {
    rows.release();
  }
}
