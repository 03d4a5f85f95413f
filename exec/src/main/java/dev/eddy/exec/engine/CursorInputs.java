package dev.eddy.exec.engine;

import dev.eddy.error.BadQueryException;
import dev.eddy.exec.context.TaskContext;
import dev.eddy.exec.eval.parameter.Parameters;
import dev.eddy.exec.fetch.KeyList;
import dev.eddy.exec.pipeline.Pipeline;
import dev.eddy.exec.rows.ChosenRows;
import dev.eddy.exec.rows.TableInput;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Span;
import dev.eddy.table.snapshot.Snapshot;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.BitmapDataProvider;
import org.roaringbitmap.ImmutableBitmapDataProvider;
import org.roaringbitmap.longlong.ImmutableLongBitmapDataProvider;
import org.roaringbitmap.longlong.LongBitmapDataProvider;

/// What a user gives one cursor: parameters, keys, chosen rows and a version to hold. Each kind of
/// execution turns those into a pipeline that is ready to start. For the thread that is inside the
/// cursor's guard.
public final class CursorInputs {
  final CursorPipelines pipelines;
  final CursorVersions versions;
  private final PreparedQuery query;
  private final Parameters parameters;
  private final @Nullable KeyList keys;
  private final ChosenRows chosen;
  private final List<TableInput> tables;

  /// Takes ownership of `parameters`.
  CursorInputs(PreparedQuery query, Parameters parameters, TaskContext context) {
    this.query = query;
    this.parameters = parameters;
    MemoryAccount memory = parameters.memory();
    keys = query.key == null ? null : new KeyList(query.key.columns(), query.key.types(), memory);
    chosen = new ChosenRows(memory);
    versions = new CursorVersions(query.sources);
    tables = query.sources.stream().map(_ -> new TableInput()).toList();
    pipelines = new CursorPipelines(query, tables, context);
  }

  public Parameters parameters() {
    return parameters;
  }

  /// @throws BadQueryException unless the query is a lookup
  public KeyList keys() {
    if (keys == null) {
      throw new BadQueryException("only a query with lookup(column) takes keys");
    }
    return keys;
  }

  /// Throws if a user may not name rows by their numbers.
  public void checkRowsHaveNumbers() {
    if (!query.isStatement && query.sources.getFirst().isLive()) {
      throw new BadQueryException(
          "the rows of a live table have no order, and so no numbers to take, collect or scan. Use a key or a filter, or query a snapshot");
    }
  }

  /// Has lookups find a live table's tombstones too. It is for the table's writer.
  public void findTombstones() {
    tables.getFirst().scope().findTombstones();
  }

  /// Confines later executions to some rows. None may be under way.
  public void chooseRows(ImmutableBitmapDataProvider rows) {
    query.checkTakesRows();
    chosen.set(rows);
    versions.rowsChosen();
  }

  /// As [#chooseRows(ImmutableBitmapDataProvider)].
  public void chooseRows(ImmutableLongBitmapDataProvider rows) {
    query.checkTakesRows();
    chosen.set(rows);
    versions.rowsChosen();
  }

  public void clearChosenRows() {
    chosen.clear();
  }

  /// Has later executions run on the versions that are current now.
  public void holdVersion() {
    for (int table = 0; table < tables.size(); table++) {
      versions.hold(table, query.sources.get(table).snapshots.acquire());
    }
  }

  /// Has later executions run on the version that `other` holds, of each table that both read. The
  /// caller is inside both guards.
  void holdVersionOf(CursorInputs other) {
    boolean shares = false;
    for (int table = 0; table < tables.size(); table++) {
      shares |= versionIn(other, table) != null;
    }
    if (!shares) {
      throw new IllegalArgumentException("the two cursors were prepared on different tables");
    }
    for (int table = 0; table < tables.size(); table++) {
      Snapshot shared = versionIn(other, table);
      if (shared != null) {
        long rows = other.versions.heldRows(other.query.sources.indexOf(query.sources.get(table)));
        versions.hold(table, shared.tryRetain() ? shared : null, rows);
      }
    }
  }

  /// The version that `other` holds of one of these tables, or null if it does not read that.
  private @Nullable Snapshot versionIn(CursorInputs other, int table) {
    QuerySource source = query.sources.get(table);
    int theirs = other.query.sources.indexOf(source);
    if (theirs < 0) {
      return null;
    }
    Snapshot shared = other.versions.held(theirs);
    if (shared == null) {
      throw new IllegalStateException("the other cursor holds no version: call holdVersion on it");
    }
    // The version may be older than the query, and so never have been checked against it.
    String difference = query.differenceIn(source, shared.parts().columns());
    if (difference != null) {
      throw new BadQueryException("the query cannot run on that version: " + difference);
    }
    return shared;
  }

  public void releaseVersion() {
    for (int table = 0; table < tables.size(); table++) {
      versions.hold(table, null);
    }
  }

  /// The pipeline for all rows, or for a lookup's keys.
  Pipeline all() {
    if (keys == null) {
      return range(0, Long.MAX_VALUE);
    }
    begin(0, Long.MAX_VALUE);
    pipelines.builder().requests().lookUp(query.indexIn(versions.first()), keys.completed());
    return ready(pipelines.fetch(), query.selectsRowNumbers);
  }

  /// The pipeline for a range of rows, which may run past the end of the table.
  Pipeline range(long beginRow, long endRow) {
    begin(beginRow, endRow);
    if (beginRow > 0) {
      versions.checkGivenRows();
    }
    return ready(pipelines.scan(), query.selectsRowNumbers);
  }

  /// The pipeline for the first `count` of some row numbers.
  Pipeline take(long[] rows, int count) {
    Pipeline take = pipelines.fetch();
    begin(0, Long.MAX_VALUE);
    long rowCount = versions.runningRows(0);
    versions.checkGivenRows();
    versions.echoRowNumbers();
    Span copy = pipelines.builder().requests().reserve(count);
    for (int i = 0; i < count; i++) {
      long row = rows[i];
      if (row < 0 || row >= rowCount) {
        throw new IndexOutOfBoundsException("row " + row + " of a table of " + rowCount);
      }
      copy.setLong(8L * i, row);
    }
    return ready(take, false);
  }

  /// The pipeline that adds row numbers to exactly one bitmap.
  Pipeline collect(@Nullable BitmapDataProvider narrow, @Nullable LongBitmapDataProvider wide) {
    begin(0, Long.MAX_VALUE);
    return ready(pipelines.collect(narrow, wide), true);
  }

  /// A pipeline of the caller's own, over a range of rows, deleted or not.
  Pipeline job(Pipeline job, long beginRow, long endRow) {
    begin(beginRow, endRow);
    tables.getFirst().scope().set(null, null);
    return ready(job, false);
  }

  /// Throws if the query is a lookup or a statement.
  void checkScansOneTable() {
    query.checkTakesRows();
    if (keys != null) {
      throw new BadQueryException("a lookup runs on its keys: call execute() with no rows");
    }
  }

  /// Puts the parameters into effect, and acquires the snapshots until [#end].
  private void begin(long beginRow, long endRow) {
    parameters.commit();
    for (int table = 0; table < tables.size(); table++) {
      Snapshot snapshot = versions.begin(table);
      tables.get(table).set(snapshot, versions.runningRows(table), beginRow, endRow, chosen.rows());
    }
    if (chosen.rows() != null) {
      versions.checkChosenRows();
    }
  }

  private Pipeline ready(Pipeline pipeline, boolean showsRowNumbers) {
    pipelines.builder().evaluateLimits();
    if (showsRowNumbers) {
      versions.rowNumbersShown();
    }
    return pipeline;
  }

  /// Lets go of the execution's snapshots, if there are any.
  void end() {
    for (int table = 0; table < tables.size(); table++) {
      tables.get(table).clear();
    }
    versions.end();
  }

  /// Forgets every input, and keeps their memory.
  void clear() {
    releaseVersion();
    versions.forgetRowNumbers();
    for (int i = 0; i < query.plan.parameters().size(); i++) {
      parameters.unbind(i);
    }
    chosen.clear();
    if (keys != null) {
      keys.clear();
    }
  }

  /// Forgets every input, and frees their memory.
  void release() {
    releaseVersion();
    parameters.release();
    chosen.release();
    if (keys != null) {
      keys.release();
    }
  }
}
