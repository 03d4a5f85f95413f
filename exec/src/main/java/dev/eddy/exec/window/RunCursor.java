package dev.eddy.exec.window;

import static dev.eddy.exec.window.RowQueue.UNKNOWN;

/// Walks the partitions of a [RowQueue], or its groups of peers.
final class RunCursor {
  private final RowQueue rows;
  private final boolean ofPeers;
  private long start;
  private long number;
  private long end;

  /// No run starts after [#start] and before this row.
  private long searched;

  RunCursor(RowQueue rows, boolean ofPeers) {
    this.rows = rows;
    this.ofPeers = ofPeers;
  }

  /// Goes to the run that starts at `row`, and numbers it 0.
  void reset(long row) {
    number = 0;
    enter(row);
  }

  private void enter(long row) {
    start = row;
    searched = row + 1;
    end = UNKNOWN;
  }

  long start() {
    return start;
  }

  long number() {
    return number;
  }

  /// The row after the run's last, or [RowQueue#UNKNOWN].
  long end() {
    while (end == UNKNOWN && searched < rows.end()) {
      RowBlock block = rows.block(searched);
      int from = rows.index(searched);
      int found = (ofPeers ? block.peerStarts : block.partitionStarts).nextSet(from);
      searched += found - from;
      end = found < block.size() ? searched : UNKNOWN;
    }
    return end == UNKNOWN && rows.hasEnded() ? rows.end() : end;
  }

  /// Goes to the next run. The end of this one is known.
  void next() {
    enter(end());
    number++;
  }

  /// Goes on to the run of a row that can be read.
  void moveTo(long row) {
    while (end() <= row) {
      next();
    }
  }
}
