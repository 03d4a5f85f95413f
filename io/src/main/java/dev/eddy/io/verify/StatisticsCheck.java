package dev.eddy.io.verify;

import dev.eddy.encodings.predicate.Keys;
import dev.eddy.io.layout.Extremes;
import dev.eddy.io.layout.Statistic;
import dev.eddy.memory.Mask;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// Tests what is claimed of each zone of a column against its values. The file's own statistics are
/// one zone of all its rows.
final class StatisticsCheck implements ValueSink {
  private final Map<Statistic, Vector> claims;
  private final long zoneRows;
  private final long rows;
  private final String scope;
  private final Consumer<String> problems;
  private final Extremes extremes = new Extremes();

  /// The bounds that the file marks as exact, and that no value has equalled yet.
  private final Set<Statistic> unseen;

  private final Set<Statistic> broken = EnumSet.noneOf(Statistic.class);
  private long row;
  private long nulls;
  private long nans;

  /// Of the zone's values so far, wrapping; kept only if a sum is claimed.
  private long sum;

  private long tested;

  /// @param claims a row for each zone, in which a null claims nothing
  /// @param exact the bounds that must be reached
  StatisticsCheck(
      Map<Statistic, Vector> claims,
      Set<Statistic> exact,
      long zoneRows,
      long rows,
      String scope,
      Consumer<String> problems) {
    this.claims = claims;
    this.unseen = exact;
    this.zoneRows = zoneRows;
    this.rows = rows;
    this.scope = scope;
    this.problems = problems;
  }

  long tested() {
    return tested;
  }

  @Override
  public void accept(Vector values) {
    Mask valid = values.validity();
    Type type = values.type();
    for (int from = 0, count; from < values.length(); from += count) {
      count = (int) Math.min(values.length() - from, zoneRows - row % zoneRows);
      int zone = (int) (row / zoneRows);
      nulls += valid == null ? 0 : count - valid.count(from, from + count);
      if (type.shape() == Shape.BITS || type.width() > 0) {
        if (extremes.find(values, from, from + count)) {
          testBound(Statistic.MIN, zone, values, extremes.minRow());
          testBound(Statistic.MAX, zone, values, extremes.maxRow());
        }
        nans += extremes.nans();
      }
      if (!claims.keySet().stream().allMatch(Statistic::prunes)) {
        addUp(values, from, from + count);
      }
      row += count;
      if (row % zoneRows == 0 || row == rows) {
        endZone(zone);
      }
    }
  }

  private void addUp(Vector values, int from, int to) {
    boolean bools = values.type().shape() == Shape.BITS;
    for (int at = from; at < to; at++) {
      sum += values.isNull(at) ? 0 : bools ? (values.bits().get(at) ? 1 : 0) : values.longAt(at);
    }
  }

  private @Nullable Vector claim(Statistic statistic, int zone) {
    Vector claim = claims.get(statistic);
    return claim == null || claim.isNull(zone) ? null : claim;
  }

  private void testBound(Statistic bound, int zone, Vector values, int extreme) {
    Vector claim = claim(bound, zone);
    if (claim != null) {
      int order = Keys.compare(values, extreme, claim, zone);
      if (order == 0) {
        unseen.remove(bound);
      } else if (order < 0 == (bound == Statistic.MIN)) {
        broken.add(bound);
      }
    }
  }

  private void endZone(int zone) {
    for (Statistic statistic : Statistic.values()) {
      Vector claim = claim(statistic, zone);
      if (claim != null) {
        tested++;
        String fault = fault(statistic, claim, zone);
        if (fault != null) {
          problems.accept(
              "%s for rows %d to %d %s".formatted(scope, zone * zoneRows, row - 1, fault));
        }
      }
    }
    broken.clear();
    nulls = 0;
    nans = 0;
    sum = 0;
  }

  private @Nullable String fault(Statistic statistic, Vector claim, int zone) {
    return switch (statistic) {
      case NULL_COUNT -> countFault(claim.longAt(zone), nulls, "nulls");
      case NAN_COUNT -> countFault(claim.longAt(zone), nans, "NaNs");
      case MIN, MAX -> {
        String bound = statistic == Statistic.MIN ? "minimum" : "maximum";
        yield broken.contains(statistic)
            ? "has a " + bound + " that a value lies beyond"
            : unseen.contains(statistic) ? "has an exact " + bound + " that no row holds" : null;
      }
      default ->
          claim.data().getLong((long) claim.type().width() * zone) == sum
              ? null
              : "has a sum that its values do not add up to";
    };
  }

  private static @Nullable String countFault(long claimed, long found, String what) {
    return claimed == found ? null : "counts " + claimed + " " + what + ", but there are " + found;
  }
}
