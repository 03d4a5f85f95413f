package dev.eddy.exec.engine;

import static java.util.Objects.requireNonNull;

import dev.eddy.error.BadQueryException;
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
import dev.eddy.table.Snapshot;
import dev.eddy.table.TypeAdvice;
import dev.eddy.table.files.SchemaUnion;
import dev.eddy.table.index.KeyIndex;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// A query that has been planned once, for every version of its table. Thread-safe.
public final class PreparedQuery {
  final QuerySource source;
  final LogicalPlan plan;
  public final ScanPlan scanPlan;
  public final ScanShapes shapes = new ScanShapes();
  final CursorSet cursors = new CursorSet();

  /// Null unless it is a lookup.
  final @Nullable Key key;

  /// Whether its results hold row numbers.
  final boolean selectsRowNumbers;

  final TypeAdvice advice;

  // The columns of the last two versions, which are known to suit it. Checking again would
  // allocate.
  private volatile @Nullable Fields suited;
  private volatile @Nullable Fields suitedBefore;

  /// The column that a lookup's keys are values of.
  record Key(ColumnPath path, Type type) {}

  /// @param parts the table that `plan` was bound to
  PreparedQuery(QuerySource source, LogicalPlan plan, @Nullable ColumnPath key, PartList parts) {
    this.source = source;
    this.plan = plan;
    this.key = key == null ? null : new Key(key, requireNonNull(key.typeIn(parts.columns())));
    advice = parts.typeAdvice();
    Relation.Scan scan = plan.scan();
    scanPlan = ScanPlanner.plan(scan);
    selectsRowNumbers =
        scan.outputs().stream()
            .flatMap(output -> Terms.columns(output.term()).stream())
            .anyMatch(column -> scan.source(column).equals(ColumnPath.ROW_INDEX));
    if (key != null) {
      plan.checkFetchable();
    }
  }

  public LogicalPlan plan() {
    return plan;
  }

  /// Why the query would mean something else on a table of these columns, or null if it would not.
  @Nullable String differenceIn(Fields columns) {
    if (columns == suited || columns == suitedBefore) {
      return null;
    }
    Map<ColumnPath, Type> expected = new LinkedHashMap<>();
    plan.scan().sources().forEach((column, path) -> expected.put(path, column.type()));
    if (key != null) {
      // Rows whose key is null are in no index.
      expected.putIfAbsent(key.path(), key.type().nullable());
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

  /// Does the work that the first execution on a snapshot would otherwise do: it plans the files
  /// that are open, and gives the cursors nodes for any shape of file that is new.
  ///
  /// @throws BadQueryException if the snapshot lacks the index that a lookup needs
  void readyFor(Snapshot snapshot) {
    if (key != null) {
      indexIn(snapshot);
    }
    long known = shapes.shapesMade();
    Map<ColumnScan, Set<PlanShape>> expected = shapes.planOpenFiles(scanPlan, snapshot.parts());
    suitedBefore = suited;
    suited = snapshot.parts().columns();
    if (shapes.shapesMade() != known) {
      cursors.list().forEach(cursor -> cursor.inputs().pipelines.prepareShapes(expected));
    }
  }

  /// The index that this lookup needs.
  KeyIndex indexIn(Snapshot snapshot) {
    ColumnPath path = requireNonNull(key).path();
    KeyIndex index = snapshot.index(path);
    if (index == null) {
      throw new BadQueryException(
          "%s has no index on %s, which a lookup needs. Call Table.index first"
              .formatted(snapshot.parts().name(), path));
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

  /// The plan that `execute` runs on the current snapshot, as a tree.
  public String explain() {
    PartList parts = source.snapshots.peek().parts();
    String text =
        PlanText.of(
            key == null ? plan.root() : plan.fetching(),
            scan ->
                ScanText.of(
                    scan, scanPlan, parts, (column, file) -> shapes.shapeOf(column, file).plan()));
    return key == null ? text : "Lookup by " + key.path() + "\n" + text.indent(2);
  }

  /// Rehearses the query until the JIT has seen enough of it.
  public void warmUp() {
    if (source.engine.settings.kernels() != Kernels.Mode.SCALAR) {
      Simd.warmUp();
    }
    new WarmUp(this).run();
  }

  boolean isClosed() {
    return cursors.isClosed();
  }

  void checkOpen() {
    source.checkOpen();
    if (isClosed()) {
      throw new IllegalStateException("the query is closed");
    }
  }

  /// Closes its cursors.
  public void close() {
    cursors.close();
  }
}
