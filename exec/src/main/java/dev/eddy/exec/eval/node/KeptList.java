package dev.eddy.exec.eval.node;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.eval.parameter.Parameters;
import dev.eddy.memory.Mask;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.VectorBuilder;

/// A list that reads no column, for a function that can take it as a single row. A literal may have
/// thousands of elements, so it is computed once and kept until a parameter changes.
public final class KeptList extends ExprNode {
  private static final long NO_VERSION = -1;

  private final Type type;
  private final ExprNode constant;
  private final Parameters parameters;
  private final VectorBuilder kept;
  private long version = NO_VERSION;

  /// @param constant yields a single row
  public KeptList(Type type, ExprNode constant, Parameters parameters) {
    this.type = type;
    this.constant = constant;
    this.parameters = parameters;
    kept = new VectorBuilder(parameters.memory(), type);
    parameters.onRelease(this::release);
  }

  private void release() {
    version = NO_VERSION;
    kept.release();
  }

  @Override
  public Vector evaluateCompact(Mask reached, Workspace w) {
    if (version != parameters.version() && !reached.isEmpty()) {
      version = NO_VERSION;
      kept.clear();
      kept.append(constant.evaluate(w.scratch().mask(1).fill(true), w), 0, 1);
      version = parameters.version();
    }
    Vector list = reached.isEmpty() ? null : kept.vector();
    if (list == null || list.isNull(0)) {
      return Vectors.nulls(type, reached.length(), w.scratch());
    }
    return list;
  }

  @Override
  public Vector evaluate(Mask reached, Workspace w) {
    return Vectors.repeat(evaluateCompact(reached, w), reached.length(), w);
  }
}
