package dev.eddy.exec.engine;

import dev.eddy.exec.build.PipelineBuilder;
import dev.eddy.exec.context.TaskContext;
import dev.eddy.exec.operator.BatchSink;
import dev.eddy.exec.operator.CollectSink;
import dev.eddy.exec.pipeline.Pipeline;
import dev.eddy.exec.rows.TableInput;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.plan.node.ColumnScan;
import dev.eddy.plan.node.PlanShape;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.BitmapDataProvider;
import org.roaringbitmap.longlong.LongBitmapDataProvider;

/// One cursor's pipelines, one for each kind of execution. The usual one is built with the cursor,
/// and the others when first wanted. For the cursor's thread, except for [#prepareShapes].
final class CursorPipelines {
  private final PreparedQuery query;
  private final PipelineBuilder builder;
  private final BatchSink batches;
  private final List<TableInput> tables;
  private @Nullable CollectSink bitmap;
  private @Nullable Pipeline scan;
  private @Nullable Pipeline fetch;
  private @Nullable Pipeline collect;

  CursorPipelines(PreparedQuery query, List<TableInput> tables, TaskContext context) {
    this.tables = tables;
    this.query = query;
    builder =
        new PipelineBuilder(query::planOf, query.shapes, tables, context, query.engine.workers);
    batches = new BatchSink(context, query.plan.numbersRows());
    if (query.key == null) {
      scan();
    } else {
      fetch();
    }
  }

  PipelineBuilder builder() {
    return builder;
  }

  Pipeline scan() {
    if (scan == null) {
      scan = builder.build(query.plan, batches);
    }
    return scan;
  }

  /// For the rows of [PipelineBuilder#requests].
  Pipeline fetch() {
    if (fetch == null) {
      query.checkTakesRows();
      fetch = builder.build(query.plan.fetching(), batches);
    }
    return fetch;
  }

  /// Borrows exactly one bitmap, until the pipeline stops.
  Pipeline collect(@Nullable BitmapDataProvider narrow, @Nullable LongBitmapDataProvider wide) {
    if (collect == null || bitmap == null) {
      query.checkTakesRows();
      bitmap = new CollectSink(tables.getFirst(), builder.context());
      collect = builder.build(query.plan.withoutColumns(), bitmap);
    }
    bitmap.setBitmap(narrow, wide);
    return collect;
  }

  /// The rows of the step that has just answered OUTPUT.
  Chunk batch() {
    return batches.output();
  }

  void prepareShapes(Map<ColumnScan, Set<PlanShape>> expected) {
    builder.prepareShapes(expected);
  }
}
