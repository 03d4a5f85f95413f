package dev.eddy.exec.build;

import dev.eddy.exec.aggregate.AggregateSink;
import dev.eddy.exec.context.TaskContext;
import dev.eddy.exec.fetch.Fetch;
import dev.eddy.exec.fetch.RowRequests;
import dev.eddy.exec.operator.Filter;
import dev.eddy.exec.operator.Limit;
import dev.eddy.exec.operator.Project;
import dev.eddy.exec.parallel.Branch;
import dev.eddy.exec.parallel.ParallelScan;
import dev.eddy.exec.parallel.WorkerPool;
import dev.eddy.exec.pipeline.Operator;
import dev.eddy.exec.pipeline.ParallelSink;
import dev.eddy.exec.pipeline.Pipeline;
import dev.eddy.exec.pipeline.Sink;
import dev.eddy.exec.pipeline.Source;
import dev.eddy.exec.rows.RowCounts;
import dev.eddy.exec.rows.TableInput;
import dev.eddy.exec.scan.Preload;
import dev.eddy.exec.scan.ScanHints;
import dev.eddy.exec.scan.TableScan;
import dev.eddy.exec.scan.column.ScanContext;
import dev.eddy.exec.scan.column.ScanShapes;
import dev.eddy.exec.sort.SortSink;
import dev.eddy.exec.sort.TailProbe;
import dev.eddy.io.cache.CacheEntry;
import dev.eddy.plan.logical.Relation;
import dev.eddy.plan.logical.RowLimit;
import dev.eddy.plan.node.ColumnScan;
import dev.eddy.plan.node.PlanNode;
import dev.eddy.plan.node.PlanShape;
import dev.eddy.plan.scan.ScanPlan;
import dev.eddy.plan.term.Term;
import dev.eddy.plan.term.Terms;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Builds one cursor's pipelines. Every kind of execution is a [Relation] run into some [Sink].
///
/// It walks down from the sink, turning each relation that streams into an operator, until it meets
/// one that is a source. A relation that must see all its rows first is the source of one pipeline
/// and the sink of another, which is built in the same way.
///
/// For the cursor's thread, except for [#prepareShapes].
public final class PipelineBuilder {
  private final ScanPlan plan;
  private final ScanShapes shapes;
  private final TableInput table;
  private final TaskContext context;
  private final WorkerPool workers;
  private final RowRequests requests;
  private final Map<RowLimit, RowCounts> counts = new HashMap<>();
  private final List<RowCounts> allCounts = new ArrayList<>();
  private final List<ScanContext> scans = new CopyOnWriteArrayList<>();

  /// @param plan that of the query's scan
  public PipelineBuilder(
      ScanPlan plan, ScanShapes shapes, TableInput table, TaskContext context, WorkerPool workers) {
    this.plan = plan;
    this.shapes = shapes;
    this.table = table;
    this.context = context;
    this.workers = workers;
    requests = new RowRequests(context);
  }

  /// The source of every [Relation.Fetch].
  public RowRequests requests() {
    return requests;
  }

  public TaskContext context() {
    return context;
  }

  /// The pipeline that gives the rows of `relation` to `sink`, with those that it depends on.
  public Pipeline build(Relation relation, Sink sink) {
    List<Relation.Unary> streaming = new ArrayList<>();
    Relation at = relation;
    while (at instanceof Relation.Unary unary
        && !(at instanceof Relation.Aggregate || at instanceof Relation.Sort)) {
      streaming.addFirst(unary);
      at = unary.input();
    }
    if (at instanceof Relation.Scan scan) {
      return fromScan(scan, streaming, sink);
    }
    List<Sink> stages = new ArrayList<>(operators(streaming, context));
    stages.add(sink);
    if (at instanceof Relation.Aggregate aggregate) {
      AggregateSink groups =
          new AggregateSink(aggregate, mayShare(aggregate) ? table : null, context, workers);
      Pipeline filling = build(aggregate.input(), groups);
      return new Pipeline(context, List.of(filling), groups.newSource(), stages);
    }
    if (at instanceof Relation.Sort sort) {
      SortSink rows =
          new SortSink(sort, countsOf(sort.wanted()), context, mayShare(sort) ? workers : null);
      return new Pipeline(context, List.of(build(sort.input(), rows)), rows.newSource(), stages);
    }
    Relation.Fetch fetch = (Relation.Fetch) at;
    if (fetch.keepsMissing()) {
      requests.limitTo(countsOf(fetch.scan().wanted()));
    }
    stages.addFirst(new Fetch(plan, fetch.keepsMissing(), table, newScanContext(context), context));
    return new Pipeline(context, List.of(), requests, stages);
  }

  /// Whether other threads may work on a relation: not if its rows are fetched, or read in reverse.
  private static boolean mayShare(Relation relation) {
    return relation instanceof Relation.Unary unary
        ? mayShare(unary.input())
        : relation instanceof Relation.Scan scan && !scan.reversed();
  }

  /// A pipeline that brings the scan's first column into memory.
  ///
  /// @param receiver is lent each cache entry, within a step, and perhaps more than once
  public Pipeline preload(Consumer<CacheEntry> receiver) {
    Source source =
        new Preload(plan.columns().getFirst(), table, newScanContext(context), receiver);
    return new Pipeline(context, List.of(), source, List.of());
  }

  private List<Operator> operators(List<Relation.Unary> relations, TaskContext task) {
    return relations.stream().map(relation -> operator(relation, task)).toList();
  }

  private Operator operator(Relation.Unary relation, TaskContext task) {
    if (relation instanceof Relation.Project project) {
      return new Project(project, task);
    }
    if (relation instanceof Relation.Filter filter) {
      return new Filter(filter, task);
    }
    return new Limit(countsOf(((Relation.Limit) relation).rows()), task);
  }

  /// Whether a relation treats each row by itself, so that any thread may run it on any rows.
  private static boolean isRowWise(Relation.Unary relation) {
    return relation instanceof Relation.Project || relation instanceof Relation.Filter;
  }

  private Pipeline fromScan(Relation.Scan scan, List<Relation.Unary> streaming, Sink sink) {
    List<Relation.Unary> rowWise =
        streaming.stream().takeWhile(PipelineBuilder::isRowWise).toList();
    List<Relation.Unary> rest = streaming.subList(rowWise.size(), streaming.size());
    ScanHints hints = hintsOf(rest.isEmpty() ? sink : null, scan, rowWise);
    Branch own = branch(scan, rowWise, hints, null, context);
    Source source = own.scan();
    if (workers.parallelism() > 1 && !scan.reversed()) {
      ParallelSink shared = rest.isEmpty() && sink instanceof ParallelSink able ? able : null;
      Function<TaskContext, Branch> branches =
          task -> {
            ParallelSink.Local local = shared == null ? null : shared.newLocal(task);
            return branch(scan, rowWise, hintsOf(local, scan, rowWise), local, task);
          };
      source = new ParallelScan(own, !hints.keepsRuns(), shared, branches, table, context, workers);
    }
    if (hints.bound() != null && sink instanceof SortSink sort) {
      PlanNode key = plan.columns().get(hints.boundColumn());
      source = new TailProbe(source, own.scan(), key, table, sort);
    }
    List<Sink> stages = new ArrayList<>(own.operators());
    stages.addAll(operators(rest, context));
    stages.add(sink);
    return new Pipeline(context, List.of(), source, stages);
  }

  private static ScanHints hintsOf(
      @Nullable Sink sink, Relation.Scan scan, List<Relation.Unary> between) {
    // A filter takes no gaps or runs, and would make the sink's statistics wrong.
    boolean unfiltered = between.stream().allMatch(Relation.Project.class::isInstance);
    ScanHints hints =
        unfiltered && sink instanceof ScanHints.Provider provider
            ? provider.hintsFor(scan, between.isEmpty())
            : ScanHints.NONE;
    long weight = 0;
    for (Relation.Definition definition : definitions(scan, between)) {
      weight += definition.isComputed() ? Terms.size(definition.term()) : 0;
    }
    return hints.withWeight((int) Math.min(weight, Integer.MAX_VALUE));
  }

  private static List<Relation.Definition> definitions(
      Relation.Scan scan, List<Relation.Unary> above) {
    List<Relation.Definition> definitions = new ArrayList<>(scan.outputs());
    for (Relation.Unary relation : above) {
      if (relation instanceof Relation.Project project) {
        definitions.addAll(project.definitions());
      }
    }
    return definitions;
  }

  private Branch branch(
      Relation.Scan scan,
      List<Relation.Unary> rowWise,
      ScanHints hints,
      ParallelSink.@Nullable Local local,
      TaskContext task) {
    ScanPlan used = scan.outputs().isEmpty() ? plan.withoutColumns() : plan;
    RowCounts wanted = countsOf(scan.wanted());
    TableScan source =
        new TableScan(used, scan.reversed(), wanted, hints, table, newScanContext(task));
    Map<Term.Column, Term> terms = new HashMap<>();
    definitions(scan, rowWise).forEach(defined -> terms.put(defined.column(), defined.term()));
    Relation last = rowWise.isEmpty() ? scan : rowWise.getLast();
    List<Term> outputs = last.columns().stream().map(c -> terms.getOrDefault(c, c)).toList();
    return new Branch(source, operators(rowWise, task), local, outputs);
  }

  private ScanContext newScanContext(TaskContext task) {
    ScanContext scan = new ScanContext(task, shapes);
    scans.add(scan);
    return scan;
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
    scans.forEach(scan -> scan.prepare(expected));
  }
}
