package dev.eddy.exec.pipeline;

import dev.eddy.exec.Worker;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.memory.batch.ChunkView;
import dev.eddy.memory.compute.Vectors;

/// Ends a cursor's pipeline: flattens each chunk, and shows it as the cursor's batch.
final class BatchSink implements Operator {
  private final Worker worker;
  private final ChunkView view;

  BatchSink(Worker worker, ChunkView view) {
    this.worker = worker;
    this.view = view;
  }

  @Override
  public void push(Chunk chunk) {
    for (int i = 0; i < chunk.columnCount(); i++) {
      chunk.setColumn(i, Vectors.flatten(chunk.column(i), worker.workspace()));
    }
    view.bind(chunk, worker.scratch());
    worker.counters().rowsReturned += chunk.rowCount();
  }
}
