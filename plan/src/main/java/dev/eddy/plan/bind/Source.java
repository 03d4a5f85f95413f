package dev.eddy.plan.bind;

import dev.eddy.memory.type.Fields;
import dev.eddy.plan.syntax.Syntax;
import dev.eddy.plan.term.Term;
import dev.eddy.plan.term.Terms;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// One table, subquery or list of a FROM clause, as names see it. One thread at a time.
abstract class Source {
  /// Null if it has none.
  final @Nullable String name;

  final Fields columns;

  /// Whether an outer join that has been bound may give nulls in place of its rows.
  boolean padded;

  Source(@Nullable String name, Fields columns) {
    this.name = name;
    this.columns = columns;
  }

  /// A column, or a field within it.
  ///
  /// @param fields their exact names
  abstract Term read(int column, List<String> fields, Syntax at);

  final Term value(int column, List<String> fields, Syntax at) {
    Term value = read(column, fields, at);
    return padded ? Terms.substitute(value, Term.Column::nullable) : value;
  }

  /// The columns of a relation that has been planned.
  static Source of(@Nullable String name, List<String> names, List<Term.Column> given) {
    return new Source(name, new Fields(names, given.stream().map(Term::type).toList())) {
      @Override
      Term read(int column, List<String> fields, Syntax at) {
        Term value = given.get(column);
        for (String field : fields) {
          value = Names.field(value, field, at);
        }
        return value;
      }
    };
  }
}
