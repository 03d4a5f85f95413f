package dev.eddy.exec.engine;

import static java.util.Objects.requireNonNull;

import dev.eddy.error.BadQueryException;
import dev.eddy.exec.observe.Listeners;
import dev.eddy.exec.scan.column.ScanShapes;
import dev.eddy.memory.kernel.Kernels;
import dev.eddy.memory.kernel.Simd;
import dev.eddy.memory.text.Sql;
import dev.eddy.memory.type.Fields;
import dev.eddy.memory.type.Type;
import dev.eddy.plan.logical.LogicalPlan;
import dev.eddy.plan.logical.PlanText;
import dev.eddy.plan.logical.Relation;
import dev.eddy.plan.node.ColumnScan;
import dev.eddy.plan.node.PlanShape;
import dev.eddy.plan.scan.ScanPlan;
import dev.eddy.plan.scan.ScanPlanner;
import dev.eddy.plan.scan.ScanText;
import dev.eddy.plan.term.Terms;
import dev.eddy.table.ColumnPath;
import dev.eddy.table.PartList;
import dev.eddy.table.TypeAdvice;
import dev.eddy.table.files.SchemaUnion;
import dev.eddy.table.index.KeyColumns;
import dev.eddy.table.index.TableIndex;
import dev.eddy.table.snapshot.Snapshot;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// A query that has been planned once, for every version of its tables. Thread-safe.
public final class PreparedQuery {
  final Engine engine;

  /// Its tables, by their numbers in the plan. Only a statement has other than one.
  final List<QuerySource> sources;

  final LogicalPlan plan;
  private final Fields schema;
  final boolean isStatement;
  public final ScanShapes shapes = new ScanShapes();
  final CursorSet cursors = new CursorSet();
  public final Listeners listeners = new Listeners();

  /// Null unless it is a lookup.
  final @Nullable Key key;

  /// Whether its results may hold row numbers.
  final boolean selectsRowNumbers;

  final TypeAdvice advice;
  final List<Relation.Scan> scans;
  private final IdentityHashMap<Relation.Scan, ScanPlan> scanPlans = new IdentityHashMap<>(2);

  /// For each table, the columns of its last two versions, which are known to suit it. Checking
  /// again would allocate.
  private final AtomicReferenceArray<@Nullable Fields> suited;

  /// The columns that a lookup's keys are values of.
  record Key(KeyColumns columns, List<Type> types) {}

  PreparedQuery(
      Engine engine,
      List<QuerySource> sources,
      LogicalPlan plan,
      boolean isStatement,
      @Nullable Key key,
      TypeAdvice advice) {
    this.engine = engine;
    this.sources = sources;
    this.plan = plan;
    this.isStatement = isStatement;
    this.key = key;
    schema =
        padsMissingKeys()
            ? new Fields(
                plan.schema().names(), plan.schema().types().stream().map(Type::nullable).toList())
            : plan.schema();
    this.advice = advice;
    suited = new AtomicReferenceArray<>(2 * sources.size());
    scans = plan.scans();
    scans.forEach(scan -> scanPlans.put(scan, ScanPlanner.plan(scan)));
    selectsRowNumbers = scans.stream().anyMatch(PreparedQuery::givesRowNumbers);
    if (key != null) {
      checkTakesRows();
      plan.checkFetchable();
      shapes.expectFetches();
    }
  }

  private static boolean givesRowNumbers(Relation.Scan scan) {
    return scan.outputs().stream()
        .flatMap(output -> Terms.columns(output.term()).stream())
        .anyMatch(column -> scan.source(column).equals(ColumnPath.ROW_INDEX));
  }

  /// The columns of its batches. A lookup's are nullable if it has a row for each key, found or
  /// not.
  public Fields schema() {
    return schema;
  }

  public boolean isLookup() {
    return key != null;
  }

  /// Whether a key that is missing gives a row of nulls.
  public boolean padsMissingKeys() {
    return key != null && plan.keepsRowOrder();
  }

  public LogicalPlan plan() {
    return plan;
  }

  /// The plan of one of its scans, or of a scan that was derived from one.
  public ScanPlan planOf(Relation.Scan scan) {
    ScanPlan known = scanPlans.get(scan);
    return known != null ? known : ScanPlanner.plan(scan);
  }

  /// The columns and fields that it reads of a table, with their types. None if it is not its own.
  public Map<ColumnPath, Type> columnsRead(QuerySource source) {
    Map<ColumnPath, Type> read = new LinkedHashMap<>();
    for (Relation.Scan scan : scans) {
      if (sources.get(scan.table()) == source) {
        scan.sources().forEach((column, path) -> read.put(path, column.type()));
      }
    }
    return read;
  }

  /// Throws unless an execution can be told which rows of its table to run on.
  void checkTakesRows() {
    if (isStatement) {
      throw new BadQueryException(
          "a statement runs on whole tables, and neither takes nor collects row numbers. Use Table.select");
    }
  }

  /// Why the query would mean something else if one of its tables had these columns, or null if it
  /// would not.
  @Nullable String differenceIn(QuerySource source, Fields columns) {
    int table = sources.indexOf(source);
    if (columns == suited.get(2 * table) || columns == suited.get(2 * table + 1)) {
      return null;
    }
    Map<ColumnPath, Type> expected = columnsRead(source);
    if (key != null) {
      // Rows whose key is null are in no index.
      for (int i = 0; i < key.columns().size(); i++) {
        expected.putIfAbsent(key.columns().path(i), key.types().get(i).nullable());
      }
    }
    for (Map.Entry<ColumnPath, Type> used : expected.entrySet()) {
      Type found = used.getKey().typeIn(columns);
      if (found == null || !SchemaUnion.admits(used.getValue(), found)) {
        return "%s, where an open query expects %s (%s)"
            .formatted(
                found == null
                    ? "it has no column " + used.getKey()
                    : "its column " + used.getKey() + " is " + found,
                used.getValue(),
                Sql.brief(plan.sql()));
      }
    }
    return null;
  }

  /// Does the work that the first execution on a snapshot of one of its tables would otherwise do:
  /// it plans the files that are open, and gives the cursors nodes for any shape of file that is
  /// new.
  ///
  /// @throws BadQueryException if the snapshot lacks the index that a lookup needs
  void readyFor(QuerySource source, Snapshot snapshot) {
    if (key != null) {
      indexIn(snapshot);
    }
    planFiles(source, snapshot);
    int table = sources.indexOf(source);
    suited.set(2 * table + 1, suited.getAndSet(2 * table, snapshot.parts().columns()));
  }

  void planFiles(QuerySource source, Snapshot snapshot) {
    int table = sources.indexOf(source);
    for (Relation.Scan scan : scans) {
      if (scan.table() == table) {
        long known = shapes.shapesMade();
        Map<ColumnScan, Set<PlanShape>> expected =
            shapes.planOpenFiles(planOf(scan), snapshot.parts());
        if (shapes.shapesMade() != known) {
          cursors.list().forEach(cursor -> cursor.inputs().pipelines.prepareShapes(expected));
        }
      }
    }
  }

  /// The index that this lookup needs.
  TableIndex indexIn(Snapshot snapshot) {
    KeyColumns columns = requireNonNull(key).columns();
    TableIndex index = snapshot.index(columns, true);
    if (index == null && snapshot.growth() != null) {
      throw new BadQueryException(
          "a live table is looked up by its whole key, in order, and %s is not the key of %s"
              .formatted(columns, snapshot.parts().name()));
    }
    if (index == null) {
      throw new BadQueryException(
          (snapshot.index(columns, false) == null
                  ? "%s has no index on %s, which a lookup needs. Call Table.index first"
                  : "the index of %s on %s allows repeated keys, and a lookup gives one row for each"
                      + " key. Use WHERE with = or IN; or if the keys are distinct, call Table.index")
              .formatted(snapshot.parts().name(), columns));
    }
    return index;
  }

  /// A new cursor, which the caller must close or drop.
  ///
  /// @param counted whether the engine's statistics and events take note of its executions
  public CursorHandle newCursor(boolean counted) {
    checkOpen();
    return new CursorHandle(this, counted);
  }

  /// The plan that `execute` runs on the current snapshots, as a tree.
  ///
  /// @param notes what to say after each relation
  public String explain(Function<Relation, String> notes) {
    String text =
        PlanText.of(key == null ? plan.root() : plan.fetching(), plan.shared(), this::draw, notes);
    return key == null ? text : "Lookup by " + key.columns() + "\n" + text.indent(2);
  }

  /// A statement's plan leaves out how each column is read, so that its joins can be seen.
  private String draw(Relation.Scan scan) {
    PartList parts = sources.get(scan.table()).snapshots.peek().parts();
    return isStatement
        ? ScanText.brief(scan, parts)
        : ScanText.of(
            scan, planOf(scan), parts, (column, file) -> shapes.shapeOf(column, file).plan());
  }

  /// Rehearses the query until the JIT has seen enough of it.
  public void warmUp() {
    if (engine.settings.kernels() != Kernels.Mode.SCALAR) {
      Simd.warmUp();
    }
    new WarmUp(this).run();
  }

  boolean isClosed() {
    return cursors.isClosed();
  }

  void checkOpen() {
    sources.forEach(QuerySource::checkOpen);
    if (isClosed()) {
      throw new IllegalStateException("the query is closed");
    }
  }

  /// Closes its cursors.
  public void close() {
    cursors.close();
  }
}
