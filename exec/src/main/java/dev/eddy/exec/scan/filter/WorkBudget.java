package dev.eddy.exec.scan.filter;

/// The work that a scan may still do in its current step, counted in values tested or computed.
public final class WorkBudget {
  /// About a millisecond.
  public static final int PER_STEP = 1 << 20;

  /// Calling down a column's nodes costs about as much as this many values.
  static final int PER_CALL = 256;

  private long left;

  public void refill() {
    left = PER_STEP;
  }

  void spend(long work) {
    left -= work;
  }

  public boolean isSpent() {
    return left <= 0;
  }
}
