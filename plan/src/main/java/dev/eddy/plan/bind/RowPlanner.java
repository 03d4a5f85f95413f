package dev.eddy.plan.bind;

import dev.eddy.memory.type.Type;
import dev.eddy.plan.logical.JoinKind;
import dev.eddy.plan.logical.Relation;
import dev.eddy.plan.logical.Relation.Definition;
import dev.eddy.plan.optimize.Conjuncts;
import dev.eddy.plan.optimize.Decorrelator;
import dev.eddy.plan.term.LiteralValue;
import dev.eddy.plan.term.Literals;
import dev.eddy.plan.term.Logic;
import dev.eddy.plan.term.Term;
import dev.eddy.plan.term.Terms;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/// Stacks relations that keep the columns of the rows so far: filters, computed columns, and the
/// joins that subqueries need. One thread at a time.
final class RowPlanner {
  private final BindContext context;
  private Relation relation;
  private int subqueries;

  /// The terms that have a column by now, such as keys, aggregates and subqueries.
  private final Map<Term, Term.Column> known = new HashMap<>();

  RowPlanner(BindContext context, Relation relation) {
    this.context = context;
    this.relation = relation;
  }

  Relation relation() {
    return relation;
  }

  /// Goes on from a relation that has all the columns so far.
  void set(Relation next) {
    relation = next;
  }

  /// Has later terms read `column` in place of `term`.
  void know(Term term, Term.Column column) {
    known.put(term, column);
  }

  boolean knows(Term term) {
    return known.containsKey(term);
  }

  /// A term as it must be written from here on. It joins in the subqueries that the term has.
  Term place(Term term) {
    Term visible = known.isEmpty() ? term : Terms.replace(term, known);
    return Terms.contains(visible, Term.Deferred.class::isInstance) ? attach(visible) : visible;
  }

  private Term attach(Term term) {
    Term.Column column = term instanceof Term.Deferred ? known.get(term) : null;
    if (column != null) {
      return column;
    }
    Term placed = Terms.map(term, this::attach);
    if (!(context.deferralOf(placed) instanceof BindContext.Subquery subquery)) {
      return placed;
    }
    if (subquery.exists()) {
      column = context.ids.named(term.toString(), Type.BOOL);
      relation =
          decorrelator(subquery, placed)
              .exists(JoinKind.MARK, relation, subquery.relation(), column);
    } else {
      column = subquery.relation().columns().getFirst().nullable();
      relation = decorrelator(subquery, placed).scalar(relation, subquery.relation());
    }
    known.put(term, column);
    return column;
  }

  private Decorrelator decorrelator(BindContext.Subquery subquery, Term call) {
    if (++subqueries > PlanDepth.MAX_JOINS) {
      throw PlanDepth.tooManyJoins(null);
    }
    return context.decorrelator(subquery.parameters(), Terms.operands(call));
  }

  /// A column for each term, beside those so far.
  List<Term.Column> columns(List<? extends Term> terms) {
    Map<Term, Definition> defined = new LinkedHashMap<>();
    List<Term.Column> columns = new ArrayList<>();
    for (Term term : terms) {
      columns.add(defined.computeIfAbsent(place(term), context::define).column());
    }
    relation =
        Relation.Project.extending(
            relation, defined.values().stream().filter(d -> !d.column().equals(d.term())).toList());
    return columns;
  }

  Term.Column column(Term term) {
    return columns(List.of(term)).getFirst();
  }

  /// The rows with a column for each term, and no other.
  Relation project(List<? extends Term> terms) {
    Relation before = relation;
    List<Term.Column> columns = columns(terms);
    return relation != before && relation instanceof Relation.Project last
        ? new Relation.Project(last.input(), last.definitions(), columns)
        : new Relation.Project(relation, List.of(), columns);
  }

  /// Keeps the rows that meet every conjunct. Those without a subquery run first.
  RowPlanner filter(List<Term> conjuncts) {
    List<Term> plain = new ArrayList<>();
    List<Term> later = new ArrayList<>();
    for (Term written : conjuncts) {
      Term conjunct = known.isEmpty() ? written : Terms.replace(written, known);
      if (!hasSubquery(conjunct)) {
        // One that can fail may count on a subquery to have dropped some rows.
        (!later.isEmpty() && Conjuncts.needsGuard(conjunct) ? later : plain).add(conjunct);
      } else {
        later.addAll(Logic.conjuncts(withoutUnknown(conjunct)));
      }
    }
    // Conditions on the outer row come last. A subquery that is joined to rows that depend on that
    // row would depend on it too, and be decorrelated anew for each query around it.
    boolean mayWait = !later.isEmpty() && conjuncts.stream().noneMatch(Conjuncts::needsGuard);
    Map<Boolean, List<Term>> waits =
        plain.stream().collect(Collectors.partitioningBy(term -> mayWait && readsOuterRow(term)));
    relation = Relation.Filter.of(relation, waits.getOrDefault(false, List.of()));
    later.forEach(this::filterBySubquery);
    relation = Relation.Filter.of(relation, waits.getOrDefault(true, List.of()));
    return this;
  }

  private boolean readsOuterRow(Term term) {
    return Terms.columns(term).stream().anyMatch(context::isOuter);
  }

  private static boolean hasSubquery(Term term) {
    return Terms.contains(term, Term.Deferred.class::isInstance);
  }

  /// To a filter, null is as good as false. That leaves most INs a single EXISTS.
  private static Term withoutUnknown(Term term) {
    if (!(term instanceof Term.And || term instanceof Term.Or)) {
      return term instanceof Term.Literal(Type _, LiteralValue value) && value == null
          ? Literals.of(false)
          : term;
    }
    List<Term> operands = Terms.operands(term).stream().map(RowPlanner::withoutUnknown).toList();
    if (term instanceof Term.Or) {
      return Logic.or(operands);
    }
    return operands.contains(Literals.of(false)) ? Literals.of(false) : Logic.and(operands);
  }

  private void filterBySubquery(Term conjunct) {
    Term tested = conjunct instanceof Term.Not not ? not.operand() : conjunct;
    if (context.deferralOf(tested) instanceof BindContext.Subquery subquery
        && subquery.exists()
        && !known.containsKey(tested)) {
      JoinKind kind = conjunct instanceof Term.Not ? JoinKind.ANTI : JoinKind.SEMI;
      Decorrelator join = decorrelator(subquery, Terms.map(tested, this::attach));
      relation = join.exists(kind, relation, subquery.relation(), null);
    } else {
      Term placed = attach(conjunct);
      relation = new Relation.Filter(relation, List.of(placed));
    }
  }
}
