package dev.eddy.exec.engine;

import dev.eddy.error.BadQueryException;
import dev.eddy.exec.build.PipelineBuilder;
import dev.eddy.exec.context.TaskContext;
import dev.eddy.exec.eval.parameter.Parameters;
import dev.eddy.exec.fetch.KeyList;
import dev.eddy.exec.pipeline.Pipeline;
import dev.eddy.exec.rows.ChosenRows;
import dev.eddy.exec.rows.TableInput;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Span;
import dev.eddy.table.Snapshot;
import dev.eddy.table.index.KeyIndex;
import java.util.function.Function;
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
  private final TableInput table = new TableInput();

  /// Takes ownership of `parameters`.
  CursorInputs(PreparedQuery query, Parameters parameters, TaskContext context) {
    this.query = query;
    this.parameters = parameters;
    MemoryAccount memory = parameters.memory();
    keys = query.key == null ? null : new KeyList(query.key.path(), query.key.type(), memory);
    chosen = new ChosenRows(memory);
    versions = new CursorVersions(query.source);
    pipelines = new CursorPipelines(query, table, context);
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

  /// Confines later executions to some rows. None may be under way.
  public void chooseRows(ImmutableBitmapDataProvider rows) {
    chosen.set(rows);
    versions.rowsChosen();
  }

  /// As [#chooseRows(ImmutableBitmapDataProvider)].
  public void chooseRows(ImmutableLongBitmapDataProvider rows) {
    chosen.set(rows);
    versions.rowsChosen();
  }

  public void clearChosenRows() {
    chosen.clear();
  }

  /// Has later executions run on the version that is current now.
  public void holdVersion() {
    versions.hold(query.source.snapshots.acquire());
  }

  /// Has later executions run on the version that `other` holds. The caller is inside both guards.
  void holdVersionOf(CursorInputs other) {
    if (other.query.source != query.source) {
      throw new IllegalArgumentException("the two cursors were prepared on different tables");
    }
    Snapshot shared = other.versions.held();
    if (shared == null) {
      throw new IllegalStateException("the other cursor holds no version: call holdVersion on it");
    }
    // The version may be older than the query, and so never have been checked against it.
    String difference = query.differenceIn(shared.parts().columns());
    if (difference != null) {
      throw new BadQueryException("the query cannot run on that version: " + difference);
    }
    versions.hold(shared.tryRetain() ? shared : null);
  }

  public void releaseVersion() {
    versions.hold(null);
  }

  /// The pipeline for all rows, or for a lookup's keys.
  Pipeline all() {
    if (keys == null) {
      return range(0, Long.MAX_VALUE);
    }
    KeyIndex index = query.indexIn(begin(0, Long.MAX_VALUE));
    keys.resolve(index, pipelines.builder().requests().reserve(keys.count()));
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
    long rowCount = begin(0, Long.MAX_VALUE).parts().rowCount();
    Pipeline take = pipelines.fetch();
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

  /// A pipeline of the caller's own, over all rows.
  Pipeline job(Function<PipelineBuilder, Pipeline> job) {
    begin(0, Long.MAX_VALUE);
    return ready(job.apply(pipelines.builder()), false);
  }

  /// Throws if the query is a lookup.
  void refuseLookup() {
    if (keys != null) {
      throw new BadQueryException("a lookup runs on its keys: call execute() with no rows");
    }
  }

  /// Puts the parameters into effect, and acquires a snapshot until [#end].
  private Snapshot begin(long beginRow, long endRow) {
    parameters.commit();
    Snapshot snapshot = versions.begin();
    table.set(snapshot, beginRow, endRow, chosen.rows());
    if (chosen.rows() != null) {
      versions.checkChosenRows();
    }
    return snapshot;
  }

  private Pipeline ready(Pipeline pipeline, boolean showsRowNumbers) {
    pipelines.builder().evaluateLimits();
    if (showsRowNumbers) {
      versions.rowNumbersShown();
    }
    return pipeline;
  }

  /// Lets go of the execution's snapshot, if there is one.
  void end() {
    table.clear();
    versions.end();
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
