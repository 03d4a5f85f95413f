package dev.eddy.plan.logical;

import dev.eddy.plan.term.Term;
import dev.eddy.plan.term.Terms;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/// Sets of columns, by their ids.
public final class Columns {
  private Columns() {}

  public static BitSet ids(List<Term.Column> columns) {
    BitSet ids = new BitSet();
    columns.forEach(column -> ids.set(column.id()));
    return ids;
  }

  public static BitSet readBy(List<? extends Term> terms) {
    BitSet ids = new BitSet();
    terms.forEach(term -> collect(term, ids));
    return ids;
  }

  public static BitSet readBy(Term term) {
    return readBy(List.of(term));
  }

  private static void collect(Term term, BitSet ids) {
    if (term instanceof Term.Column column) {
      ids.set(column.id());
    }
    for (Term operand : Terms.operands(term)) {
      collect(operand, ids);
    }
  }

  /// Whether a term reads no column but these.
  public static boolean suffice(BitSet ids, Term term) {
    return !Terms.contains(term, part -> part instanceof Term.Column c && !ids.get(c.id()));
  }

  /// Where a column first comes among some, whatever nulls it admits there; or -1.
  public static int indexOf(List<Term.Column> columns, Term.Column wanted) {
    for (int i = 0; i < columns.size(); i++) {
      if (columns.get(i).id() == wanted.id()) {
        return i;
      }
    }
    return -1;
  }

  /// Those of `columns` that are in `ids`, each once.
  public static List<Term.Column> among(List<Term.Column> columns, BitSet ids) {
    BitSet left = (BitSet) ids.clone();
    List<Term.Column> kept = new ArrayList<>();
    for (Term.Column column : columns) {
      if (left.get(column.id())) {
        left.clear(column.id());
        kept.add(column);
      }
    }
    return kept;
  }

  /// Rewrites terms to read some other terms in the place of the columns with their ids.
  public static UnaryOperator<Term> replacing(List<Term.Column> columns, List<? extends Term> by) {
    Map<Integer, Term> values = new HashMap<>();
    for (int i = 0; i < columns.size(); i++) {
      values.putIfAbsent(columns.get(i).id(), by.get(i));
    }
    return term -> Terms.substitute(term, column -> values.getOrDefault(column.id(), column));
  }

  /// Rewrites terms to read these very columns, with the nulls that they admit.
  public static UnaryOperator<Term> exactly(List<Term.Column> columns) {
    return replacing(columns, columns);
  }
}
