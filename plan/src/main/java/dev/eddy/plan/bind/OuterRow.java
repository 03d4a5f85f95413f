package dev.eddy.plan.bind;

import dev.eddy.plan.logical.Columns;
import dev.eddy.plan.syntax.Syntax;
import dev.eddy.plan.term.Term;
import dev.eddy.plan.term.Terms;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// The row around a subquery, as the subquery's names see it. It notes the values that they read,
/// and gives each a parameter column. One thread at a time.
final class OuterRow {
  private final BindContext context;
  private final Function<Syntax.Name, Binder.@Nullable Output> names;
  private final @Nullable OuterRow beyond;
  private final boolean isLateral;
  private final Map<Term, Term.Column> captured = new LinkedHashMap<>();

  private OuterRow(
      BindContext context,
      Function<Syntax.Name, Binder.@Nullable Output> names,
      @Nullable OuterRow beyond,
      boolean isLateral) {
    this.context = context;
    this.names = names;
    this.beyond = beyond;
    this.isLateral = isLateral;
  }

  /// For a subquery within an expression.
  static OuterRow around(
      BindContext context, Function<Syntax.Name, Binder.@Nullable Output> names) {
    return new OuterRow(context, names, null, false);
  }

  /// For the right side of a join.
  ///
  /// @param beyond is asked for what `left` lacks, and gives its own columns for that
  static OuterRow lateral(BindContext context, Scope left, @Nullable OuterRow beyond) {
    return new OuterRow(context, left::find, beyond, true);
  }

  /// See [Scope#find].
  Binder.@Nullable Output find(Syntax.Name name) {
    Binder.Output found = names.apply(name);
    if (found == null) {
      return beyond == null ? null : beyond.find(name);
    }
    return Terms.isConstant(found.term())
        ? found
        : new Binder.Output(found.name(), capture(found.term()));
  }

  Term.Column capture(Term value) {
    return captured.computeIfAbsent(value, context::newOuterColumn);
  }

  /// Hands an aggregate of its parameters to the query around the subquery, and forgets the values
  /// that only the aggregate read.
  ///
  /// @param earlier how many parameters there were before the aggregate was bound
  Term.Column captureAggregate(Term aggregate, int earlier, Syntax at) {
    Term theirs = Columns.replacing(parameters(), arguments()).apply(aggregate);
    if (isLateral || Terms.columns(theirs).stream().allMatch(context::isOuter)) {
      throw at.error(
          "Eddy does not support an aggregate of an outer query's columns here."
              + " Select it in that query, and use its alias");
    }
    if (Terms.operands(theirs).stream().anyMatch(Terms::hasAggregate)) {
      throw at.error("an aggregate cannot hold another");
    }
    arguments().stream().skip(earlier).forEach(captured::remove);
    return capture(theirs);
  }

  List<Term> arguments() {
    return List.copyOf(captured.keySet());
  }

  /// One for each of the [#arguments].
  List<Term.Column> parameters() {
    return List.copyOf(captured.values());
  }
}
