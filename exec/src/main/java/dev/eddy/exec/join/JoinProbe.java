package dev.eddy.exec.join;

import dev.eddy.exec.context.TaskContext;
import dev.eddy.exec.pipeline.Operator;
import dev.eddy.exec.pipeline.Step;
import dev.eddy.memory.batch.Chunk;

/// Runs a [Relation.HashJoin] on the rows of its probe side. Each thread has one, and they share
/// the [JoinBuild].
public final class JoinProbe implements Operator {
  private final JoinBuild build;
  private final TaskContext context;
  private final Prober prober;
  private final boolean ends;

  /// @param ends whether this is the cursor's own, which finishes after all the others
  public JoinProbe(JoinBuild build, TaskContext context, boolean ends) {
    this.build = build;
    this.context = context;
    this.ends = ends;
    prober = new Prober(build.join, build.table, context);
  }

  private SpilledJoin spilled() {
    if (build.spilledJoin == null) {
      build.spilledJoin = new SpilledJoin(build, prober, context);
    }
    return build.spilledJoin;
  }

  @Override
  public boolean isReady() {
    return build.isDone();
  }

  @Override
  public boolean isSatisfied() {
    return ends
        && build.isDone()
        && !build.isSpilled()
        && build.table.rows.count() == 0
        && build.join.dropsUnmatchedProbes();
  }

  @Override
  public Step accept(Chunk input) {
    if (build.isSpilled()) {
      return spilled().accept(input);
    }
    if (!prober.isOpen()) {
      prober.open(input);
    }
    return prober.probe(input, true, true);
  }

  @Override
  public Step finish() {
    if (!ends) {
      return Step.FINISHED;
    }
    return build.isSpilled() ? spilled().finish() : prober.giveBuildRows();
  }

  @Override
  public Chunk output() {
    return prober.output();
  }

  @Override
  public void stop() {
    prober.reset();
  }
}
