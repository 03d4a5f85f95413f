package dev.eddy.bench.checksum;

/// Proof that a scan consumed every value. It is the same however the rows are cut into batches,
/// and is reused so that a scan need allocate nothing.
public final class Tally {
  private long rows;
  private long checksum;
  private long ownNanos = -1;

  /// What a string adds to its column's sum.
  public static long ofString(int length, byte first) {
    return length * 256L + (first & 0xFF);
  }

  public void reset() {
    rows = 0;
    checksum = 0;
    ownNanos = -1;
  }

  public void addRows(long count) {
    rows += count;
  }

  /// Adds the sum of some of a column's values: integers, epoch days and unscaled decimals as they
  /// are, and strings by [#ofString]. Columns weigh differently, so that a swap of two shows.
  public void addSum(int column, long sum) {
    checksum += (2L * column + 1) * sum;
  }

  /// For an engine in another process, which times itself.
  public void setOwnNanos(long nanos) {
    ownNanos = nanos;
  }

  /// The engine's own time, if it gave one.
  public long nanosOr(long measured) {
    return ownNanos < 0 ? measured : ownNanos;
  }

  public long rows() {
    return rows;
  }

  public long checksum() {
    return checksum;
  }
}
