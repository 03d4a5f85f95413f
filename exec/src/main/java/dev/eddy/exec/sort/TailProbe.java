package dev.eddy.exec.sort;

import dev.eddy.exec.context.Counters;
import dev.eddy.exec.pipeline.Source;
import dev.eddy.exec.pipeline.Step;
import dev.eddy.exec.rows.TableInput;
import dev.eddy.exec.scan.ReadAhead;
import dev.eddy.exec.scan.TableScan;
import dev.eddy.exec.scan.column.ColumnNode;
import dev.eddy.exec.scan.column.NodeBuilder;
import dev.eddy.exec.scan.column.ScanContext;
import dev.eddy.exec.scan.column.Zone;
import dev.eddy.io.layout.Statistic;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.VectorBuilder;
import dev.eddy.plan.node.PlanNode;
import dev.eddy.table.PartList;
import dev.eddy.table.snapshot.Snapshot;

/// Finds a top-N its first bound among the last rows, if the zones show that the best rows come
/// last. A scan in row order would otherwise beat its own bound all the way, and prune nothing.
///
/// It then gives way to the real source. The rows that it saw are dropped and scanned again in
/// their turn, so the sort stays stable.
public final class TailProbe implements Source {
  /// It gives up once it has read one row in this many, since the filter must then keep few.
  private static final int SHARE = 8;

  /// About the rows of a split of a reversed scan.
  private static final int SPLIT_ROWS = 8 * 1024;

  private enum Phase {
    COMPARING_ENDS,
    SCANNING_TAIL,
    /// See [TopSearch]. The real source is never started.
    SEARCHING,
    DONE
  }

  private final Source source;
  private final TableScan scan;
  private final ScanContext context;
  private final TableInput input;
  private final SortSink sort;
  private final TopSearch search;
  private final ColumnNode<PartList> key;
  private final Order order;
  private final Zone zone = new Zone();
  private final VectorBuilder firstBest;
  private Phase phase = Phase.DONE;

  /// @param source is `scan`, or runs it
  /// @param scan feeds `sort` directly, and has its bound for a filter
  /// @param key the plan of the first sort key
  public TailProbe(
      Source source,
      TableScan scan,
      PlanNode key,
      TableInput input,
      SortSink sort,
      TopSearch search) {
    this.search = search;
    this.source = source;
    this.scan = scan;
    this.input = input;
    this.sort = sort;
    context = scan.context();
    this.key = new NodeBuilder(context).forTable(key);
    order = Order.of(key.type());
    firstBest = context.resources().newBuilder(key.type());
  }

  @Override
  public void start() {
    phase = Phase.COMPARING_ENDS;
    Snapshot.Growth live = input.growth();
    if (live != null && search.start(scan, live, sort.limit())) {
      phase = Phase.SEARCHING;
    } else if (sort.limit() >= (input.end() - input.begin()) / SHARE) {
      giveWay();
    }
  }

  private void giveWay() {
    phase = Phase.DONE;
    source.start();
  }

  @Override
  public Step next() {
    if (phase == Phase.DONE) {
      return source.next(context.profiler());
    }
    if (phase == Phase.SEARCHING) {
      return scan.next(context.profiler());
    }
    Step step = phase == Phase.COMPARING_ENDS ? compareEnds() : scanTail();
    if (step != Step.FINISHED) {
      return step;
    }
    giveWay();
    return Step.PROGRESS;
  }

  private Step scanTail() {
    Counters counters = context.counters();
    long budget = ReadAhead.LOCAL_SPLITS + (input.end() - input.begin()) / SHARE / SPLIT_ROWS;
    Step step = sort.isBounded() || counters.splits > budget ? Step.FINISHED : scan.next();
    if (step == Step.FINISHED) {
      sort.keepOnlyBound();
      counters.rowsPruned = 0;
      counters.zonesPruned = 0;
    }
    return step;
  }

  /// Starts to scan if every value of the last zone beats every value of the first.
  private Step compareEnds() {
    boolean descending = sort.firstKey().descending();
    Step step = findZone(input.begin());
    Vector best =
        step == Step.PROGRESS ? zone.bound(descending ? Statistic.MAX : Statistic.MIN) : null;
    if (best != null) {
      firstBest.clear();
      firstBest.append(best, zone.number(), 1);
      step = findZone(input.end() - 1);
      Vector worst =
          step == Step.PROGRESS ? zone.bound(descending ? Statistic.MIN : Statistic.MAX) : null;
      int sign = worst == null ? 0 : order.compare(worst, zone.number(), firstBest.vector(), 0);
      if (descending ? sign > 0 : sign < 0) {
        scan.start(input.begin(), input.end(), true, input.scope());
        phase = Phase.SCANNING_TAIL;
        return Step.PROGRESS;
      }
    }
    return step == Step.WAITING ? step : Step.FINISHED;
  }

  private Step findZone(long row) {
    context.pins().focus(0, row);
    return switch (key.findZone(input.parts(), row, zone.withRoom(1))) {
      case FOUND -> Step.PROGRESS;
      case WAITING -> Step.WAITING;
      case ABSENT -> Step.FINISHED;
    };
  }

  @Override
  public Chunk output() {
    return phase == Phase.DONE ? source.output() : scan.output();
  }

  @Override
  public boolean tryHalt() {
    return source.tryHalt();
  }

  @Override
  public void halt() {
    source.halt();
  }

  @Override
  public void stop() {
    source.stop();
    if (phase == Phase.SEARCHING) {
      scan.stop();
    }
  }
}
