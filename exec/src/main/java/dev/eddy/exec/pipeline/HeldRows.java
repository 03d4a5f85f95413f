package dev.eddy.exec.pipeline;

import dev.eddy.exec.context.TaskContext;
import dev.eddy.memory.batch.Chunk;

/// A source of the rows that a finished sink holds, a batch at a time.
public abstract class HeldRows implements Source {
  private final int batchRows;
  private final Chunk output;
  private int given;

  protected HeldRows(int columns, TaskContext context) {
    batchRows = context.settings().batchRows();
    output = new Chunk(columns);
  }

  protected abstract int rowCount();

  /// Fills `into` with `count` rows, starting at the one numbered `from`.
  protected abstract void read(int from, int count, Chunk into);

  @Override
  public final void start() {
    given = 0;
  }

  @Override
  public final Step next() {
    int count = Math.min(batchRows, rowCount() - given);
    if (count == 0) {
      return Step.FINISHED;
    }
    read(given, count, output);
    given += count;
    return Step.OUTPUT;
  }

  @Override
  public final Chunk output() {
    return output;
  }
}
