package dev.eddy.exec.scan.column;

import static java.util.Objects.requireNonNull;

import dev.eddy.encodings.predicate.Predicate;
import dev.eddy.encodings.predicate.Verdict;
import dev.eddy.error.UnsupportedException;
import dev.eddy.io.cache.Resident;
import dev.eddy.io.layout.Layout;
import dev.eddy.io.layout.Statistic;
import dev.eddy.io.layout.ZonedLayout;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.node.Zoned;
import dev.eddy.plan.zone.ZoneProofs;
import dev.eddy.table.pin.PinnedSegments;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Reads a zoned layout's data, and answers for whole zones from its statistics.
final class ZonedNode extends ColumnNode<Layout> {
  /// Bounds the work that is wasted when another test shortens the run.
  private static final int STEPS_PER_PROOF = 64;

  private final NodeBuilder nodes;
  private final Zoned plan;
  private final ColumnNode<Layout> data;
  private final @Nullable Vector[] statistics = new Vector[Statistic.values().length];

  /// Built on first use, since most columns are never tested.
  private ResidentLoader @Nullable [] loaders;

  private final EnvelopeSearch envelopes = new EnvelopeSearch(context, statistics);
  private boolean unreadable;

  ZonedNode(NodeBuilder nodes, Zoned plan) {
    super(nodes.context());
    this.nodes = nodes;
    this.plan = plan;
    data = nodes.build(plan.data());
  }

  private static Layout dataOf(Layout zoned) {
    return ((ZonedLayout) zoned).data();
  }

  @Override
  public long boundary(Layout layout, long row) {
    return data.boundary(dataOf(layout), row);
  }

  @Override
  public boolean fetch(Layout layout, long row, @Nullable Rows only) {
    return data.fetch(dataOf(layout), row, only);
  }

  @Override
  public Vector read(Layout layout, long begin, Selection selection) {
    return data.read(dataOf(layout), begin, selection);
  }

  @Override
  public PinnedSegments.@Nullable Piece pieceAt(Layout layout, long row, long start) {
    return data.pieceAt(dataOf(layout), row, start);
  }

  @Override
  public void match(Layout layout, Predicate predicate, long begin, Mask mask) {
    data.match(dataOf(layout), predicate, begin, mask);
  }

  @Override
  public @Nullable Verdict prove(Layout layout, Predicate predicate, long begin, Proof proof) {
    ZonedLayout zoned = (ZonedLayout) layout;
    if (plan.statistics().isEmpty() || unreadable) {
      return data.prove(zoned.data(), predicate, begin, proof);
    }
    try {
      if (!fetchStatistics(zoned, zoned.rowCount() - begin, false)) {
        return null;
      }
    } catch (UnsupportedException e) {
      unreadable = true;
      return Verdict.SOME;
    }
    long length = zoned.zoneLength();
    int first = (int) (begin / length);
    boolean backward = proof.isBackward();
    int direction = backward ? -1 : 1;
    long reach = Math.abs((begin + direction * (proof.rows() - 1)) / length - first);
    Verdict verdict = judge(predicate, zoned, first);
    long alike = 1;
    for (int steps = 1; alike <= reach && steps < STEPS_PER_PROOF; steps++) {
      int zone = (int) (first + direction * alike);
      long group =
          verdict == Verdict.NONE
              ? envelopes.ruledOut(predicate, zoned, zone, backward, zoned.rowCount() - begin)
              : 0;
      if (group == 0 && judge(predicate, zoned, zone) != verdict) {
        break;
      }
      alike += Math.max(group, 1);
      context.counters().zoneSteps++;
    }
    proof.keepWithin(
        begin, (first + 1 - alike) * length, Math.min((first + alike) * length, zoned.rowCount()));
    if (verdict != Verdict.SOME) {
      proof.setZoneLength(length);
    }
    return verdict;
  }

  @Override
  public Zone.Search findZone(Layout layout, long row, Zone zone) {
    ZonedLayout zoned = (ZonedLayout) layout;
    if (plan.statistics().isEmpty() || unreadable) {
      return data.findZone(zoned.data(), row, zone);
    }
    try {
      if (!fetchStatistics(zoned, zoned.rowCount() - row, zone.wantsSum())) {
        return Zone.Search.WAITING;
      }
    } catch (UnsupportedException e) {
      unreadable = true;
      return Zone.Search.ABSENT;
    }
    long start = row - row % zoned.zoneLength();
    long end = Math.min(start + zoned.zoneLength(), zoned.rowCount());
    zone.set(statistics, (int) (row / zoned.zoneLength()), end - start, end - row);
    return Zone.Search.FOUND;
  }

  private Verdict judge(Predicate predicate, ZonedLayout zoned, int zone) {
    return ZoneProofs.prove(predicate, statistics, zone, zoned.rowsInZone(zone));
  }

  private boolean fetchStatistics(ZonedLayout zoned, long rows, boolean all) {
    List<Statistic> present = plan.statistics();
    if (loaders == null) {
      loaders = new ResidentLoader[present.size()];
      for (int i = 0; i < loaders.length; i++) {
        loaders[i] = new ResidentLoader(nodes, plan.source(present.get(i)));
      }
    }
    boolean ready = true;
    for (int i = 0; i < loaders.length; i++) {
      if (!all && !present.get(i).prunes()) {
        continue;
      }
      Resident resident = zoned.decoded(present.get(i));
      if (loaders[i].fetch(resident, requireNonNull(zoned.zones()), rows)) {
        statistics[present.get(i).ordinal()] = resident.vector();
      } else {
        ready = false;
      }
    }
    return ready;
  }
}
