package dev.eddy.exec.eval;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.eval.node.ExprNode;
import dev.eddy.exec.eval.parameter.Parameters;
import dev.eddy.memory.Mask;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.term.Term;
import dev.eddy.plan.term.Terms;
import java.util.List;

/// Computes a term for a run of rows, a vector at a time. One thread at a time.
public final class Evaluator {
  private final Inputs inputs;
  private final ExprNode root;

  /// Its inputs are the [Terms#columns] of `term`, in that order.
  public Evaluator(Term term, Parameters parameters) {
    List<Term.Column> columns = Terms.columns(term);
    inputs = new Inputs(columns.size());
    root = new ExprCompiler(columns, inputs, parameters).compile(term);
  }

  /// Returns a flat vector of the term's type, which lives in scratch and may borrow from the
  /// inputs. A struct or a list chosen by CASE or COALESCE lasts only until the next call.
  ///
  /// @param inputs vectors of `rowCount` rows, those of [Terms#columns]. One may be replaced by its
  ///   flat form, but none is overwritten
  /// @throws BadQueryException if a row that is not null, and that reaches the operation, overflows
  ///   or cannot be cast
  public Vector evaluate(Vector[] inputs, int rowCount, Workspace w) {
    return evaluate(inputs, w.scratch().mask(rowCount).fill(true), w);
  }

  /// As [#evaluate(Vector[], int, Workspace)], for the rows whose bit is set. The others raise no
  /// error, and hold anything.
  public Vector evaluate(Vector[] inputs, Mask reached, Workspace w) {
    this.inputs.set(inputs, w);
    return root.evaluate(reached, w);
  }

  /// As [#evaluate(Vector[], Mask, Workspace)], but a function of a dictionary may come as one. Its
  /// values last until the next call.
  public Vector evaluateUnexpanded(Vector[] inputs, Mask reached, Workspace w) {
    this.inputs.set(inputs, w);
    return root.evaluateUnexpanded(reached, w);
  }
}
