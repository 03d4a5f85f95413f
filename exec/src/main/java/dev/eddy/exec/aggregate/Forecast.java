package dev.eddy.exec.aggregate;

/// Says how the rest of a scan is best aggregated, going by what its first rows have made of a
/// [GroupTable].
///
/// In each method, `scanned` is the table rows that those were chosen from, and `left` the table
/// rows after them.
final class Forecast {
  /// About so many groups or distinct values stay in the processor's last cache.
  private static final int CACHED_ENTRIES = 1 << 17;

  /// With fewer rows left for each one so far, partitioning would cost more than it saves.
  private static final int ROWS_TO_COME = 4;

  /// Float sums are cut into about so many parts at least, however many threads there are.
  private static final int FLOAT_PARTS = 4;

  /// A small table takes at most this fraction of the memory limit.
  private static final int SMALL_SHARE = 16;

  private Forecast() {}

  /// The rows of morsels that each fill a table; 0 if merging those would save no time.
  static long morselRows(GroupTable table, long usual, long scanned, long left, int threads) {
    // The last digits of a float sum depend on its parts, so those must not depend on the threads.
    int parts = table.sumsFloats() ? FLOAT_PARTS : threads;
    return table.growth().morselRows(scanned, usual, Math.ceilDiv(scanned + left, parts));
  }

  /// Whether it is the groups that are many, and not just their distinct values.
  static boolean hasManyGroups(GroupTable table) {
    return table.growth().isDense(table.groupCount());
  }

  /// Whether a table of so many bytes will never take much of a memory limit.
  static boolean staysSmall(GroupTable table, long bytes, long limit) {
    double growth = table.growth().limit() / table.growth().entries();
    return (double) bytes * growth <= (double) limit / SMALL_SHARE;
  }

  static boolean hasOutgrownTheCache(GroupTable table) {
    return table.growth().entries() >= CACHED_ENTRIES;
  }

  /// Whether partitioning whichever are many would save time.
  static boolean partitioningPays(GroupTable table, long scanned, long left, int threads) {
    double rows = (double) table.growth().rows() / (double) scanned * (double) (scanned + left);
    long entries = (long) Math.min(table.growth().limit(), rows);
    return left >= ROWS_TO_COME * scanned
        && (threads > 1 || entries >= 4 * CACHED_ENTRIES)
        // Few groups would still be summed in parts, and those would depend on the threads.
        && (threads == 1 || hasManyGroups(table) || !table.sumsFloats())
        && threadsToPartition(table, entries) <= threads;
  }

  private static int threadsToPartition(GroupTable table, long entries) {
    if (hasManyGroups(table)) {
      return table.threadsToPartition(entries);
    }
    int threads = Integer.MAX_VALUE;
    for (DistinctCount distinct : table.distincts()) {
      if (table.growth().isDense(distinct.entries(table.groupCount()))) {
        threads = Math.min(threads, distinct.threadsToPartition(entries));
      }
    }
    return threads;
  }
}
