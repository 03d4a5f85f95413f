package dev.eddy.csv;

import java.util.function.DoubleConsumer;
import java.util.function.LongConsumer;

/// Turns positions in files, which are read in turn, into the share of their bytes that is done.
final class Meter implements LongConsumer {
  private final long totalBytes;
  private final DoubleConsumer progress;
  private long bytesDone;
  private long furthest;

  Meter(long totalBytes, DoubleConsumer progress) {
    this.totalBytes = Math.max(1, totalBytes);
    this.progress = progress;
  }

  /// The share never falls, even when a file is read again from its start.
  @Override
  public void accept(long position) {
    furthest = Math.max(furthest, bytesDone + position);
    progress.accept(Math.min(1, (double) furthest / totalBytes));
  }

  void endFile(long size) {
    bytesDone += size;
  }
}
