package dev.eddy.plan.bind;

import dev.eddy.memory.text.Sql;
import dev.eddy.memory.type.Type;
import dev.eddy.plan.logical.ColumnIds;
import dev.eddy.plan.logical.Relation;
import dev.eddy.plan.logical.SharedRelations;
import dev.eddy.plan.optimize.Decorrelator;
import dev.eddy.plan.term.Term;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// What all parts of one query share while it is bound. One thread at a time.
final class BindContext {
  /// What a [Term.Deferred] stands for.
  sealed interface Deferral {}

  /// @param exists whether its value is that `relation` has a row, and not its one column
  /// @param parameters what `relation` calls each of the term's operands
  record Subquery(boolean exists, Relation relation, List<Term.Column> parameters)
      implements Deferral {}

  enum Generated implements Deferral {
    /// Each element of the operand.
    ELEMENT,
    /// A bit for each operand, set if the row's grouping set lacks that key.
    GROUPING
  }

  final ColumnIds ids = new ColumnIds();
  final SharedRelations shared = new SharedRelations(ids);
  final Coercion coercion = new Coercion();
  final Operations operations = new Operations(coercion);

  private final List<Deferral> deferrals = new ArrayList<>();
  private final BitSet outerColumns = new BitSet();
  private int selectsWithNullKeys;

  /// Whether the query reads a live table.
  boolean lacksRowOrder;

  Term.Deferred defer(Deferral deferral, Object sql, List<Term> operands, Type type) {
    deferrals.add(deferral);
    return new Term.Deferred(deferrals.size() - 1, Sql.brief(sql), List.copyOf(operands), type);
  }

  /// Null unless `term` is deferred.
  @Nullable Deferral deferralOf(Term term) {
    return term instanceof Term.Deferred deferred ? deferrals.get(deferred.number()) : null;
  }

  /// A column by which a subquery knows a value of the row around it.
  Term.Column newOuterColumn(Term value) {
    Term.Column column = ids.copy(value).column();
    outerColumns.set(column.id());
    return mayBeNull(value) ? column.nullable() : column;
  }

  boolean isOuter(Term.Column column) {
    return outerColumns.get(column.id());
  }

  /// Gives a term a column, unless it is one that a relation has.
  Relation.Definition define(Term term) {
    return term instanceof Term.Column column && isOuter(column)
        ? ids.copy(term)
        : ids.define(term);
  }

  Decorrelator decorrelator(List<Term.Column> parameters, List<Term> arguments) {
    return new Decorrelator(ids, shared, parameters, arguments);
  }

  /// Binds a SELECT with several grouping sets. Those make keys null whatever their types say, and
  /// the keys are not known until its columns have been bound.
  <T> T withNullKeys(Supplier<T> binding) {
    selectsWithNullKeys++;
    try {
      return binding.get();
    } finally {
      selectsWithNullKeys--;
    }
  }

  /// Whether a term that is being bound could be null.
  boolean mayBeNull(Term term) {
    return term.type().isNullable() || selectsWithNullKeys > 0;
  }
}
