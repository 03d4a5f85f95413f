package dev.eddy.plan.optimize;

import dev.eddy.plan.logical.Columns;
import dev.eddy.plan.term.Comparison;
import dev.eddy.plan.term.Family;
import dev.eddy.plan.term.Literals;
import dev.eddy.plan.term.Logic;
import dev.eddy.plan.term.Operator;
import dev.eddy.plan.term.ScalarFunction;
import dev.eddy.plan.term.Term;
import dev.eddy.plan.term.Terms;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Facts about conditions that decide where they may run.
public final class Conjuncts {
  private Conjuncts() {}

  /// Two terms that must be equal.
  record Equality(Term left, Term right, boolean nullsMatch) {
    /// Null unless `term` is one.
    static @Nullable Equality of(Term term) {
      if (term instanceof Term.Compare compare && compare.comparison() == Comparison.EQ) {
        return new Equality(compare.left(), compare.right(), false);
      }
      return term instanceof Term.Call call && call.function() instanceof ScalarFunction.NotDistinct
          ? new Equality(call.operands().get(0), call.operands().get(1), true)
          : null;
    }

    /// As [#of], with a left term that reads only `left`, and a right one that reads none of those.
    static @Nullable Equality across(Term term, BitSet left) {
      Equality found = of(term);
      if (found == null) {
        return null;
      }
      if (areApart(found.left, found.right, left)) {
        return found;
      }
      return areApart(found.right, found.left, left)
          ? new Equality(/* left= */ found.right, /* right= */ found.left, found.nullsMatch)
          : null;
    }
  }

  /// Whether both terms read some column: the first only those of `side`, and the second none.
  static boolean areApart(Term first, Term second, BitSet side) {
    BitSet others = Columns.readBy(second);
    return !others.isEmpty()
        && !others.intersects(side)
        && !Terms.isConstant(first)
        && Columns.suffice(side, first);
  }

  /// Whether a term fails on values that tables commonly hold, so that a user may well rely on
  /// another condition to keep those from it. Overflow is not counted.
  public static boolean needsGuard(Term term) {
    return Terms.contains(
        term,
        part ->
            (part instanceof Term.Cast cast
                    && !cast.lenient()
                    && Family.of(cast.operand().type()) == Family.TEXT
                    && Terms.canFail(cast)
                    && !Terms.isConstant(cast))
                || (part instanceof Term.Arithmetic math
                    && (math.operator() == Operator.QUOTIENT
                        || math.operator() == Operator.REMAINDER)
                    && !Terms.isConstant(math.right())));
  }

  /// Whether no conjunct lets a row pass whose columns in `padded` are all null.
  static boolean rejectNulls(List<Term> conjuncts, BitSet padded) {
    return conjuncts.stream().anyMatch(conjunct -> isNeverTrue(conjunct, padded));
  }

  private static boolean isNeverTrue(Term term, BitSet padded) {
    if (term instanceof Term.And and) {
      return rejectNulls(and.operands(), padded);
    }
    if (term instanceof Term.Or or) {
      return or.operands().stream().allMatch(operand -> isNeverTrue(operand, padded));
    }
    return isNull(
        term instanceof Term.IsNull test && test.negated() ? test.operand() : term, padded);
  }

  private static boolean isNull(Term term, BitSet padded) {
    return switch (term) {
      case Term.Column column -> padded.get(column.id());
      case Term.Check check -> isNull(check.operand(), padded);
      case Term.Compare _, Term.Like _, Term.Not _, Term.Arithmetic _, Term.Negate _, Term.Cast _ ->
          anyIsNull(term, padded);
      case Term.Call call -> call.function().isStrict() && anyIsNull(term, padded);
      default -> false;
    };
  }

  private static boolean anyIsNull(Term term, BitSet padded) {
    return Terms.operands(term).stream().anyMatch(operand -> isNull(operand, padded));
  }

  /// The same conditions, where what every branch of an OR has is a conjunct of its own.
  static List<Term> factored(List<Term> conjuncts) {
    List<Term> result = new ArrayList<>();
    for (Term conjunct : conjuncts) {
      if (!(conjunct instanceof Term.Or or)) {
        result.add(conjunct);
        continue;
      }
      Set<Term> common = new LinkedHashSet<>(partsOf(or.operands().getFirst()));
      common.removeIf(Conjuncts::needsGuard);
      or.operands().forEach(branch -> common.retainAll(new HashSet<>(partsOf(branch))));
      result.addAll(common);
      result.addAll(Logic.conjuncts(keeping(or, part -> !common.contains(part))));
    }
    return result;
  }

  /// What an OR implies about some columns alone.
  static List<Term> implied(Term.Or or, BitSet columns) {
    return Logic.conjuncts(
        keeping(or, part -> Columns.suffice(columns, part) && !Terms.canFail(part)));
  }

  private static Term keeping(Term.Or or, java.util.function.Predicate<Term> wanted) {
    List<Term> branches = new ArrayList<>();
    for (Term branch : or.operands()) {
      List<Term> parts = partsOf(branch).stream().filter(wanted).toList();
      if (parts.isEmpty()) {
        return Literals.of(true);
      }
      branches.add(Logic.and(parts));
    }
    return Logic.or(branches);
  }

  private static List<Term> partsOf(Term branch) {
    return branch instanceof Term.And and ? and.operands() : List.of(branch);
  }
}
