package dev.eddy.table.index;

import dev.eddy.table.PartList;
import dev.eddy.table.part.Part;
import java.util.Arrays;
import java.util.Map;

/// A [KeyIndex], and where its rows lie in one table. Immutable.
public final class BuiltIndex {
  private static final long DROPPED = Long.MIN_VALUE;

  private final KeyIndex keys;

  /// For each of the index's parts: what turns its numbers into the table's, or [#DROPPED].
  private final long[] shifts;

  private final boolean shiftsAlike;
  private final long rowsInTable;

  /// @param numbers where the table has each of its parts
  BuiltIndex(KeyIndex keys, PartList table, Map<Part, Integer> numbers) {
    this.keys = keys;
    shifts = new long[keys.parts().size()];
    long rows = 0;
    for (int i = 0; i < shifts.length; i++) {
      Part part = keys.parts().get(i);
      Integer number = numbers.get(part);
      shifts[i] = number == null ? DROPPED : table.start(number) - keys.start(i);
      rows += number == null ? 0 : part.rowCount();
    }
    rowsInTable = rows;
    shiftsAlike = Arrays.stream(shifts).distinct().count() == 1;
  }

  public KeyIndex keys() {
    return keys;
  }

  long rowsInTable() {
    return rowsInTable;
  }

  /// The table's number for one of the index's rows, or [KeyIndex#ABSENT] if it lacks that part.
  public long tableRow(long row) {
    long shift = shifts[shiftsAlike ? 0 : keys.partOf(row)];
    return shift == DROPPED ? KeyIndex.ABSENT : row + shift;
  }

  /// The index's number for a row of the table, which lies in this one of the index's parts.
  long ownRow(int part, long tableRow) {
    return tableRow - shifts[part];
  }
}
