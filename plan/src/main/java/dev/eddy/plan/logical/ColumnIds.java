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
    return new Term.Column(next++, type, path.toString(), false);
  }

  /// Gives a term a column, unless it is one already.
  public Relation.Definition define(Term term) {
    return new Relation.Definition(
        term instanceof Term.Column column
            ? column
            : new Term.Column(next++, term.type(), term.toString(), Terms.isOperation(term)),
        term);
  }
}
