package dev.eddy.exec.fetch;

import static java.util.Objects.requireNonNull;

import dev.eddy.exec.context.TaskContext;
import dev.eddy.exec.pipeline.Source;
import dev.eddy.exec.pipeline.Step;
import dev.eddy.exec.rows.TableInput;
import dev.eddy.exec.scan.column.ScanContext;
import dev.eddy.exec.scan.filter.JoinFilter;
import dev.eddy.io.index.KeyBuffer;
import dev.eddy.io.index.KeyFormat;
import dev.eddy.memory.GrowableBuffer;
import dev.eddy.memory.LongSort;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.plan.logical.Relation;
import dev.eddy.plan.scan.ScanPlan;
import dev.eddy.table.ColumnPath;
import dev.eddy.table.index.KeyColumns;
import dev.eddy.table.index.TableIndex;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Stands in for a scan where an index can find the few rows that matter. As each execution starts,
/// it looks for an index whose every column a conjunct or a join confines to few values. It then
/// fetches the rows of those keys, in row order. Otherwise, or if they turn out to be many, it runs
/// the scan.
public final class IndexedScan implements Source {
  private static final int MAX_KEYS = 4096;
  private static final int MAX_ROWS = 32 * 1024;

  /// Above one row in so many, a scan is quicker.
  private static final int ROWS_PER_KEY = 32;

  /// Bounds the ways of using one index that are compared.
  private static final int MAX_ROUTES = 16;

  private static final Route[] NO_ROUTES = {};

  private enum Phase {
    CHOOSING,
    PROBING,
    FETCHING,
    SCANNING
  }

  /// One way to use an index: where each of its columns gets its values.
  private final class Route {
    final KeySource[] sources;

    /// For each column, the first whose values go with its own, which may be itself.
    final int[] partners;

    final int[] counts;
    final int[] picks;
    final KeyBuffer keys;
    @Nullable Fetch fetch;

    Route(KeyColumns columns, List<KeySource> chosen) {
      sources = chosen.toArray(KeySource[]::new);
      partners = new int[sources.length];
      for (int i = 0; i < partners.length; i++) {
        while (partners[i] < i && !sources[i].isPairedWith(sources[partners[i]])) {
          partners[i]++;
        }
      }
      counts = new int[sources.length];
      picks = new int[sources.length];
      KeyFormat format = new KeyFormat(columns.typesIn(table.parts().columns()));
      keys = new KeyBuffer(format, context.scratch().memory());
      context.resources().onRelease(keys::release);
    }

    /// Some number above [#MAX_KEYS] if there are more.
    long keyCount() {
      long product = 1;
      for (int i = 0; i < sources.length; i++) {
        counts[i] = sources[i].count();
        product = Math.min(partners[i] == i ? product * counts[i] : product, MAX_KEYS + 1);
      }
      return product;
    }

    /// Every combination of the values.
    KeyBuffer listKeys(int count) {
      keys.clear();
      for (int i = 0; count > 0 && i < sources.length; i++) {
        sources[i].load();
      }
      for (int key = 0; key < count; key++) {
        for (int i = 0, rest = key; i < sources.length; i++) {
          picks[i] = partners[i] == i ? rest % counts[i] : picks[partners[i]];
          rest /= partners[i] == i ? counts[i] : 1;
          sources[i].addTo(keys, picks[i]);
        }
      }
      return keys;
    }

    Fetch fetch() {
      if (fetch == null) {
        List<ScanPlan.Conjunct> others = new ArrayList<>(plan.conjuncts());
        Arrays.stream(sources).forEach(source -> others.remove(source.conjunct));
        Fetch made = new Fetch(relation, plan, others, false, table, scans.get(), context);
        fetch = context.profiler().assign(made, relation, true);
      }
      return fetch;
    }
  }

  private final Source scan;
  private final Relation.Scan relation;
  private final ScanPlan plan;
  private final List<KeySource> keySources;
  private final TableInput table;
  private final Supplier<ScanContext> scans;
  private final TaskContext context;

  /// Built when a table first has an index on those columns.
  private final Map<KeyColumns, Route[]> routes = new HashMap<>(0);

  private final IndexProbe probe;
  private final GrowableBuffer rows;
  private final Chunk requests = new Chunk(0);
  private Phase phase = Phase.CHOOSING;
  private @Nullable Route route;
  private int mostRows;
  private int rowCount;
  private int fetched;

  private IndexedScan(
      Source scan,
      Relation.Scan relation,
      ScanPlan plan,
      List<KeySource> keySources,
      TableInput table,
      Supplier<ScanContext> scans,
      TaskContext context) {
    this.relation = relation;
    this.scan = scan;
    this.plan = plan;
    this.keySources = keySources;
    this.table = table;
    this.scans = scans;
    this.context = context;
    probe = new IndexProbe(table, context, (_, row) -> found(row));
    rows = context.resources().newBuffer();
  }

  /// Returns `source` itself, which runs `scan`, if no index could ever help.
  public static Source around(
      Source source,
      Relation.Scan scan,
      ScanPlan plan,
      List<JoinFilter.On> joins,
      TableInput table,
      Supplier<ScanContext> scans,
      TaskContext context) {
    List<KeySource> sources = KeySource.of(scan, plan, joins, context);
    return sources.isEmpty()
        ? source
        : new IndexedScan(source, scan, plan, sources, table, scans, context);
  }

  @Override
  public void start() {
    phase = Phase.CHOOSING;
    route = null;
    scan.start();
  }

  @Override
  public Step next() {
    if (phase == Phase.CHOOSING) {
      choose();
    }
    if (phase == Phase.PROBING) {
      Step step = probe.step();
      if (step != Step.FINISHED) {
        return step;
      }
      phase = probe.gaveUp() ? Phase.SCANNING : Phase.FETCHING;
      rowCount = phase == Phase.FETCHING ? LongSort.sortDistinct(rows.span(), rowCount) : 0;
      fetched = 0;
    }
    return phase == Phase.SCANNING ? scan.next(context.profiler()) : fetchNext();
  }

  private Step fetchNext() {
    int size = Math.min(context.settings().batchRows(), rowCount - fetched);
    if (size == 0) {
      return Step.FINISHED;
    }
    Fetch fetch = requireNonNull(route).fetch();
    requests.setRows(size, context.scratch().slice(rows.span(), 8L * fetched, 8L * size));
    long began = context.profiler().begin();
    Step step = fetch.accept(requests);
    context.profiler().end(fetch, began, step == Step.OUTPUT ? fetch.output() : null);
    fetched += step == Step.OUTPUT || step == Step.NEED_INPUT ? size : 0;
    return step == Step.OUTPUT ? step : step.asUnfinished();
  }

  private void choose() {
    phase = Phase.SCANNING;
    mostRows = Math.clamp(table.parts().rowCount() / ROWS_PER_KEY, 1, MAX_ROWS);
    TableIndex best = null;
    long keyCount = 0;
    long leastCost = Long.MAX_VALUE;
    for (TableIndex index : table.indexes()) {
      for (Route each : routesFor(index.columns())) {
        long count = each.keyCount();
        // Keys that may have many rows come second. Of two alike, the later index is the better.
        long cost = index.isDistinct() ? count : count + MAX_KEYS;
        if (count <= Math.min(mostRows, MAX_KEYS) && cost <= leastCost) {
          best = index;
          route = each;
          keyCount = count;
          leastCost = cost;
        }
      }
    }
    if (best != null) {
      phase = Phase.PROBING;
      rowCount = 0;
      // So that the first execution makes it, whether or not that one finds a row.
      requireNonNull(route).fetch();
      probe.start(best, route.listKeys((int) keyCount));
    }
  }

  private Route[] routesFor(KeyColumns columns) {
    Route[] known = routes.get(columns);
    if (known == null) {
      known = listRoutes(columns);
      routes.put(columns, known);
    }
    return known;
  }

  private Route[] listRoutes(KeyColumns columns) {
    List<List<KeySource>> choices = List.of(List.of());
    for (ColumnPath column : columns.paths()) {
      List<List<KeySource>> longer = new ArrayList<>();
      for (List<KeySource> choice : choices) {
        for (KeySource source : keySources) {
          if (source.column.equals(column) && longer.size() < MAX_ROUTES) {
            longer.add(Stream.concat(choice.stream(), Stream.of(source)).toList());
          }
        }
      }
      choices = longer;
    }
    return choices.stream().map(choice -> new Route(columns, choice)).toList().toArray(NO_ROUTES);
  }

  private boolean found(long row) {
    if (row >= table.begin() && row < table.end()) {
      rows.reserve(8L * rowCount + 8).setLong(8L * rowCount++, row);
    }
    return rowCount <= mostRows;
  }

  private boolean isFetching() {
    return phase == Phase.FETCHING;
  }

  @Override
  public Chunk output() {
    return isFetching() ? requireNonNull(route).fetch().output() : scan.output();
  }

  @Override
  public int operatorsApplied() {
    return isFetching() ? 0 : scan.operatorsApplied();
  }

  @Override
  public long pinnedBytes() {
    return scan.pinnedBytes();
  }

  @Override
  public boolean suspend() {
    return scan.suspend();
  }

  @Override
  public boolean tryHalt() {
    return scan.tryHalt();
  }

  @Override
  public void halt() {
    scan.halt();
  }

  @Override
  public void stop() {
    scan.stop();
    probe.stop();
    if (isFetching()) {
      requireNonNull(route).fetch().stop();
    }
  }
}
