package dev.eddy.plan.logical;

import dev.eddy.memory.type.Type;
import dev.eddy.plan.term.Term;
import dev.eddy.plan.term.Terms;
import dev.eddy.table.ColumnPath;

/// Makes the columns of one query, each with an id of its own. One thread at a time.
public final class ColumnIds {
  private int next;

  /// A column of a table.
  public Term.Column stored(ColumnPath path, Type type) {
    return named(path.toString(), type);
  }

  /// Gives a term a column, unless it is one already.
  public Relation.Definition define(Term term) {
    return term instanceof Term.Column column ? Relation.Definition.of(column) : copy(term);
  }

  /// A new column that messages call `sql`.
  public Term.Column named(String sql, Type type) {
    return new Term.Column(next++, type, sql, false);
  }

  /// Gives a term a new column, even if it is one.
  public Relation.Definition copy(Term term) {
    return new Relation.Definition(
        new Term.Column(next++, term.type(), term.toString(), Terms.isOperation(term)), term);
  }
}
