package dev.eddy.exec.operator;

import dev.eddy.exec.context.TaskContext;
import dev.eddy.exec.pipeline.Pipeline;
import dev.eddy.exec.pipeline.Sink;
import dev.eddy.exec.pipeline.Source;
import dev.eddy.exec.pipeline.Step;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.memory.compute.Vectors;
import java.util.List;
import java.util.function.Function;

/// Runs a [Relation.UnionAll]: steps a pipeline for each input in turn, and gives its rows.
public final class UnionSource implements Source {
  private final Pipeline[] inputs;
  private final Outlet outlet;
  private int current;

  /// @param pipelines builds the inputs' pipelines, which end in the sink that it is given
  public UnionSource(Function<Sink, List<Pipeline>> pipelines, TaskContext context) {
    outlet = new Outlet(context);
    inputs = pipelines.apply(outlet).toArray(Pipeline[]::new);
  }

  private static final class Outlet implements Sink {
    private final TaskContext context;
    private Chunk rows = new Chunk(0);

    Outlet(TaskContext context) {
      this.context = context;
    }

    @Override
    public Step accept(Chunk input) {
      // Two inputs may each make a dictionary of their own from the same one of a table.
      for (int i = 0; i < input.columnCount(); i++) {
        input.setColumn(i, Vectors.flatten(input.column(i), context.workspace()));
      }
      input.setRows(input.rowCount(), -1, null);
      rows = input;
      return Step.OUTPUT;
    }
  }

  @Override
  public void start() {
    current = 0;
    inputs[0].start();
  }

  @Override
  public Step next() {
    if (current == inputs.length) {
      return Step.FINISHED;
    }
    Step step = inputs[current].step();
    if (step != Step.FINISHED) {
      return step;
    }
    inputs[current++].stop();
    if (current < inputs.length) {
      inputs[current].start();
    }
    return Step.PROGRESS;
  }

  @Override
  public Chunk output() {
    return outlet.rows;
  }

  @Override
  public boolean rewindsScratch() {
    return true;
  }

  private Pipeline latest() {
    return inputs[Math.min(current, inputs.length - 1)];
  }

  @Override
  public long pinnedBytes() {
    return latest().pinnedBytes();
  }

  @Override
  public boolean suspend() {
    return latest().suspend();
  }

  @Override
  public boolean tryHalt() {
    return latest().tryHalt();
  }

  @Override
  public void halt() {
    latest().halt();
  }

  @Override
  public void stop() {
    latest().stop();
  }
}
