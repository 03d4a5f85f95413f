package dev.eddy.io.layout;

import static java.util.Objects.requireNonNull;

import dev.eddy.error.UnsupportedException;
import dev.eddy.io.cache.Resident;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// `vortex.zoned`, or the older `vortex.stats`: a column, and statistics on each zone of its rows.
///
/// A zone map that Eddy does not understand has no statistics, and so prunes nothing.
public final class ZonedLayout extends Layout {
  private final Layout data;
  private final Resident lowEnvelope;
  private final Resident highEnvelope;
  private final @Nullable ZoneSchema schema;
  private final @Nullable Layout zones;
  private final @Nullable Resident[] decoded = new Resident[Statistic.values().length];

  ZonedLayout(LayoutNode node, @Nullable ZoneSchema schema) {
    super(node);
    node.expectChildren(2);
    data = node.alignedChild(0, type());
    lowEnvelope = node.reader().store.resident(type().nullable());
    highEnvelope = node.reader().store.resident(type().nullable());
    zones = schema == null ? null : zonesIfUsable(schema);
    this.schema = zones == null ? null : schema;
    for (Statistic statistic : Statistic.values()) {
      if (path(statistic) != null) {
        decoded[statistic.ordinal()] = node.reader().store.resident(statistic.typeFor(type()));
      }
    }
  }

  private @Nullable Layout zonesIfUsable(ZoneSchema schema) {
    if (schema.zoneLength() == 0) {
      return null;
    }
    try {
      Layout table = node.child(1, schema.tableType());
      return table.rowCount() == Math.ceilDiv(rowCount(), schema.zoneLength()) ? table : null;
    } catch (UnsupportedException e) {
      return null;
    }
  }

  public Layout data() {
    return data;
  }

  /// The zone table, a struct with one row for each zone; null if it cannot be used.
  public @Nullable Layout zones() {
    return zones;
  }

  /// The rows in each zone but the last; 0 if the zone table cannot be used.
  public long zoneLength() {
    return schema == null ? 0 : schema.zoneLength();
  }

  /// The field numbers that lead to a statistic within the zone table; null if it has none.
  public @Nullable List<Integer> path(Statistic statistic) {
    return schema == null ? null : schema.path(statistic);
  }

  public long rowsInZone(int zone) {
    return Math.min(zoneLength(), rowCount() - zone * zoneLength());
  }

  /// Where bounds on groups of zones are kept, for MIN or MAX.
  public Resident envelope(Statistic bound) {
    return bound == Statistic.MIN ? lowEnvelope : highEnvelope;
  }

  /// Where a statistic that has a [#path] is kept across executions.
  public Resident decoded(Statistic statistic) {
    return requireNonNull(decoded[statistic.ordinal()]);
  }
}
