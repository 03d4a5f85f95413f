package dev.eddy.exec.engine;

import dev.eddy.memory.batch.BatchOwner;
import dev.eddy.memory.batch.ChunkView;
import org.jspecify.annotations.Nullable;

/// The part of a cursor that only its user holds: the batch and the callback. The engine reaches it
/// weakly, and takes its collection to mean that the cursor was dropped.
public final class CursorHandle implements BatchOwner {
  private final ChunkView view;
  private final CursorDriver driver;
  private volatile @Nullable Runnable callback;

  CursorHandle(PreparedQuery query, boolean counted) {
    view = query.engine.batches.newView(query.schema(), this);
    driver = new CursorDriver(query, this, counted);
    driver.register();
  }

  public CursorDriver driver() {
    return driver;
  }

  public ChunkView view() {
    return view;
  }

  public void setCallback(@Nullable Runnable callback) {
    this.callback = callback;
  }

  void runCallback() {
    Runnable listener = callback;
    if (listener != null) {
      listener.run();
    }
  }

  @Override
  public void rowNumbersRead() {
    driver.inputs().versions.rowNumbersShown();
  }
}
