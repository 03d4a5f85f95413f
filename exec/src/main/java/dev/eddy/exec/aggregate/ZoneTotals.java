package dev.eddy.exec.aggregate;

import dev.eddy.exec.scan.ZoneSink;
import dev.eddy.exec.scan.column.Zone;
import java.util.Arrays;

/// Adds whole zones to a [GroupTable] from their statistics. For the table's thread.
final class ZoneTotals implements ZoneSink {
  private final GroupTable table;

  /// @param table one that it [#suits]
  ZoneTotals(GroupTable table) {
    this.table = table;
  }

  /// Whether zone statistics could ever stand in for the table's rows.
  static boolean suits(GroupTable table) {
    return table.keyCount() == 0
        && Arrays.stream(table.accumulators()).allMatch(Summable.class::isInstance);
  }

  @Override
  public void declareNeeds(Zone[] zones) {
    for (Accumulator accumulator : table.accumulators()) {
      if (accumulator instanceof LongSum) {
        zones[accumulator.input].wantSum();
      }
    }
  }

  @Override
  public boolean acceptZones(Zone[] zones, long rows) {
    for (Accumulator accumulator : table.accumulators()) {
      if (accumulator.input != Count.ROWS
          && !((Summable) accumulator).accepts(zones[accumulator.input])) {
        return false;
      }
    }
    table.addSlots();
    for (Accumulator accumulator : table.accumulators()) {
      if (accumulator.input == Count.ROWS) {
        ((Count) accumulator).add(0, rows);
      } else {
        ((Summable) accumulator).add(zones[accumulator.input], rows);
      }
    }
    return true;
  }
}
