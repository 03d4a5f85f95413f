package dev.eddy.exec.window;

/// The work that is left for one step, in rows visited.
final class Budget {
  private static final int PER_STEP = 1 << 16;

  private long left;

  void refill() {
    left = PER_STEP;
  }

  /// Takes some work, and returns false if none was left.
  boolean spend(int work) {
    boolean any = left > 0;
    left -= work;
    return any;
  }

  boolean isSpent() {
    return left <= 0;
  }
}
