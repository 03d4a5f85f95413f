package dev.eddy.exec.eval;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.eval.node.ResultVectors;
import dev.eddy.exec.eval.parameter.Parameters;
import dev.eddy.memory.Mask;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.term.ScalarFunction;
import dev.eddy.plan.term.Term;
import dev.eddy.plan.term.Terms;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// Runs the comparison of a [ScalarFunction.Matcher].
final class Equality {
  private final Evaluator evaluator;
  private final Vector[] inputs;

  /// Where the two sides stand among the inputs, or -1 for one that the comparison holds itself.
  private final int searchedInput;

  private final int wantedInput;

  Equality(Term.Call call, Parameters parameters) {
    Term equality = ((ScalarFunction.Matcher) call.function()).equality();
    evaluator = new Evaluator(equality, parameters);
    List<Integer> ids = Terms.columns(equality).stream().map(Term.Column::id).toList();
    inputs = new Vector[ids.size()];
    searchedInput = ids.indexOf(ScalarFunction.Matcher.SEARCHED);
    wantedInput = ids.indexOf(ScalarFunction.Matcher.WANTED);
  }

  /// Whether [#test] needs the wanted values.
  boolean readsWanted() {
    return wantedInput >= 0;
  }

  /// The `reached` rows in which the two are equal.
  Mask test(Vector searched, @Nullable Vector wanted, Mask reached, Workspace w) {
    if (searchedInput >= 0) {
      inputs[searchedInput] = searched;
    }
    if (wantedInput >= 0) {
      inputs[wantedInput] = Objects.requireNonNull(wanted);
    }
    Vector equal = evaluator.evaluate(inputs, reached, w);
    Mask hits = ResultVectors.live(reached, equal, w.scratch());
    hits.and(equal.bits());
    return hits;
  }
}
