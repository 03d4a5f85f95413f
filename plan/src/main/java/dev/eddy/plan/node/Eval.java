package dev.eddy.plan.node;

import dev.eddy.plan.term.Term;
import java.util.List;

/// An expression over its children, which yield the columns of [Terms#columns] from the same
/// layout.
public final class Eval extends PlanNode {
  private final Term term;

  public Eval(Term term, List<PlanNode> inputs) {
    super(term.type(), term, inputs);
    this.term = term;
  }

  public Term term() {
    return term;
  }
}
