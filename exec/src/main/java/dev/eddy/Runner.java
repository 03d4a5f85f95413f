package dev.eddy;

import dev.eddy.exec.Worker;
import dev.eddy.exec.pipeline.Collect;
import dev.eddy.exec.pipeline.Pipeline;
import dev.eddy.exec.pipeline.TakePipeline;
import dev.eddy.exec.rows.Scope;
import dev.eddy.memory.batch.ChunkView;
import dev.eddy.plan.Dataset;
import dev.eddy.plan.bind.Statement;
import org.jspecify.annotations.Nullable;

/// One cursor's pipelines over one table, each built when first wanted. Any thread may build one;
/// after that only the cursor's driver may use it.
final class Runner {
  final Version version;
  final Worker worker;
  private final Statement statement;
  private final ChunkView view;
  private @Nullable Pipeline scan;
  private @Nullable TakePipeline take;
  private @Nullable Collect collect;

  Runner(Statement statement, Version version, Worker base, ChunkView view) {
    this.statement = statement;
    this.version = version;
    this.view = view;
    long limit = statement.isPlain() ? statement.limit() : Long.MAX_VALUE;
    worker = base.within(new Scope(version.table().snapshot.deleted, limit));
    if (version.index() == null) {
      scan();
    } else {
      take();
    }
  }

  /// The same pipelines over another table.
  Runner moveTo(Version next) {
    Runner moved = new Runner(statement, next, worker, view);
    if (take != null) {
      moved.take();
    }
    if (collect != null) {
      moved.collect();
    }
    return moved;
  }

  private Dataset data() {
    return version.table().data;
  }

  Pipeline scan() {
    if (scan == null) {
      scan =
          new Pipeline(
              statement, version.plan(), data(), worker, view, version.table().engine.crew);
    }
    return scan;
  }

  TakePipeline take() {
    if (take == null) {
      take = new TakePipeline(statement, version.plan(), data(), worker, view);
    }
    return take;
  }

  Collect collect() {
    if (collect == null) {
      collect = new Collect(statement, version.plan(), data(), worker);
    }
    return collect;
  }
}
