package dev.eddy.exec.operator;

import static java.util.Objects.requireNonNull;

import dev.eddy.exec.context.TaskContext;
import dev.eddy.exec.pipeline.Operator;
import dev.eddy.exec.pipeline.Step;
import dev.eddy.exec.rows.RowCounts;
import dev.eddy.memory.Rows;
import dev.eddy.memory.batch.Chunk;
import org.jspecify.annotations.Nullable;

/// Runs a [Relation.Limit].
public final class Limit implements Operator {
  private final TaskContext context;
  private final RowCounts counts;
  private long toSkip;
  private long toGive;
  private @Nullable Chunk output;

  public Limit(RowCounts counts, TaskContext context) {
    this.context = context;
    this.counts = counts;
  }

  @Override
  public void start() {
    toSkip = counts.offset();
    toGive = counts.limit();
  }

  @Override
  public Step accept(Chunk input) {
    int skipped = (int) Math.min(toSkip, input.rowCount());
    int given = (int) Math.min(toGive, input.rowCount() - skipped);
    toSkip -= skipped;
    toGive -= given;
    if (given == 0) {
      return Step.NEED_INPUT;
    }
    if (given < input.rowCount()) {
      Rows rows = context.scratch().range(skipped, given);
      Chunks.keep(input, rows, context.workspace());
    }
    output = input;
    return Step.OUTPUT;
  }

  @Override
  public boolean isSatisfied() {
    return toGive == 0;
  }

  @Override
  public Chunk output() {
    return requireNonNull(output);
  }
}
