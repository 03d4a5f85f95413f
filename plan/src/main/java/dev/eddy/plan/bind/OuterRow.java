package dev.eddy.plan.bind;

import java.util.function.Function;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import dev.eddy.plan.syntax.Syntax;
import dev.eddy.plan.term.Term;
import dev.eddy.plan.term.Terms;

/// The row around a subquery, as the subquery's names see it. It notes the values that they read,
/// and gives each a parameter column. One thread at a time.
final class OuterRow {
  private final BindContext context;
  private final Function<Syntax.Name, Binder.@Nullable Output> names;
  private final @Nullable OuterRow beyond;
  private final Map<Term, Term.Column> captured = new LinkedHashMap<>();

  /// @param beyond is asked for what `names` lacks, and gives its own columns for that
  OuterRow(
      BindContext context,
      Function<Syntax.Name, Binder.@Nullable Output> names,
      @Nullable OuterRow beyond) {
    this.context = context;
    this.names = names;
    this.beyond = beyond;
  }

  /// See [Scope#find].
  Binder.@Nullable Output find(Syntax.Name name) {
    Binder.Output found = names.apply(name);
    if (found == null) {
      return beyond == null ? null : beyond.find(name);
    }
    return Terms.isConstant(found.term()) ? found : new Binder.Output(found.name(), capture(found.term()));
  }

  Term.Column capture(Term value) {
    return captured.computeIfAbsent(value, context::newOuterColumn);
  }

  List<Term> arguments() {
    return List.copyOf(captured.keySet());
  }

  /// One for each of the [#arguments].
  List<Term.Column> parameters() {
    return List.copyOf(captured.values());
  }
}
