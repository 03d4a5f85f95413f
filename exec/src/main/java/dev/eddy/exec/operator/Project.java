package dev.eddy.exec.operator;

import static java.util.Objects.requireNonNull;

import dev.eddy.exec.context.TaskContext;
import dev.eddy.exec.pipeline.Operator;
import dev.eddy.exec.pipeline.Step;
import dev.eddy.memory.Mask;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.logical.Relation;
import dev.eddy.plan.term.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/// Runs a [Relation.Project].
public final class Project implements Operator {
  private final TaskContext context;
  private final ColumnEvaluator[] evaluators;

  /// The input's columns, and then those computed.
  private final Vector[] values;

  private final int[] picks;
  private final Chunk output;

  public Project(Relation.Project project, TaskContext context) {
    this.context = context;
    List<Term.Column> given = project.input().columns();
    Map<Term.Column, Integer> known = ColumnEvaluator.positionsOf(given);
    List<ColumnEvaluator> computed = new ArrayList<>();
    for (Relation.Definition definition : project.definitions()) {
      if (definition.term() instanceof Term.Column same) {
        known.put(definition.column(), requireNonNull(known.get(same)));
      } else {
        computed.add(new ColumnEvaluator(definition.term(), known, context.parameters()));
        known.put(definition.column(), given.size() + computed.size() - 1);
      }
    }
    evaluators = computed.toArray(ColumnEvaluator[]::new);
    values = new Vector[given.size() + evaluators.length];
    picks = project.columns().stream().mapToInt(pick -> requireNonNull(known.get(pick))).toArray();
    output = new Chunk(picks.length);
  }

  @Override
  public Step accept(Chunk input) {
    int given = input.columnCount();
    for (int i = 0; i < given; i++) {
      values[i] = input.column(i);
    }
    Scratch scratch = context.scratch();
    Mask live = input.live();
    for (int i = 0; i < evaluators.length; i++) {
      Mask rows = live == null ? scratch.mask(input.rowCount()).fill(true) : scratch.copy(live);
      values[given + i] = evaluators[i].evaluate(values, rows, context.workspace());
    }
    for (int i = 0; i < picks.length; i++) {
      output.setColumn(i, values[picks[i]]);
    }
    output.setRows(input);
    return Step.OUTPUT;
  }

  @Override
  public Chunk output() {
    return output;
  }
}
