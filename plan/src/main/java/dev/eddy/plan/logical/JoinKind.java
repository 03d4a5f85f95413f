package dev.eddy.plan.logical;

import dev.eddy.plan.term.Term;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Which rows a join gives. A right join is a left join with its sides swapped.
public enum JoinKind {
  /// Each pair that matches.
  INNER,
  /// Those, and each left row that has no match, padded with nulls.
  LEFT,
  /// Those, and each right row that has no match.
  FULL,
  /// As [#LEFT], but a second match is an error. It runs a scalar subquery.
  SINGLE,
  /// Each left row that has a match, once.
  SEMI,
  /// Each left row that has none.
  ANTI,
  /// Each left row, and whether it has a match.
  MARK,
  /// Each left row with its nearest match, if it has one.
  ASOF,
  /// Those, and each left row that has none.
  ASOF_LEFT;

  /// Whether its rows have the right side's columns too.
  public boolean givesPairs() {
    return this != SEMI && this != ANTI && this != MARK;
  }

  public boolean keepsUnmatchedLeft() {
    return this != INNER && this != SEMI && this != ASOF;
  }

  public boolean isAsOf() {
    return this == ASOF || this == ASOF_LEFT;
  }

  /// The columns of a join of this kind.
  public List<Term.Column> columns(
      List<Term.Column> left, List<Term.Column> right, Term.@Nullable Column mark) {
    List<Term.Column> columns = new ArrayList<>(left.size() + right.size());
    left.forEach(column -> columns.add(this == FULL ? column.nullable() : column));
    if (givesPairs()) {
      right.forEach(column -> columns.add(keepsUnmatchedLeft() ? column.nullable() : column));
    } else if (mark != null) {
      columns.add(mark);
    }
    return columns;
  }
}
