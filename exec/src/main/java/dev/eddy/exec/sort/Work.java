package dev.eddy.exec.sort;

/// The size of a sort's steps. A unit of work is about that of moving one value of a plane.
final class Work {
  /// A step starts nothing new after so much. One pass over a block may take it well past that.
  static final int PER_STEP = 1 << 13;

  private Work() {}

  /// How many rows a step may copy from block to block.
  static int rowsPerStep(RowLayout layout) {
    return Math.max(64, 8 * PER_STEP / layout.planeCount());
  }
}
