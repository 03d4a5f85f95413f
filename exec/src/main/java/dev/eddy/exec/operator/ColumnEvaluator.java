package dev.eddy.exec.operator;

import static java.util.Objects.requireNonNull;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.eval.Evaluator;
import dev.eddy.exec.eval.parameter.Parameters;
import dev.eddy.memory.Mask;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.term.Term;
import dev.eddy.plan.term.Terms;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// Computes a term from some of the columns that an operator knows. One thread at a time.
public final class ColumnEvaluator {
  private final Evaluator evaluator;
  private final int[] positions;
  private final Vector[] operands;

  /// @param known where each column lies among the vectors given to [#evaluate]
  public ColumnEvaluator(Term term, Map<Term.Column, Integer> known, Parameters parameters) {
    evaluator = new Evaluator(term, parameters);
    positions =
        Terms.columns(term).stream()
            .mapToInt(column -> requireNonNull(known.get(column)))
            .toArray();
    operands = new Vector[positions.length];
  }

  /// Where each of `columns` first comes among them.
  public static Map<Term.Column, Integer> positionsOf(List<Term.Column> columns) {
    Map<Term.Column, Integer> positions = new HashMap<>();
    for (int i = 0; i < columns.size(); i++) {
      positions.putIfAbsent(columns.get(i), i);
    }
    return positions;
  }

  /// Returns a flat vector or a dictionary. It may flatten the columns that it reads, in place.
  ///
  /// @param rows the others raise no error, and hold anything
  public Vector evaluate(Vector[] columns, Mask rows, Workspace w) {
    for (int i = 0; i < positions.length; i++) {
      operands[i] = columns[positions[i]];
    }
    Vector result = evaluator.evaluateUnexpanded(operands, rows, w);
    for (int i = 0; i < positions.length; i++) {
      columns[positions[i]] = operands[i];
    }
    return result;
  }
}
