package dev.eddy.exec.scan.column;

import static java.util.Objects.requireNonNull;

import dev.eddy.encodings.predicate.Predicate;
import dev.eddy.io.cache.Resident;
import dev.eddy.io.layout.Statistic;
import dev.eddy.io.layout.ZonedLayout;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.VectorBuilder;
import dev.eddy.plan.zone.ZoneEnvelopes;
import org.jspecify.annotations.Nullable;

/// Loads a zone map's [ZoneEnvelopes], and skips zones with them.
final class EnvelopeSearch implements Resident.Loader {
  private final ScanContext context;
  private final @Nullable Vector[] statistics;
  private Statistic building = Statistic.MIN;
  private @Nullable ZonedLayout zoned;

  /// Borrows `statistics`, which its owner fills before each search.
  EnvelopeSearch(ScanContext context, @Nullable Vector[] statistics) {
    this.context = context;
    this.statistics = statistics;
  }

  /// The number of zones from `zone` on, or back, that can be ruled out as one group; or 0.
  long ruledOut(
      Predicate predicate, ZonedLayout layout, int zone, boolean backward, long rowsLeft) {
    Vector bounds = statistics[Statistic.MIN.ordinal()];
    if (bounds == null
        || !ZoneEnvelopes.entersGroup(bounds.length(), zone, backward)
        || !ZoneEnvelopes.suit(layout)) {
      return 0;
    }
    Vector lows = pin(layout, Statistic.MIN, rowsLeft);
    Vector highs = pin(layout, Statistic.MAX, rowsLeft);
    return ZoneEnvelopes.ruledOut(predicate, lows, highs, bounds.length(), zone, backward);
  }

  private Vector pin(ZonedLayout layout, Statistic bound, long rows) {
    Resident envelope = layout.envelope(bound);
    if (!context.pins().pinIfLoaded(envelope, rows)) {
      zoned = layout;
      building = bound;
      context.pins().pin(envelope, rows, this);
    }
    return envelope.vector();
  }

  @Override
  public void load(VectorBuilder into) {
    ZoneEnvelopes.build(building, requireNonNull(zoned), statistics, into);
  }
}
