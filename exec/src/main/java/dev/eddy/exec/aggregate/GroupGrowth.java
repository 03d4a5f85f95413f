package dev.eddy.exec.aggregate;

/// Watches how a table's entries, its groups or distinct values, grow with its rows. From that it
/// says how long a morsel must be for aggregating it apart, and merging it, to save time.
final class GroupGrowth {
  /// Merging so few entries costs nothing to speak of.
  private static final int FEW_ENTRIES = 64;

  /// Adding and merging an entry takes about as long as adding this many rows.
  private static final int ROWS_PER_ENTRY = 8;

  /// With so many rows for each entry, a morsel's entries take a small part of its time.
  private static final int AMPLE_ROWS_PER_ENTRY = 128;

  private long rows;
  private int entries;

  // The same at the last two times that the rows had doubled.
  private long lateRows;
  private int lateEntries;
  private long earlyRows;
  private int earlyEntries;

  void add(int moreRows, int entriesNow) {
    rows += moreRows;
    entries = entriesNow;
    if (rows >= 2 * lateRows) {
      earlyRows = lateRows;
      earlyEntries = lateEntries;
      lateRows = rows;
      lateEntries = entries;
    }
  }

  long rows() {
    return rows;
  }

  int entries() {
    return entries;
  }

  /// The entries that any number of rows would come to, if keys come in no order. It is infinite if
  /// new ones come as fast as ever, as they do when the keys are sorted.
  double limit() {
    if (earlyEntries == 0) {
      return Double.POSITIVE_INFINITY;
    }
    double lately = (double) (entries - earlyEntries) / (double) (rows - earlyRows);
    double slowing = lately * (double) earlyRows / earlyEntries;
    return entries / Math.max(1 - slowing * slowing, 0);
  }

  /// The table rows in each morsel, from `usual` up to `most`; 0 if none would save time.
  ///
  /// @param scanned the table rows that the rows so far were chosen from
  long morselRows(long scanned, long usual, long most) {
    double kept = (double) rows / (double) scanned;
    double ample = limit() * AMPLE_ROWS_PER_ENTRY / kept;
    long longer = (long) Math.min(ample, (double) most);
    boolean longerPays = limit() * ROWS_PER_ENTRY <= kept * (double) longer;
    if (entries > FEW_ENTRIES && longer > usual && longerPays) {
      return longer;
    }
    return isDense(entries) ? 0 : usual;
  }

  /// Whether so many entries in the rows so far would take longer to merge than the rows to add.
  boolean isDense(int count) {
    return count > Math.max(FEW_ENTRIES, rows / ROWS_PER_ENTRY);
  }

  void reset() {
    rows = 0;
    entries = 0;
    lateRows = 0;
    lateEntries = 0;
    earlyRows = 0;
    earlyEntries = 0;
  }
}
