package dev.eddy.plan.node;

import dev.eddy.io.layout.Statistic;
import java.util.List;

/// A zoned layout's data, and the statistics with which [ZoneProofs] judges a test of that data.
public final class Zoned extends PlanNode {
  private final List<Statistic> statistics;

  /// `sources` read each of `statistics` from the zone table.
  public Zoned(PlanNode data, List<Statistic> statistics, List<PlanNode> sources) {
    super(data.type(), statistics, Pack.withLast(sources, data));
    this.statistics = List.copyOf(statistics);
  }

  /// Data that the statistics do not describe.
  public Zoned(PlanNode data) {
    this(data, List.of(), List.of());
  }

  public PlanNode data() {
    return children().getLast();
  }

  public List<Statistic> statistics() {
    return statistics;
  }

  public PlanNode source(Statistic statistic) {
    return children().get(statistics.indexOf(statistic));
  }
}
