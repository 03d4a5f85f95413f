package dev.eddy.exec.scan.column;

import dev.eddy.io.layout.Statistic;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.vector.Vector;
import org.jspecify.annotations.Nullable;

/// The statistics of the zone that holds some row of a column. A flyweight, which borrows them for
/// the current step.
public final class Zone {
  public static final long UNKNOWN = -1;

  /// What came of asking a node for a zone.
  public enum Search {
    FOUND,
    /// The column has no statistics there that describe just its own values.
    ABSENT,
    WAITING
  }

  private @Nullable Vector[] statistics = {};
  private int number;
  private long rows;
  private long rowsLeft;
  private long room;
  private boolean wantsSum;

  /// The most rows that the asker can use. A node with zones of several sizes picks one that fits.
  long room() {
    return room;
  }

  /// Whether the asker has a use for [Statistic#SUM], which is not loaded otherwise.
  public boolean wantsSum() {
    return wantsSum;
  }

  public void wantSum() {
    wantsSum = true;
  }

  /// Whether it wants sums, and there are none for any zone like this one.
  public boolean lacksSums() {
    return wantsSum && statistics[Statistic.SUM.ordinal()] == null;
  }

  /// The vector that holds the zone's sum; null if that is unknown, as when it overflowed.
  public @Nullable Vector sum() {
    return known(Statistic.SUM);
  }

  public Zone withRoom(long rows) {
    room = rows;
    return this;
  }

  void set(@Nullable Vector[] statistics, int number, long rows, long rowsLeft) {
    this.statistics = statistics;
    this.number = number;
    this.rows = rows;
    this.rowsLeft = rowsLeft;
  }

  /// This zone's row in the vectors of statistics.
  public int number() {
    return number;
  }

  public long rows() {
    return rows;
  }

  /// The rows from the one asked about to the end of the zone.
  public long rowsLeft() {
    return rowsLeft;
  }

  /// The values that are not null, or [#UNKNOWN].
  public long valueCount() {
    long nulls = count(Statistic.NULL_COUNT);
    return nulls < 0 || nulls > rows ? UNKNOWN : rows - nulls;
  }

  /// The vector that holds a bound on the zone's values, NaNs apart; null if there is none.
  public @Nullable Vector bound(Statistic which) {
    return known(which);
  }

  /// The vector that holds the zone's least or greatest value; null if it holds a mere bound, as it
  /// may for strings, which are cut short, and for floats, whose NaNs are left out.
  public @Nullable Vector exactBound(Statistic which) {
    Vector bounds = known(which);
    boolean exact =
        bounds != null
            && bounds.type().shape() != Shape.VIEWS
            && (!bounds.type().isFloat() || count(Statistic.NAN_COUNT) == 0);
    return exact ? bounds : null;
  }

  private long count(Statistic which) {
    Vector counts = known(which);
    return counts == null ? UNKNOWN : counts.longAt(number);
  }

  private @Nullable Vector known(Statistic which) {
    Vector values = statistics[which.ordinal()];
    return values == null || values.isNull(number) ? null : values;
  }
}
