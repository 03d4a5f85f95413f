package dev.eddy.exec.scan.column;

import static java.util.Objects.requireNonNull;

import dev.eddy.exec.context.Mechanism;
import dev.eddy.plan.node.Eval;
import dev.eddy.plan.node.PlanNode;
import dev.eddy.plan.term.Term;
import dev.eddy.plan.term.Terms;
import dev.eddy.table.PartList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// An expression of a table's columns, and a node for each column that it reads. A column that is
/// only compared with constants gives way to the outcomes of those tests.
final class EvalInputs {
  /// Beyond so many tests of one column, decoding it once is quicker.
  private static final int MAX_TESTS = 4;

  /// Larger terms are left as they are, since this looks at each part several times.
  private static final int MAX_PARTS = 200;

  final Term term;
  final ColumnNode<PartList>[] nodes;

  EvalInputs(NodeBuilder builder, Eval plan) {
    List<Term.Column> columns = Terms.columns(plan.term());
    Map<Term, Term.Column> outcomes = new HashMap<>();
    if (builder.context().settings().uses(Mechanism.MATCHING)
        && Terms.hasAtMost(plan.term(), MAX_PARTS)) {
      for (Term.Column column : columns) {
        addOutcomes(plan.term(), column, outcomes);
      }
    }
    term = outcomes.isEmpty() ? plan.term() : Terms.replace(plan.term(), outcomes);
    Map<Term.Column, ColumnNode<PartList>> tested = new HashMap<>();
    outcomes.forEach((key, outcome) -> {
      Term.Test test = (Term.Test) key;
      PlanNode column = plan.children().get(columns.indexOf(test.column()));
      tested.put(outcome, new TestNode(builder, test, column));
    });
    Map<Term.Column, PlanNode> plans = new HashMap<>();
    for (int i = 0; i < columns.size(); i++) {
      plans.put(columns.get(i), plan.children().get(i));
    }
    List<Term.Column> inputs = Terms.columns(term);
    nodes = ColumnNode.newArray(inputs.size());
    for (int i = 0; i < nodes.length; i++) {
      ColumnNode<PartList> test = tested.get(inputs.get(i));
      nodes[i] = test != null ? test : builder.forTable(requireNonNull(plans.get(inputs.get(i))));
    }
  }

  private static void addOutcomes(Term term, Term.Column column, Map<Term, Term.Column> outcomes) {
    Map<Term, Term.Column> own = new HashMap<>();
    for (Term.Test test : Terms.tests(term)) {
      if (test.column().equals(column) && TestNode.suits(test)) {
        // No column of the query has such an id.
        int id = Integer.MIN_VALUE + outcomes.size() + own.size();
        own.putIfAbsent(test, new Term.Column(id, test.type(), test.toString(), true));
      }
    }
    if (own.size() <= MAX_TESTS && !Terms.columns(Terms.replace(term, own)).contains(column)) {
      outcomes.putAll(own);
    }
  }
}
