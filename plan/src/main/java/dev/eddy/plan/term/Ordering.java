package dev.eddy.plan.term;

import dev.eddy.memory.text.Sql;
import java.util.List;
import java.util.function.Function;

/// One key of an ORDER BY.
public record Ordering(Term term, boolean descending, boolean nullsFirst) {
  /// The same order of other values.
  public Ordering on(Term other) {
    return new Ordering(other, descending, nullsFirst);
  }

  /// Keys that give the same order and have their nulls last, which is all that a sort knows.
  public List<Ordering> withNullsLast() {
    Ordering values = new Ordering(term, descending, false);
    return nullsFirst && term.type().isNullable()
        ? List.of(new Ordering(new Term.IsNull(term, true), false, false), values)
        : List.of(values);
  }

  /// An ORDER BY clause, given a way to print its terms.
  static String sql(List<Ordering> keys, Function<Term, String> text) {
    return "ORDER BY " + Sql.<Ordering>join(keys, ", ", key -> text.apply(key.term) + key.suffix());
  }

  /// The SQL that follows the key.
  public String suffix() {
    return (descending ? " DESC" : "") + (nullsFirst ? " NULLS FIRST" : "");
  }

  @Override
  public String toString() {
    return term + suffix();
  }
}
