package dev.eddy.exec.eval.node;

import static java.util.Objects.requireNonNull;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.Mask;
import dev.eddy.memory.vector.Vector;
import org.jspecify.annotations.Nullable;

/// Computes a subject once, and then a body that reads it several times.
public final class LetNode extends ExprNode {
  private final ExprNode value;
  private final Subject subject;
  private final ExprNode body;

  /// @param subject the node through which `body` reads the result of `value`
  public LetNode(ExprNode value, Subject subject, ExprNode body) {
    this.value = value;
    this.subject = subject;
    this.body = body;
  }

  @Override
  public Vector evaluate(Mask reached, Workspace w) {
    subject.set(value.evaluate(reached, w));
    return body.evaluate(reached, w);
  }

  /// Borrows the subject's vector, which stays in scratch while the body runs.
  public static final class Subject extends ExprNode {
    private @Nullable Vector values;

    public void set(Vector values) {
      this.values = values;
    }

    @Override
    public Vector evaluate(Mask reached, Workspace w) {
      return requireNonNull(values);
    }
  }
}
