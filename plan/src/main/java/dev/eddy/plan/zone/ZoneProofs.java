package dev.eddy.plan.zone;

import static java.util.Objects.requireNonNull;

import dev.eddy.encodings.predicate.NotNull;
import dev.eddy.encodings.predicate.Predicate;
import dev.eddy.encodings.predicate.Verdict;
import dev.eddy.io.layout.Statistic;
import dev.eddy.memory.vector.Vector;
import org.jspecify.annotations.Nullable;

/// Judges a predicate on a zone from its statistics. One that is missing or null proves nothing.
public final class ZoneProofs {
  private static final long UNKNOWN = -1;

  private ZoneProofs() {}

  /// @param statistics a vector for each [Statistic] that the zone map has, by ordinal
  /// @param rows the number of rows in this zone
  public static Verdict prove(
      Predicate predicate, @Nullable Vector[] statistics, int zone, long rows) {
    if (isAllNull(statistics, zone, rows)) {
      return Verdict.NONE;
    }
    Verdict ofValues =
        predicate instanceof NotNull
            ? Verdict.ALL
            : !isBounded(statistics, zone)
                ? Verdict.SOME
                : predicate.prove(
                    requireNonNull(statistics[Statistic.MIN.ordinal()]),
                    requireNonNull(statistics[Statistic.MAX.ordinal()]),
                    zone);
    return ofValues == Verdict.ALL && count(statistics[Statistic.NULL_COUNT.ordinal()], zone) != 0
        ? Verdict.SOME
        : ofValues;
  }

  static boolean isAllNull(@Nullable Vector[] statistics, int zone, long rows) {
    return count(statistics[Statistic.NULL_COUNT.ordinal()], zone) == rows;
  }

  /// Whether every value of the zone that is not null lies within its bounds.
  static boolean isBounded(@Nullable Vector[] statistics, int zone) {
    Vector min = statistics[Statistic.MIN.ordinal()];
    Vector max = statistics[Statistic.MAX.ordinal()];
    if (min == null || max == null || min.isNull(zone) || max.isNull(zone)) {
      return false;
    }
    // NaNs are left out of the bounds, yet they pass tests such as `x > 10`.
    return !min.type().isFloat() || count(statistics[Statistic.NAN_COUNT.ordinal()], zone) == 0;
  }

  private static long count(@Nullable Vector counts, int zone) {
    return counts == null || counts.isNull(zone) ? UNKNOWN : counts.longAt(zone);
  }
}
