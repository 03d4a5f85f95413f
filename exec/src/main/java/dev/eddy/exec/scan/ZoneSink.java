package dev.eddy.exec.scan;

import dev.eddy.exec.scan.column.Zone;

/// A sink that can take whole zones from their statistics, in place of their rows. Each array has a
/// zone for each of the scan's columns.
public interface ZoneSink {
  /// Tells the zones what they will be asked for besides counts and bounds.
  void declareNeeds(Zone[] zones);

  /// Takes `rows` rows if the statistics of the zones that hold just those are exact, and says
  /// whether it did.
  boolean acceptZones(Zone[] zones, long rows);
}
