package dev.eddy.plan.bind;

import dev.eddy.plan.logical.PlanText;
import dev.eddy.plan.logical.RowLimit;
import dev.eddy.plan.term.Term;
import dev.eddy.plan.term.Terms;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The clauses of a query with their names resolved. Every term reads the table's own columns.
///
/// @param grouping null unless the query has an aggregate, a GROUP BY or a HAVING
record BoundSelect(
    List<Term> outputs,
    List<Term> conjuncts,
    @Nullable Grouping grouping,
    List<Ordering> order,
    boolean reversed,
    RowLimit rows) {

  /// Neither the keys nor the aggregates have repeats.
  record Grouping(List<Term> keys, List<Term.Aggregate> aggregates, List<Term> having) {}

  record Ordering(Term term, boolean descending) {
    @Override
    public String toString() {
      return term + (descending ? " DESC" : "");
    }
  }

  /// The query as SQL, for people to read.
  String sql() {
    StringBuilder sql = new StringBuilder("SELECT ").append(PlanText.list(outputs));
    if (!conjuncts.isEmpty()) {
      sql.append(" WHERE ").append(Terms.conjunction(conjuncts));
    }
    if (grouping != null && !grouping.keys().isEmpty()) {
      sql.append(" GROUP BY ").append(PlanText.list(grouping.keys()));
    }
    if (grouping != null && !grouping.having().isEmpty()) {
      sql.append(" HAVING ").append(Terms.conjunction(grouping.having()));
    }
    if (reversed || !order.isEmpty()) {
      sql.append(" ORDER BY ").append(reversed ? "row_index() DESC" : PlanText.list(order));
    }
    sql.append(rows.limit() == null ? "" : " LIMIT " + rows.limit());
    return sql.append(rows.offset() == null ? "" : " OFFSET " + rows.offset()).toString();
  }
}
