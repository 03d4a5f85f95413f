package dev.eddy.exec.context;

/// What one execution has done so far. Only the thread taking its step may write.
public final class Counters {
  public long rowsReturned;
  public long rowsScanned;
  public long rowsPruned;
  public long zonesPruned;
  public long bytesSpilled;

  /// Zones and groups of zones judged.
  public long zoneSteps;

  public long splits;
  public long arraysParsed;

  /// Dictionaries and zone statistics decoded.
  public long residentsLoaded;

  /// Times that a predicate was tested on all of a dictionary's values.
  public long dictionariesTested;

  /// Adds the counts of `other`, and resets it.
  void take(Counters other) {
    rowsReturned += other.rowsReturned;
    rowsScanned += other.rowsScanned;
    rowsPruned += other.rowsPruned;
    zonesPruned += other.zonesPruned;
    bytesSpilled += other.bytesSpilled;
    zoneSteps += other.zoneSteps;
    splits += other.splits;
    arraysParsed += other.arraysParsed;
    residentsLoaded += other.residentsLoaded;
    dictionariesTested += other.dictionariesTested;
    other.reset();
  }

  public void reset() {
    rowsReturned = 0;
    rowsScanned = 0;
    rowsPruned = 0;
    zonesPruned = 0;
    bytesSpilled = 0;
    zoneSteps = 0;
    splits = 0;
    arraysParsed = 0;
    residentsLoaded = 0;
    dictionariesTested = 0;
  }
}
