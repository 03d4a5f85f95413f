package dev.eddy.exec.node;

/// Says where one scan's proofs may open a file: anywhere, unless the scan has a [ScreenNode], and
/// then only at the row that it has just let through.
final class FileGate {
  private boolean screened;
  private long cleared = -1;

  FileGate shut() {
    screened = true;
    return this;
  }

  void clear(long row) {
    cleared = row;
  }

  boolean admits(long row) {
    return !screened || row == cleared;
  }
}
