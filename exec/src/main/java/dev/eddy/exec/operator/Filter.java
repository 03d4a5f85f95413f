package dev.eddy.exec.operator;

import static java.util.Objects.requireNonNull;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.context.TaskContext;
import dev.eddy.exec.pipeline.Operator;
import dev.eddy.exec.pipeline.Step;
import dev.eddy.memory.Mask;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.logical.Relation;
import dev.eddy.plan.term.Term;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Runs a [Relation.Filter].
public final class Filter implements Operator {
  private final TaskContext context;
  private final Conjunction conjuncts;
  private final Vector[] values;

  private @Nullable Chunk output;

  public Filter(Relation.Filter filter, TaskContext context) {
    this.context = context;
    List<Term.Column> given = filter.input().columns();
    conjuncts = new Conjunction(filter.conjuncts(), given, context.parameters());
    values = new Vector[given.size()];
  }

  @Override
  public Step accept(Chunk input) {
    Workspace w = context.workspace();
    for (int i = 0; i < values.length; i++) {
      values[i] = input.column(i);
    }
    Mask kept = conjuncts.test(values, input.rowCount(), w);
    int count = kept.count();
    if (count == 0) {
      return Step.NEED_INPUT;
    }
    if (count < input.rowCount()) {
      Chunks.keep(input, w.scratch().rows(kept), w);
    }
    output = input;
    return Step.OUTPUT;
  }

  @Override
  public Chunk output() {
    return requireNonNull(output);
  }
}
