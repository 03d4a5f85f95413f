package dev.eddy.exec.build;

import dev.eddy.exec.context.TaskContext;
import dev.eddy.exec.fetch.Fetch;
import dev.eddy.exec.fetch.IndexedScan;
import dev.eddy.exec.join.JoinBuild;
import dev.eddy.exec.parallel.Branch;
import dev.eddy.exec.parallel.ParallelScan;
import dev.eddy.exec.parallel.WorkerPool;
import dev.eddy.exec.pipeline.Operator;
import dev.eddy.exec.pipeline.ParallelSink;
import dev.eddy.exec.pipeline.Sink;
import dev.eddy.exec.pipeline.Source;
import dev.eddy.exec.rows.RowCounts;
import dev.eddy.exec.rows.TableInput;
import dev.eddy.exec.scan.Preload;
import dev.eddy.exec.scan.ScanHints;
import dev.eddy.exec.scan.TableScan;
import dev.eddy.exec.scan.column.ScanContext;
import dev.eddy.exec.scan.column.ScanShapes;
import dev.eddy.exec.scan.filter.JoinFilter;
import dev.eddy.exec.sort.SortSink;
import dev.eddy.exec.sort.TailProbe;
import dev.eddy.exec.sort.TopSearch;
import dev.eddy.io.cache.CacheEntry;
import dev.eddy.plan.logical.Relation;
import dev.eddy.plan.logical.RowLimit;
import dev.eddy.plan.node.ColumnScan;
import dev.eddy.plan.node.PlanShape;
import dev.eddy.plan.scan.ScanPlan;
import dev.eddy.plan.term.Term;
import dev.eddy.plan.term.Terms;
import dev.eddy.table.pin.PinnedSegments;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Builds the sources that read one cursor's tables. For the cursor's thread, except for
/// [#prepareShapes].
final class ScanBuilder {
  /// A source, and the operators that it may have applied to its rows, which come next.
  record Built(Source source, List<Operator> operators) {}

  private final Function<Relation.Scan, ScanPlan> plans;
  private final ScanShapes shapes;
  private final List<TableInput> tables;
  private final TaskContext context;
  private final WorkerPool workers;
  private final Function<RowLimit, RowCounts> counts;
  private final List<ScanContext> scans = new CopyOnWriteArrayList<>();

  ScanBuilder(
      Function<Relation.Scan, ScanPlan> plans,
      ScanShapes shapes,
      List<TableInput> tables,
      TaskContext context,
      WorkerPool workers,
      Function<RowLimit, RowCounts> counts) {
    this.plans = plans;
    this.shapes = shapes;
    this.tables = tables;
    this.context = context;
    this.workers = workers;
    this.counts = counts;
  }

  TableInput tableOf(Relation.Scan scan) {
    return tables.get(scan.table());
  }

  /// @param rowWise the operators that follow it, and that any thread may run
  /// @param sink null unless those lead straight to it
  Built scan(
      Relation.Scan scan, List<Link> rowWise, @Nullable Sink sink, List<JoinFilter.On> joins) {
    TableInput table = tableOf(scan);
    ScanHints hints = hintsOf(sink, scan, rowWise, joins);
    Branch own = branch(scan, rowWise, hints, null, context);
    Source source = own.scan();
    if (workers.parallelism() > 1 && !scan.reversed()) {
      ParallelSink shared = sink instanceof ParallelSink able ? able : null;
      Function<TaskContext, Branch> branches =
          task -> {
            ParallelSink.Local local =
                shared == null ? null : task.profiler().assignLike(shared.newLocal(task), shared);
            return branch(scan, rowWise, hintsOf(local, scan, rowWise, joins), local, task);
          };
      source = new ParallelScan(own, !hints.keepsRuns(), shared, branches, table, context, workers);
    }
    ScanPlan plan = plans.apply(scan);
    if (hints.bound() != null && sink instanceof SortSink sort) {
      source =
          new TailProbe(
              source,
              own.scan(),
              plan.columns().get(hints.boundColumn()),
              table,
              sort,
              new TopSearch(scan, hints.boundColumn(), sort));
    }
    if (!scan.reversed()) {
      source = IndexedScan.around(source, scan, plan, joins, table, this::newFetchContext, context);
    }
    return new Built(source, own.operators());
  }

  Operator fetch(Relation.Fetch fetch) {
    Relation.Scan scan = fetch.scan();
    ScanPlan plan = plans.apply(scan);
    return new Fetch(
        scan,
        plan,
        plan.conjuncts(),
        fetch.keepsMissing(),
        tableOf(scan),
        newFetchContext(),
        context);
  }

  private ScanContext newFetchContext() {
    shapes.expectFetches();
    return newScanContext(context);
  }

  Source preload(
      Relation.Scan scan, Consumer<CacheEntry> receiver, @Nullable PinnedSegments pinned) {
    return new Preload(
        plans.apply(scan).columns().getFirst(),
        tableOf(scan),
        newScanContext(context),
        receiver,
        pinned);
  }

  private static ScanHints hintsOf(
      @Nullable Sink sink, Relation.Scan scan, List<Link> between, List<JoinFilter.On> joins) {
    // A filter takes no gaps or runs, and would make the sink's statistics wrong.
    boolean unfiltered =
        between.stream().allMatch(link -> link.relation() instanceof Relation.Project);
    ScanHints hints =
        unfiltered && sink instanceof ScanHints.Provider provider
            ? provider.hintsFor(scan, between.isEmpty())
            : ScanHints.NONE;
    long weight = 0;
    for (Relation.Definition definition : definitions(scan, between)) {
      weight += definition.isComputed() ? Terms.size(definition.term()) : 0;
    }
    return hints.with((int) Math.min(weight, Integer.MAX_VALUE), joins);
  }

  private static List<Relation.Definition> definitions(Relation.Scan scan, List<Link> above) {
    List<Relation.Definition> definitions = new ArrayList<>(scan.outputs());
    for (Link link : above) {
      if (link.relation() instanceof Relation.Project project) {
        definitions.addAll(project.definitions());
      }
    }
    return definitions;
  }

  private Branch branch(
      Relation.Scan scan,
      List<Link> rowWise,
      ScanHints hints,
      ParallelSink.@Nullable Local local,
      TaskContext task) {
    RowCounts wanted = counts.apply(scan.wanted());
    TableScan source =
        new TableScan(
            plans.apply(scan), scan.reversed(), wanted, hints, tableOf(scan), newScanContext(task));
    Map<Integer, Term> terms = new HashMap<>();
    for (Relation.Definition defined : definitions(scan, rowWise)) {
      Term term = defined.term();
      terms.put(
          defined.column().id(),
          term instanceof Term.Column c ? terms.getOrDefault(c.id(), c) : term);
    }
    for (Link link : rowWise) {
      if (link.relation() instanceof Relation.Unnest unnest) {
        // An element may lie where its computed list does.
        unnest
            .elements()
            .forEach(e ->
                terms.put(
                    e.column().id(), new Term.Coalesce(List.of(e.column()), e.column().type())));
      }
    }
    Relation last = rowWise.isEmpty() ? scan : rowWise.getLast().relation();
    List<Term> outputs = last.columns().stream().map(c -> terms.getOrDefault(c.id(), c)).toList();
    JoinBuild[] joins =
        rowWise.stream().map(Link::join).filter(Objects::nonNull).toArray(JoinBuild[]::new);
    return new Branch(
        task.profiler().assign(source, scan, true),
        Link.operators(rowWise, task),
        local,
        outputs,
        rowWise.stream().allMatch(Link::keepsRowNumbers),
        () -> noneSpilled(joins));
  }

  private static boolean noneSpilled(JoinBuild[] joins) {
    for (JoinBuild join : joins) {
      if (join.isSpilled()) {
        return false;
      }
    }
    return true;
  }

  private ScanContext newScanContext(TaskContext task) {
    ScanContext scan = new ScanContext(task, shapes);
    scans.add(scan);
    return scan;
  }

  void prepareShapes(Map<ColumnScan, Set<PlanShape>> expected) {
    scans.forEach(scan -> scan.prepare(expected));
  }
}
