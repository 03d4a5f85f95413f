package dev.eddy.exec.build;

import dev.eddy.exec.context.TaskContext;
import dev.eddy.exec.join.JoinBuild;
import dev.eddy.exec.pipeline.Operator;
import dev.eddy.plan.logical.Relation;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// One operator of a pipeline that is being built.
///
/// @param maker makes it for a thread
/// @param join the build side that it probes, if it is a join
record Link(Relation relation, Function<TaskContext, Operator> maker, @Nullable JoinBuild join) {
  /// Whether it treats each row by itself, so that any thread may run it on any rows.
  boolean isRowWise() {
    return !(relation instanceof Relation.Limit || relation instanceof Relation.Window);
  }

  /// Whether its rows keep the numbers of its input's.
  boolean keepsRowNumbers() {
    return relation instanceof Relation.Project || relation instanceof Relation.Filter;
  }

  static List<Operator> operators(List<Link> links, TaskContext task) {
    return links.stream()
        .map(link -> task.profiler().assign(link.maker.apply(task), link.relation, true))
        .toList();
  }
}
