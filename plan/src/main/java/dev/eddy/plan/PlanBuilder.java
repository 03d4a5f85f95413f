package dev.eddy.plan;

import dev.eddy.memory.type.Fields;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import dev.eddy.plan.bind.Binder;
import dev.eddy.plan.node.Filter;
import dev.eddy.plan.node.PlanNode;
import dev.eddy.plan.term.Term;
import dev.eddy.plan.term.Terms;
import java.util.ArrayList;
import java.util.List;

/// Turns one query's conjuncts and outputs into a plan, given a way to read values. One thread at a
/// time.
abstract class PlanBuilder {
  /// The plan that yields the values of `term`.
  abstract PlanNode values(Term term);

  /// A plan that is null where `column` is, and need not yield its values.
  abstract PlanNode presence(Term.Column column);

  final QueryPlan build(List<Binder.Output> outputs, List<Term> conjuncts) {
    List<QueryPlan.Conjunct> filters = new ArrayList<>();
    for (Term conjunct : conjuncts) {
      filters.add(new QueryPlan.Conjunct(conjunct, filter(conjunct), Terms.canFail(conjunct)));
    }
    List<String> names = new ArrayList<>();
    List<Type> types = new ArrayList<>();
    List<PlanNode> columns = new ArrayList<>();
    for (Binder.Output output : outputs) {
      names.add(output.name());
      types.add(output.term().type());
      columns.add(values(output.term()));
    }
    return new QueryPlan(List.copyOf(filters), new Fields(names, types), List.copyOf(columns));
  }

  /// The filter that keeps the rows where `term` is true.
  private Filter filter(Term term) {
    if (term instanceof Term.Test test) {
      return new Filter.Match(test, values(test.column()));
    }
    if (term instanceof Term.IsNull isNull && isNull.operand() instanceof Term.Column column) {
      Filter present =
          new Filter.Match(
              null, column.type().shape() == Shape.STRUCT ? presence(column) : values(column));
      return isNull.negated() ? present : new Filter.Except(present);
    }
    if (term instanceof Term.And and) {
      return new Filter.AllOf(filters(and.operands()));
    }
    return term instanceof Term.Or or
        ? new Filter.AnyOf(filters(or.operands()))
        : new Filter.IsTrue(values(term));
  }

  private List<Filter> filters(List<Term> terms) {
    return terms.stream().map(this::filter).toList();
  }
}
