package dev.eddy.exec.pipeline;

import dev.eddy.exec.Counters;
import dev.eddy.exec.Worker;
import dev.eddy.exec.node.Node;
import dev.eddy.exec.node.Nodes;
import dev.eddy.exec.node.Zone;
import dev.eddy.exec.sort.Order;
import dev.eddy.io.layout.Layout;
import dev.eddy.io.layout.Statistic;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.VectorBuilder;
import dev.eddy.plan.Dataset;
import dev.eddy.plan.QueryPlan;
import dev.eddy.plan.bind.Statement;

/// Finds a top-N its first bound among the last rows, if the zones show that the best rows come
/// last. A scan in row order would otherwise beat its own bound all the way, and prune nothing.
///
/// The rows that it sees are dropped and scanned again in their turn, so the sort stays stable.
final class TailProbe {
  /// It gives up once it has read one row in this many, since the filter must then keep few.
  private static final int SHARE = 8;

  /// About the rows of a split of a reversed scan.
  private static final int SPLIT_ROWS = 8 * 1024;

  private final Worker worker;
  private final QueryScan scan;
  private final SortSink sort;
  private final Node key;
  private final Layout root;
  private final Order order;
  private final boolean descending;
  private final long limit;
  private final Zone zone = new Zone();
  private final VectorBuilder firstBest;

  private long begin;
  private long end;
  private boolean scanning;

  /// `scan` feeds `sort`, and has its bound for a filter.
  TailProbe(
      Statement statement,
      QueryPlan plan,
      Dataset data,
      Worker worker,
      QueryScan scan,
      SortSink sort) {
    Statement.SortKey first = statement.order().getFirst();
    this.worker = worker;
    this.scan = scan;
    this.sort = sort;
    key =
        new Nodes(worker, data.name())
            .build(plan.columns().get(statement.results().indexOf(first.term())));
    root = data.root();
    order = Order.of(first.term().type());
    descending = first.descending();
    limit = statement.limit();
    firstBest = worker.newBuilder(first.term().type());
  }

  /// Returns whether the range is long enough for a probe to pay.
  boolean start(long begin, long end) {
    this.begin = begin;
    this.end = end;
    scanning = false;
    return limit < (end - begin) / SHARE;
  }

  /// Once this has finished, the scan must be started again.
  Step step() {
    if (!scanning) {
      return compareEnds();
    }
    Counters counters = worker.counters();
    boolean overBudget =
        counters.splits > QueryScan.SPLITS_IN_FLIGHT + (end - begin) / SHARE / SPLIT_ROWS;
    Step step = sort.isBounded() || overBudget ? Step.FINISHED : scan.step(sort);
    if (step == Step.FINISHED) {
      sort.keepOnlyBound();
      counters.rowsPruned = 0;
      counters.zonesPruned = 0;
    }
    return step;
  }

  /// Starts to scan if every value of the last zone beats every value of the first.
  private Step compareEnds() {
    Step step = findZone(begin);
    Vector best =
        step == Step.PROGRESS ? zone.bound(descending ? Statistic.MAX : Statistic.MIN) : null;
    if (best != null) {
      firstBest.clear();
      firstBest.append(best, zone.number(), 1);
      step = findZone(end - 1);
      Vector worst =
          step == Step.PROGRESS ? zone.bound(descending ? Statistic.MIN : Statistic.MAX) : null;
      int sign = worst == null ? 0 : order.compare(worst, zone.number(), firstBest.vector(), 0);
      scanning = descending ? sign > 0 : sign < 0;
    }
    if (scanning) {
      scan.start(begin, end, true);
    }
    return scanning || step == Step.WAITING ? step : Step.FINISHED;
  }

  private Step findZone(long row) {
    worker.cache().focus(0, row);
    return switch (key.findZone(root, row, zone.withRoom(1))) {
      case FOUND -> Step.PROGRESS;
      case WAITING -> Step.WAITING;
      case ABSENT -> Step.FINISHED;
    };
  }
}
