package dev.eddy.exec.operator;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.context.TaskContext;
import dev.eddy.exec.eval.Evaluator;
import dev.eddy.exec.pipeline.Source;
import dev.eddy.exec.pipeline.Step;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.VectorBuilder;
import dev.eddy.plan.logical.Relation;

/// Runs a [Relation.Values].
public final class ValuesSource implements Source {
  private static final int VALUES_PER_STEP = 1 << 12;
  private static final Vector[] NO_INPUTS = {};

  private final TaskContext context;
  private final Evaluator[][] rows;
  private final VectorBuilder[] columns;
  private final Chunk output;
  private int given;

  public ValuesSource(Relation.Values values, TaskContext context) {
    this.context = context;
    rows =
        values.rows().stream()
            .map(row ->
                row.stream()
                    .map(cell -> new Evaluator(cell, context.parameters()))
                    .toArray(Evaluator[]::new))
            .toArray(Evaluator[][]::new);
    columns =
        values.columns().stream()
            .map(column -> context.resources().newBuilder(column.type()))
            .toArray(VectorBuilder[]::new);
    output = new Chunk(columns.length);
  }

  @Override
  public void start() {
    given = 0;
  }

  @Override
  public Step next() {
    int most = Math.min(context.settings().batchRows(), VALUES_PER_STEP / (columns.length + 1) + 1);
    int count = Math.min(most, rows.length - given);
    if (count == 0) {
      return Step.FINISHED;
    }
    Workspace w = context.workspace();
    for (int i = 0; i < columns.length; i++) {
      columns[i].clear();
      for (int row = given; row < given + count; row++) {
        int mark = w.scratch().mark();
        columns[i].append(rows[row][i].evaluate(NO_INPUTS, 1, w), 0, 1);
        w.scratch().rewind(mark);
      }
      output.setColumn(i, columns[i].vector());
    }
    output.setRows(count, -1, null);
    given += count;
    return Step.OUTPUT;
  }

  @Override
  public Chunk output() {
    return output;
  }
}
