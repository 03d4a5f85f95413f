package dev.eddy.bench.lookup;

import dev.eddy.bench.Workload;
import dev.eddy.bench.data.Subject;
import java.util.Locale;

/// The small queries that are measured. Each request has new parameters, except in [#RANGE].
public enum Lookup implements Workload {
  /// All columns of the rows with one order key.
  POINT(Subject.LINEITEM),
  /// All columns of 100 rows, by number.
  TAKE(Subject.LINEITEM),
  /// All columns of the rows in a fixed range of 6,001 order keys.
  RANGE(Subject.LINEITEM),
  /// One symbol's last tick at or before a time.
  QUOTE(Subject.TICKS),
  /// One symbol's newest 100 ticks.
  NEWEST(Subject.TICKS),
  /// One symbol's open, high, low, close and volume for each minute.
  BARS(Subject.TICKS),
  /// One day's volume for each symbol.
  VOLUME(Subject.TICKS),
  /// 20 features and the embedding of 500 ids, of which 25 are missing.
  FEATURES(Subject.FEATURES);

  static final int NEWEST_ROWS = 100;

  public final Subject subject;

  Lookup(Subject subject) {
    this.subject = subject;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
