package dev.eddy.exec.build;

import static java.util.Objects.requireNonNull;

import dev.eddy.exec.aggregate.AggregateSink;
import dev.eddy.exec.context.TaskContext;
import dev.eddy.exec.fetch.IndexPreload;
import dev.eddy.exec.fetch.RowRequests;
import dev.eddy.exec.join.JoinBuild;
import dev.eddy.exec.join.JoinProbe;
import dev.eddy.exec.operator.Filter;
import dev.eddy.exec.operator.Limit;
import dev.eddy.exec.operator.Project;
import dev.eddy.exec.operator.SharedRows;
import dev.eddy.exec.operator.UnionSource;
import dev.eddy.exec.operator.Unnest;
import dev.eddy.exec.operator.ValuesSource;
import dev.eddy.exec.parallel.WorkerPool;
import dev.eddy.exec.pipeline.Operator;
import dev.eddy.exec.pipeline.Pipeline;
import dev.eddy.exec.pipeline.Sink;
import dev.eddy.exec.pipeline.Source;
import dev.eddy.exec.rows.RowCounts;
import dev.eddy.exec.rows.TableInput;
import dev.eddy.exec.scan.column.ScanShapes;
import dev.eddy.exec.sort.SortSink;
import dev.eddy.exec.window.WindowOperator;
import dev.eddy.io.cache.CacheEntry;
import dev.eddy.plan.logical.LogicalPlan;
import dev.eddy.plan.logical.Relation;
import dev.eddy.plan.logical.RowLimit;
import dev.eddy.plan.node.ColumnScan;
import dev.eddy.plan.node.PlanShape;
import dev.eddy.plan.scan.ScanPlan;
import dev.eddy.table.index.TableIndex;
import dev.eddy.table.pin.PinnedSegments;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Builds one cursor's pipelines. Every kind of execution is a [Relation] run into some [Sink].
///
/// It walks down from the sink, turning each relation that streams into an operator, until it meets
/// one that is a source. A relation that must see all its rows first is the source of one pipeline
/// and the sink of another, which is built in the same way; as is the build side of a join.
///
/// For the cursor's thread, except for [#prepareShapes].
public final class PipelineBuilder {
  private final TaskContext context;
  private final WorkerPool workers;
  private final ScanBuilder scans;
  private final List<TableInput> tables;
  private @Nullable RowRequests requests;
  private final Map<RowLimit, RowCounts> counts = new HashMap<>();
  private final List<RowCounts> allCounts = new ArrayList<>();
  private final Map<Integer, SharedRows> sharedRows = new HashMap<>(0);

  /// @param plans gives the plan of each scan
  /// @param tables one for each of the query's tables
  public PipelineBuilder(
      Function<Relation.Scan, ScanPlan> plans,
      ScanShapes shapes,
      List<TableInput> tables,
      TaskContext context,
      WorkerPool workers) {
    this.context = context;
    this.workers = workers;
    scans = new ScanBuilder(plans, shapes, tables, context, workers, this::countsOf);
    this.tables = tables;
  }

  /// The source of every [Relation.Fetch].
  public RowRequests requests() {
    if (requests == null) {
      requests = new RowRequests(tables.getFirst(), context);
    }
    return requests;
  }

  public TaskContext context() {
    return context;
  }

  /// The pipeline that gives the rows of a whole plan to `sink`, with those that it depends on.
  public Pipeline build(LogicalPlan plan, Sink sink) {
    List<Pipeline> first = new ArrayList<>();
    plan.shared()
        .forEach((number, relation) -> {
          SharedRows rows = new SharedRows(relation, context);
          first.add(build(relation, rows));
          sharedRows.put(number, rows);
        });
    return build(plan.root(), sink, PendingFilters.NONE, first);
  }

  /// As for a whole plan, for a relation that reads no shared one that has not been built.
  public Pipeline build(Relation relation, Sink sink) {
    return build(relation, sink, PendingFilters.NONE);
  }

  private Pipeline build(Relation relation, Sink sink, PendingFilters filters) {
    return build(relation, sink, filters, new ArrayList<>());
  }

  /// Joins further up are built first, so that their filters reach the build sides of those below.
  private Pipeline build(
      Relation relation, Sink sink, PendingFilters above, List<Pipeline> dependencies) {
    List<Link> links = new ArrayList<>();
    Relation at = relation;
    PendingFilters filters = above;
    while (true) {
      if (at instanceof Relation.HashJoin join) {
        JoinBuild table = context.profiler().assign(new JoinBuild(join, context), join, false);
        dependencies.add(build(join.build(), table, filters.intoSide(join, true)));
        links.add(new Link(join, task -> new JoinProbe(table, task, task == context), table));
        filters = filters.intoSide(join, false).plus(table.filters());
        at = join.probe();
      } else if (at instanceof Relation.Unary unary
          && !(at instanceof Relation.Aggregate || at instanceof Relation.Sort)) {
        links.add(new Link(unary, task -> operator(unary, task), null));
        filters = filters.below(unary);
        at = inputOf(unary);
      } else {
        break;
      }
    }
    links = links.reversed();
    List<Sink> stages = new ArrayList<>();
    Source source;
    if (at instanceof Relation.Scan scan) {
      List<Link> rowWise = links.stream().takeWhile(Link::isRowWise).toList();
      links = links.subList(rowWise.size(), links.size());
      ScanBuilder.Built built =
          scans.scan(scan, rowWise, links.isEmpty() ? sink : null, filters.on(scan));
      source = built.source();
      stages.addAll(built.operators());
    } else if (at instanceof Relation.Fetch fetch) {
      if (fetch.keepsMissing()) {
        requests().limitTo(countsOf(fetch.scan().wanted()));
      }
      source = requests();
      stages.add(context.profiler().assign(scans.fetch(fetch), fetch.scan(), true));
    } else {
      source = context.profiler().assign(source(at, filters, dependencies), at, true);
    }
    stages.addAll(Link.operators(links, context));
    stages.add(sink);
    return new Pipeline(context, dependencies, source, stages);
  }

  private Source source(Relation relation, PendingFilters filters, List<Pipeline> dependencies) {
    if (relation instanceof Relation.Aggregate aggregate) {
      TableInput scanned =
          driver(aggregate) instanceof Relation.Scan scan && !scan.reversed()
              ? scans.tableOf(scan)
              : null;
      AggregateSink groups = new AggregateSink(aggregate, scanned, context, workers);
      context.profiler().assign(groups, aggregate, false);
      dependencies.add(build(aggregate.input(), groups, filters.below(aggregate)));
      return groups.newSource();
    }
    if (relation instanceof Relation.Sort sort) {
      // Rows that are fetched, or read in reverse, are a request's, and stay on its thread.
      boolean alone =
          driver(sort) instanceof Relation.Fetch
              || (driver(sort) instanceof Relation.Scan scan && scan.reversed());
      SortSink rows = new SortSink(sort, countsOf(sort.wanted()), context, alone ? null : workers);
      context.profiler().assign(rows, sort, false);
      dependencies.add(build(sort.input(), rows, filters.below(sort)));
      return rows.newSource();
    }
    if (relation instanceof Relation.UnionAll union) {
      return new UnionSource(
          outlet ->
              union.inputs().stream()
                  .map(input -> build(input, outlet, filters.intoInput(union, input)))
                  .toList(),
          context);
    }
    return relation instanceof Relation.SharedScan scan
        ? requireNonNull(sharedRows.get(scan.number())).newSource(scan)
        : new ValuesSource((Relation.Values) relation, context);
  }

  /// The relation whose rows stream up to `relation`, or that fill the sinks on the way.
  private static Relation driver(Relation relation) {
    return relation instanceof Relation.Unary || relation instanceof Relation.HashJoin
        ? driver(relation.inputs().getFirst())
        : relation;
  }

  /// What the operator of a relation takes its rows from.
  private static Relation inputOf(Relation.Unary relation) {
    return relation instanceof Relation.Window window
        ? WindowOperator.input(window)
        : relation.input();
  }

  private Operator operator(Relation.Unary relation, TaskContext task) {
    if (relation instanceof Relation.Project project) {
      return new Project(project, task);
    }
    if (relation instanceof Relation.Filter filter) {
      return new Filter(filter, task);
    }
    if (relation instanceof Relation.Window window) {
      return new WindowOperator(window, task);
    }
    if (relation instanceof Relation.Unnest unnest) {
      return new Unnest(unnest, task);
    }
    return new Limit(countsOf(((Relation.Limit) relation).rows()), task);
  }

  /// A pipeline that brings a scan's first column into memory.
  ///
  /// @param receiver is lent each cache entry, within a step, and perhaps more than once
  /// @param pinned is given each piece; null if the entries are not kept
  public Pipeline preload(
      Relation.Scan scan, Consumer<CacheEntry> receiver, @Nullable PinnedSegments pinned) {
    return new Pipeline(context, List.of(), scans.preload(scan, receiver, pinned), List.of());
  }

  /// As for a column, for the parts of an index of the first table that are stored.
  public Pipeline preload(TableIndex index, Consumer<CacheEntry> receiver) {
    Source source = new IndexPreload(index, tables.getFirst(), context, receiver);
    return new Pipeline(context, List.of(), source, List.of());
  }

  private RowCounts countsOf(RowLimit rows) {
    if (!rows.isGiven()) {
      return RowCounts.ALL;
    }
    return counts.computeIfAbsent(
        rows,
        _ -> {
          allCounts.add(RowCounts.of(rows, context.parameters()));
          return allCounts.getLast();
        });
  }

  /// Works out the limits and offsets for the execution that is about to start.
  public void evaluateLimits() {
    for (int i = 0; i < allCounts.size(); i++) {
      allCounts.get(i).evaluate(context.workspace());
    }
  }

  /// Builds the nodes for some shapes of file, so that an execution need not. Any thread may call
  /// this.
  public void prepareShapes(Map<ColumnScan, Set<PlanShape>> expected) {
    scans.prepareShapes(expected);
  }
}
