package dev.eddy.exec.aggregate;

import dev.eddy.exec.scan.column.Zone;

/// An accumulator that can take a whole zone of group 0 from its statistics, in any order.
interface Summable {
  /// Whether the statistics give exactly what the rows would.
  boolean accepts(Zone zone);

  void add(Zone zone, long rows);
}
