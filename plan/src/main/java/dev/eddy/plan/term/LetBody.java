package dev.eddy.plan.term;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/// Rebuilds the body of a [Term.Let], which is a comparison of its subject, or an AND, an OR or a
/// CASE of such comparisons.
final class LetBody {
  private final Term subject;
  private final UnaryOperator<Term> others;
  private int uses;

  /// @param subject replaces each [Term.Subject]
  /// @param others replaces each value that is compared with it, and each result of a CASE
  LetBody(Term subject, UnaryOperator<Term> others) {
    this.subject = subject;
    this.others = others;
  }

  /// How many times the subject has been met.
  int uses() {
    return uses;
  }

  Term rebuild(Term part) {
    if (part instanceof Term.Case choice) {
      List<Term> operands = new ArrayList<>(choice.operands());
      for (int i = 0; i < operands.size(); i++) {
        boolean isCondition = i % 2 == 0 && i + 1 < operands.size();
        operands.set(i, isCondition ? rebuild(operands.get(i)) : others.apply(operands.get(i)));
      }
      return Terms.admitNulls(choice, new Term.Case(operands, choice.type()));
    }
    if (part instanceof Term.And and) {
      return new Term.And(map(and.operands(), this::rebuild));
    }
    if (part instanceof Term.Or or) {
      return new Term.Or(map(or.operands(), this::rebuild));
    }
    if (part instanceof Term.Coalesce guard) {
      return new Term.Coalesce(map(guard.operands(), this::rebuild), guard.type());
    }
    if (part instanceof Term.Compare compare) {
      return new Term.Compare(
          compare.comparison(), side(compare.left()), others.apply(compare.right()));
    }
    if (part instanceof Term.Check check) {
      return Term.Check.of(side(check.operand()), check.condition().map(others));
    }
    return part;
  }

  /// The subject is always on the left, perhaps under a cast.
  private Term side(Term term) {
    if (term instanceof Term.Cast cast) {
      return Terms.admitNulls(
          cast, new Term.Cast(side(cast.operand()), cast.type(), cast.lenient()));
    }
    uses++;
    return subject;
  }

  static List<Term> map(List<Term> terms, UnaryOperator<Term> function) {
    List<Term> mapped = new ArrayList<>(terms.size());
    for (Term term : terms) {
      mapped.add(function.apply(term));
    }
    return mapped;
  }
}
