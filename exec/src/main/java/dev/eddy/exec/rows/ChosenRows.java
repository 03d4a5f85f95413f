package dev.eddy.exec.rows;

import dev.eddy.memory.MemoryAccount;
import dev.eddy.table.rows.RowSet;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.ImmutableBitmapDataProvider;
import org.roaringbitmap.longlong.ImmutableLongBitmapDataProvider;

/// The rows that a cursor's executions are confined to, if any. A copy that fails leaves the rows
/// as they were. One thread at a time, and no execution may be under way while it is set.
public final class ChosenRows {
  private final BitmapReader reader;
  private RowSet current;
  private RowSet spare;
  private boolean inEffect;

  public ChosenRows(MemoryAccount memory) {
    reader = new BitmapReader(memory);
    current = new RowSet(memory);
    spare = new RowSet(memory);
  }

  public void set(ImmutableBitmapDataProvider bitmap) {
    reader.copy(bitmap, spare);
    swap();
  }

  public void set(ImmutableLongBitmapDataProvider bitmap) {
    reader.copy(bitmap, spare);
    swap();
  }

  private void swap() {
    RowSet filled = spare;
    spare = current;
    current = filled;
    inEffect = true;
  }

  public void clear() {
    inEffect = false;
  }

  /// Null for all rows.
  public @Nullable RowSet rows() {
    return inEffect ? current : null;
  }

  public void release() {
    reader.release();
    current.release();
    spare.release();
  }
}
