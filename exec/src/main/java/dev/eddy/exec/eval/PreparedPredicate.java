package dev.eddy.exec.eval;

import dev.eddy.encodings.predicate.Predicate;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.eval.parameter.ListParameter;
import dev.eddy.exec.eval.parameter.Parameters;
import dev.eddy.exec.eval.parameter.Scalar;
import dev.eddy.exec.eval.predicate.IntervalBuilders;
import dev.eddy.exec.eval.predicate.PatternBuilder;
import dev.eddy.exec.eval.predicate.PredicateBuilder;
import dev.eddy.exec.eval.predicate.SetBuilders;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.term.Comparison;
import dev.eddy.plan.term.Condition;
import dev.eddy.plan.term.Term;
import dev.eddy.plan.term.Terms;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Turns a test into a predicate, for the parameters in effect. One thread at a time.
public final class PreparedPredicate {
  private static final Vector[] NO_INPUTS = {};

  private final Parameters parameters;
  private final boolean negated;
  private final boolean varies;
  private final Operand[] operands;
  private final PredicateBuilder builder;
  private boolean built;
  private long version;
  private boolean hasNull;

  /// A constant, and the evaluator that sets it unless it is a literal or a parameter; or a list of
  /// constants, which take turns in `value`.
  private record Operand(
      Scalar value,
      Comparison comparison,
      @Nullable Evaluator evaluator,
      @Nullable ListParameter list) {}

  public PreparedPredicate(Term.Test test, Parameters parameters) {
    this(test.column().type(), test.condition(), parameters);
  }

  PreparedPredicate(Type type, Condition condition, Parameters parameters) {
    this.parameters = parameters;
    negated = condition.negated();
    List<Term> terms = condition.operands();
    varies = terms.stream().anyMatch(Terms::hasParameters);
    operands = new Operand[terms.size()];
    for (int i = 0; i < operands.length; i++) {
      Comparison comparison =
          condition instanceof Condition.Interval interval
              ? interval.bounds().get(i).comparison()
              : Comparison.EQ;
      operands[i] =
          switch (terms.get(i)) {
            case Term.Literal literal -> new Operand(new Scalar(literal), comparison, null, null);
            case Term.Parameter parameter -> {
              ListParameter list = parameters.list(parameter.index());
              Scalar value = list == null ? parameters.value(parameter.index()) : new Scalar();
              yield new Operand(value, comparison, null, list);
            }
            case Term computed ->
                new Operand(new Scalar(), comparison, new Evaluator(computed, parameters), null);
          };
    }
    builder =
        switch (condition) {
          case Condition.Interval _ -> IntervalBuilders.of(type, parameters.memory());
          case Condition.Members _ -> SetBuilders.of(type, parameters.memory());
          case Condition.Pattern pattern ->
              new PatternBuilder(pattern.matching(), parameters.memory());
        };
    parameters.onRelease(() -> {
      built = false;
      builder.release();
    });
  }

  /// The predicate that passes the values for which the test is true: always the same object.
  ///
  /// @throws BadQueryException if a constant cannot be computed, whatever the rows hold
  public Predicate predicate(Workspace w) {
    if (!built || (varies && version != parameters.version())) {
      build(w);
    }
    return builder.predicate();
  }

  /// Whether a constant of the last predicate was null, so that failing it may not mean false.
  public boolean hasNull() {
    return hasNull;
  }

  private void build(Workspace w) {
    built = false;
    hasNull = false;
    builder.start();
    Scratch scratch = w.scratch();
    for (Operand operand : operands) {
      int mark = scratch.mark();
      Evaluator evaluator = operand.evaluator();
      ListParameter list = operand.list();
      if (list != null) {
        for (int row = 0; row < list.values().length(); row++) {
          add(operand, operand.value().load(list.values(), row), scratch);
        }
      } else if (evaluator != null) {
        add(operand, operand.value().load(evaluator.evaluate(NO_INPUTS, 1, w), 0), scratch);
      } else {
        add(operand, operand.value(), scratch);
      }
      scratch.rewind(mark);
    }
    builder.finish(negated, hasNull, scratch);
    version = parameters.version();
    built = true;
  }

  private void add(Operand operand, Scalar value, Scratch scratch) {
    if (value.isNull()) {
      hasNull = true;
    } else {
      builder.add(operand.comparison(), value, scratch);
    }
  }
}
