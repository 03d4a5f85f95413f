package dev.eddy.exec.fetch;

import static java.util.Objects.requireNonNull;

import dev.eddy.encodings.predicate.KeySet;
import dev.eddy.encodings.predicate.Predicate;
import dev.eddy.encodings.predicate.SpanSet;
import dev.eddy.exec.context.TaskContext;
import dev.eddy.exec.eval.PreparedPredicate;
import dev.eddy.exec.pipeline.Source;
import dev.eddy.exec.pipeline.Step;
import dev.eddy.exec.rows.TableInput;
import dev.eddy.exec.scan.column.ScanContext;
import dev.eddy.exec.scan.filter.JoinFilter;
import dev.eddy.memory.GrowableBuffer;
import dev.eddy.memory.LongSort;
import dev.eddy.memory.Span;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.logical.Relation;
import dev.eddy.plan.scan.ScanPlan;
import dev.eddy.plan.term.Comparison;
import dev.eddy.plan.term.Condition;
import dev.eddy.plan.term.Term;
import dev.eddy.table.ColumnPath;
import dev.eddy.table.index.KeyIndex;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Stands in for a scan where an index can find the few rows that matter. As each execution starts,
/// it looks for a column that has an index, and that a conjunct or a join confines to few keys. It
/// then fetches their rows, in row order. Otherwise it runs the scan.
public final class IndexedScan implements Source {
  private static final int MAX_KEYS = 4096;

  /// Above one key in so many rows, a scan is quicker.
  private static final int ROWS_PER_KEY = 32;

  /// One way to find the rows.
  private final class Path {
    final ColumnPath column;

    /// Exactly one of these is given.
    final ScanPlan.@Nullable Conjunct conjunct;

    final @Nullable JoinFilter join;

    // Built when the column first has an index.
    @Nullable PreparedPredicate members;
    @Nullable Fetch fetch;

    Path(ColumnPath column, ScanPlan.@Nullable Conjunct conjunct, @Nullable JoinFilter join) {
      this.column = column;
      this.conjunct = conjunct;
      this.join = join;
    }

    /// The keys of the conjunct, as a set that holds them exactly.
    Predicate members() {
      if (members == null) {
        Term.Test test = (Term.Test) requireNonNull(conjunct).term();
        Condition set = new Condition.Members(test.condition().operands(), false);
        members = new PreparedPredicate(new Term.Test(test.column(), set), context.parameters());
      }
      return members.predicate(context.workspace());
    }

    int keyCount() {
      return join != null
          ? join.keyCount()
          : members() instanceof KeySet keys ? keys.count() : ((SpanSet) members()).count();
    }

    Fetch fetch() {
      if (fetch == null) {
        List<ScanPlan.Conjunct> others = new ArrayList<>(plan.conjuncts());
        others.remove(conjunct);
        ScanPlan rest = new ScanPlan(others, plan.columns(), plan.columnScans());
        fetch =
            context
                .profiler()
                .assign(new Fetch(rest, false, table, scans.get(), context), relation, true);
      }
      return fetch;
    }
  }

  private final Source scan;
  private final Relation.Scan relation;
  private final ScanPlan plan;
  private final TableInput table;
  private final Supplier<ScanContext> scans;
  private final TaskContext context;
  private final List<Path> paths = new ArrayList<>();
  private final GrowableBuffer rows;
  private final Chunk requests = new Chunk(0);

  private boolean chosen;
  private @Nullable Fetch fetch;
  private int rowCount;
  private int fetched;

  private IndexedScan(
      Source scan,
      Relation.Scan relation,
      ScanPlan plan,
      TableInput table,
      Supplier<ScanContext> scans,
      TaskContext context) {
    this.relation = relation;
    this.scan = scan;
    this.plan = plan;
    this.table = table;
    this.scans = scans;
    this.context = context;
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
    IndexedScan indexed = new IndexedScan(source, scan, plan, table, scans, context);
    for (ScanPlan.Conjunct conjunct : plan.conjuncts()) {
      if (conjunct.term() instanceof Term.Test test
          && listsKeys(test.condition())
          && KeyIndex.supports(test.column().type())) {
        indexed.paths.add(indexed.new Path(scan.source(test.column()), conjunct, null));
      }
    }
    for (JoinFilter.On join : joins) {
      Term.Column column = (Term.Column) scan.outputs().get(join.column()).term();
      indexed.paths.add(indexed.new Path(scan.source(column), null, join.filter()));
    }
    return indexed.paths.isEmpty() ? source : indexed;
  }

  private static boolean listsKeys(Condition condition) {
    return !condition.negated()
        && (condition instanceof Condition.Members
            || (condition instanceof Condition.Interval(List<Condition.Bound> bounds, boolean _)
                && bounds.size() == 1
                && bounds.getFirst().comparison() == Comparison.EQ));
  }

  @Override
  public void start() {
    chosen = false;
    fetch = null;
    scan.start();
  }

  @Override
  public Step next() {
    if (!chosen) {
      choose();
    }
    if (fetch == null) {
      return scan.next(context.profiler());
    }
    int size = Math.min(context.settings().batchRows(), rowCount - fetched);
    if (size == 0) {
      return Step.FINISHED;
    }
    requests.setRows(size, context.scratch().slice(rows.span(), 8L * fetched, 8L * size));
    long began = context.profiler().begin();
    Step step = fetch.accept(requests);
    context.profiler().end(fetch, began, step == Step.OUTPUT ? fetch.output() : null);
    fetched += step == Step.OUTPUT || step == Step.NEED_INPUT ? size : 0;
    return step == Step.OUTPUT ? step : step.asUnfinished();
  }

  private void choose() {
    chosen = true;
    Path best = null;
    long fewest = Math.clamp(table.parts().rowCount() / ROWS_PER_KEY, 1, MAX_KEYS) + 1L;
    for (int i = 0; i < paths.size(); i++) {
      Path path = paths.get(i);
      if (table.index(path.column) != null && path.keyCount() < fewest) {
        best = path;
        fewest = path.keyCount();
      }
    }
    if (best != null) {
      findRows(best, (int) fewest, requireNonNull(table.index(best.column)));
      fetch = best.fetch();
      fetched = 0;
    }
  }

  /// Lists the rows of some keys, ascending and each once.
  private void findRows(Path path, int count, KeyIndex index) {
    Span found = rows.reserve(8L * count);
    Vector keys = path.join == null ? null : path.join.keys(context.workspace());
    Predicate members = keys == null ? path.members() : null;
    for (int i = 0; i < count; i++) {
      found.setLong(
          8L * i, keys != null ? index.find(keys, i) : find(index, requireNonNull(members), i));
    }
    LongSort.sort(found, count);
    rowCount = 0;
    long previous = KeyIndex.ABSENT;
    for (int i = 0; i < count; i++) {
      long row = found.getLong(8L * i);
      if (row != previous && row >= table.begin() && row < table.end()) {
        found.setLong(8L * rowCount++, row);
      }
      previous = row;
    }
  }

  private static long find(KeyIndex index, Predicate members, int i) {
    if (members instanceof KeySet keys) {
      return index.find(keys.key(i), index.hash(keys.key(i)));
    }
    SpanSet texts = (SpanSet) members;
    Span bytes = texts.memberSpan(i);
    long at = texts.memberOffset(i);
    int length = texts.memberLength(i);
    return index.find(bytes, at, length, index.hash(bytes, at, length));
  }

  @Override
  public Chunk output() {
    return fetch != null ? fetch.output() : scan.output();
  }

  @Override
  public int operatorsApplied() {
    return fetch != null ? 0 : scan.operatorsApplied();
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
    if (fetch != null) {
      fetch.stop();
    }
  }
}
