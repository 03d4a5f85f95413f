package dev.eddy.exec.scan.column;

/// The run of rows that a verdict is being sought for. Each node shortens it to where its own
/// verdict holds, so that all the verdicts gathered hold for what is left.
///
/// The run has one fixed row, which is passed beside it: its first, or if it goes backward its
/// last.
public final class Proof {
  private long rows;
  private long zoneLength;
  private boolean backward;

  public void start(long rows, boolean backward) {
    this.rows = rows;
    this.backward = backward;
    zoneLength = 0;
  }

  public long rows() {
    return rows;
  }

  public boolean isBackward() {
    return backward;
  }

  public void shortenTo(long rows) {
    this.rows = Math.min(this.rows, rows);
  }

  /// Keeps the part of the run within `[start, end)`, which holds its fixed `row`.
  public void keepWithin(long row, long start, long end) {
    shortenTo(backward ? row + 1 - start : end - row);
  }

  /// The length of the zones that last proved anything, or 0 if none has.
  public long zoneLength() {
    return zoneLength;
  }

  void setZoneLength(long zoneLength) {
    this.zoneLength = zoneLength;
  }
}
