package dev.eddy.exec.operator;

import static java.util.Objects.requireNonNull;

import dev.eddy.exec.context.TaskContext;
import dev.eddy.exec.pipeline.Operator;
import dev.eddy.exec.pipeline.Step;
import dev.eddy.memory.Span;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.memory.compute.Vectors;
import org.jspecify.annotations.Nullable;

/// Ends a cursor's pipeline: flattens each chunk, and offers it as the next batch.
public final class BatchSink implements Operator {
  private final TaskContext context;
  private final boolean numbered;
  private @Nullable Chunk output;

  /// @param numbered whether its rows come with their numbers in a table. If not, they get -1
  public BatchSink(TaskContext context, boolean numbered) {
    this.numbered = numbered;
    this.context = context;
  }

  @Override
  public Step accept(Chunk input) {
    for (int i = 0; i < input.columnCount(); i++) {
      if (!input.column(i).isFlat()) {
        input.setColumn(i, Vectors.flatten(input.column(i), context.workspace()));
      }
    }
    if (!numbered) {
      Span none = context.scratch().allocate(8L * input.rowCount());
      none.fill(0, none.length(), -1L);
      input.setRows(input.rowCount(), none);
    }
    context.counters().rowsReturned += input.rowCount();
    output = input;
    return Step.OUTPUT;
  }

  @Override
  public Chunk output() {
    return requireNonNull(output);
  }
}
