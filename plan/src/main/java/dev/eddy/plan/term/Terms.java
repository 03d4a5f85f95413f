package dev.eddy.plan.term;

import dev.eddy.memory.type.Type;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/// Facts about terms that planning needs.
public final class Terms {
  private Terms() {}

  /// The distinct columns that a term reads, in the order written.
  public static List<Term.Column> columns(Term term) {
    Set<Term.Column> columns = new LinkedHashSet<>();
    collectColumns(term, columns);
    return List.copyOf(columns);
  }

  private static void collectColumns(Term term, Set<Term.Column> columns) {
    if (term instanceof Term.Column column) {
      columns.add(column);
    }
    for (Term operand : operands(term)) {
      collectColumns(operand, columns);
    }
  }

  /// Whether a term reads no column, and so has one value for a whole execution.
  public static boolean isConstant(Term term) {
    return !contains(term, Terms::variesByRow);
  }

  /// Whether a term varies by row even if its operands do not.
  public static boolean variesByRow(Term term) {
    return term instanceof Term.Column
        || term instanceof Term.Aggregate
        || term instanceof Term.Window
        || term instanceof Term.Deferred
        || term instanceof Term.Subject;
  }

  public static boolean hasAggregate(Term term) {
    return contains(term, part -> part instanceof Term.Aggregate);
  }

  /// The number of parts in a term, itself included.
  public static int size(Term term) {
    int size = 1;
    for (Term operand : operands(term)) {
      size += size(operand);
    }
    return size;
  }

  /// Whether a term has at most this many parts. It looks at no more than that.
  public static boolean hasAtMost(Term term, int parts) {
    return partsLeft(term, parts) >= 0;
  }

  private static int partsLeft(Term term, int budget) {
    int left = budget - 1;
    List<Term> operands = operands(term);
    for (int i = 0; left >= 0 && i < operands.size(); i++) {
      left = partsLeft(operands.get(i), left);
    }
    return left;
  }

  /// The tests of single columns within a term.
  public static List<Term.Test> tests(Term term) {
    return term instanceof Term.Test test
        ? List.of(test)
        : operands(term).stream().flatMap(operand -> tests(operand).stream()).toList();
  }

  public static boolean hasParameters(Term term) {
    return contains(term, part -> part instanceof Term.Parameter);
  }

  /// Adds each largest part of a term that is wanted to `found`.
  public static void collect(Term term, Predicate<Term> wanted, Collection<Term> found) {
    if (wanted.test(term)) {
      found.add(term);
      return;
    }
    for (Term operand : operands(term)) {
      collect(operand, wanted, found);
    }
  }

  /// Whether a term or any part of it is wanted.
  public static boolean contains(Term term, Predicate<Term> wanted) {
    if (wanted.test(term)) {
      return true;
    }
    for (Term operand : operands(term)) {
      if (contains(operand, wanted)) {
        return true;
      }
    }
    return false;
  }

  /// Whether a term is sure to be null where all its columns are.
  public static boolean isNullStrict(Term term) {
    return isNullStrict(term, false);
  }

  /// @param subjectIsStrict the answer for a [Term.Subject]
  private static boolean isNullStrict(Term term, boolean subjectIsStrict) {
    if (term instanceof Term.Let let) {
      return isNullStrict(let.body(), isNullStrict(let.subject()));
    }
    if (term instanceof Term.Subject) {
      return subjectIsStrict;
    }
    if (term instanceof Term.Column || term instanceof Term.IsNull || term instanceof Term.Case) {
      return term instanceof Term.Column;
    }
    if (term instanceof Term.Call call && !call.function().isStrict()) {
      return false;
    }
    boolean needsAll =
        term instanceof Term.And || term instanceof Term.Or || term instanceof Term.Coalesce;
    for (Term operand : operands(term)) {
      if (isNullStrict(operand, subjectIsStrict) != needsAll) {
        return !needsAll;
      }
    }
    return needsAll;
  }

  /// Whether evaluating a term on some row could throw.
  public static boolean canFail(Term term) {
    if (term instanceof Term.Let let) {
      return canFail(let.subject()) || canFail(let.body());
    }
    boolean risky =
        switch (term) {
          case Term.Arithmetic arithmetic ->
              !arithmetic.type().isFloat() || arithmetic.operator() == Operator.QUOTIENT;
          case Term.Negate negate -> negate.type().isInteger();
          case Term.Cast cast ->
              !cast.lenient() && !TypeRules.alwaysConverts(cast.operand().type(), cast.type());
          case Term.Like like -> like.matching().escape() != Matching.NO_ESCAPE;
          case Term.Call call -> call.function().canFail(call.type());
          default -> false;
        };
    if (risky) {
      return true;
    }
    // A condition's constants are worked out once, whatever the rows hold.
    for (Term operand :
        term instanceof Term.Check check ? List.of(check.operand()) : operands(term)) {
      if (canFail(operand)) {
        return true;
      }
    }
    return false;
  }

  /// A term's direct parts, in the order written.
  public static List<Term> operands(Term term) {
    return switch (term) {
      case Term.Column _, Term.Literal _, Term.Parameter _, Term.Subject _ -> List.of();
      case Term.Let let -> let.operands();
      case Term.Check check -> {
        List<Term> operands = new ArrayList<>(List.of(check.operand()));
        operands.addAll(check.condition().operands());
        yield operands;
      }
      case Term.Compare compare -> List.of(compare.left(), compare.right());
      case Term.Like like -> List.of(like.text(), like.pattern());
      case Term.IsNull test -> List.of(test.operand());
      case Term.And and -> and.operands();
      case Term.Or or -> or.operands();
      case Term.Not not -> List.of(not.operand());
      case Term.Arithmetic arithmetic -> List.of(arithmetic.left(), arithmetic.right());
      case Term.Negate negate -> List.of(negate.operand());
      case Term.Cast cast -> List.of(cast.operand());
      case Term.Case branches -> branches.operands();
      case Term.Coalesce coalesce -> coalesce.operands();
      case Term.Call call -> call.operands();
      case Term.Aggregate aggregate -> {
        List<Term> operands = new ArrayList<>(aggregate.operands());
        aggregate.order().forEach(key -> operands.add(key.term()));
        yield operands;
      }
      case Term.Deferred deferred -> deferred.operands();
      case Term.Window window -> {
        List<Term> operands = new ArrayList<>(window.arguments());
        operands.addAll(window.partition());
        window.order().forEach(key -> operands.add(key.term()));
        yield operands;
      }
    };
  }

  /// Puts a column in the place of each largest part of a term that has one. Constants stay.
  public static Term replace(Term term, Map<Term, Term.Column> columns) {
    Term.Column column = columns.get(term);
    return column != null && !isConstant(term)
        ? column
        : map(term, operand -> replace(operand, columns));
  }

  /// Puts another term of its type in the place of each column.
  public static Term substitute(Term term, Function<Term.Column, Term> values) {
    return term instanceof Term.Column column
        ? values.apply(column)
        : map(term, operand -> substitute(operand, values));
  }

  /// The same term with each operand changed to another of its type, which may admit more nulls or
  /// fewer. A condition's constants stay.
  public static Term map(Term term, UnaryOperator<Term> change) {
    return admitNulls(term, rebuild(term, change));
  }

  /// Makes a rebuilt term nullable if an operand has become so.
  static Term admitNulls(Term old, Term rebuilt) {
    boolean hasOwnType =
        rebuilt instanceof Term.Arithmetic
            || rebuilt instanceof Term.Negate
            || rebuilt instanceof Term.Cast
            || rebuilt instanceof Term.Case
            || rebuilt instanceof Term.Coalesce
            || rebuilt instanceof Term.Call;
    if (!hasOwnType
        || old instanceof Term.Let
        || old.type().isNullable()
        || !gainsNulls(old, rebuilt)) {
      return rebuilt;
    }
    Type type = rebuilt.type().nullable();
    return switch (rebuilt) {
      case Term.Arithmetic math ->
          new Term.Arithmetic(math.operator(), math.left(), math.right(), type);
      case Term.Negate negate -> new Term.Negate(negate.operand(), type);
      case Term.Cast cast -> new Term.Cast(cast.operand(), type, cast.lenient());
      case Term.Case choice -> new Term.Case(choice.operands(), type);
      case Term.Call call -> new Term.Call(call.function(), call.operands(), type);
      default -> new Term.Coalesce(operands(rebuilt), type);
    };
  }

  private static boolean gainsNulls(Term old, Term rebuilt) {
    List<Term> before = operands(old);
    List<Term> after = operands(rebuilt);
    for (int i = 0; i < before.size(); i++) {
      // A test's type takes a walk to find, and is asked for only if the test has changed.
      if (before.get(i) != after.get(i)
          && after.get(i).type().isNullable()
          && !before.get(i).type().isNullable()) {
        return true;
      }
    }
    return false;
  }

  private static Term rebuild(Term term, UnaryOperator<Term> change) {
    return switch (term) {
      case Term.Window window ->
          new Term.Window(
              window.function(),
              map(window.arguments(), change),
              map(window.partition(), change),
              mapKeys(window.order(), change),
              window.type());
      case Term.Deferred(int number, String sql, List<Term> operands, Type type) ->
          new Term.Deferred(number, sql, map(operands, change), type);
      case Term.Column _, Term.Literal _, Term.Parameter _, Term.Subject _ -> term;
      case Term.Let let -> let.map(change);
      case Term.Check check -> Term.Check.of(change.apply(check.operand()), check.condition());
      case Term.Compare(Comparison comparison, Term left, Term right) ->
          new Term.Compare(comparison, change.apply(left), change.apply(right));
      case Term.Like(Term text, Term pattern, Matching matching, boolean negated) ->
          new Term.Like(change.apply(text), change.apply(pattern), matching, negated);
      case Term.IsNull test -> new Term.IsNull(change.apply(test.operand()), test.negated());
      case Term.And and -> new Term.And(map(and.operands(), change));
      case Term.Or or -> new Term.Or(map(or.operands(), change));
      case Term.Not not -> new Term.Not(change.apply(not.operand()));
      case Term.Arithmetic(Operator operator, Term left, Term right, Type type) ->
          new Term.Arithmetic(operator, change.apply(left), change.apply(right), type);
      case Term.Negate negate -> new Term.Negate(change.apply(negate.operand()), negate.type());
      case Term.Cast cast ->
          new Term.Cast(change.apply(cast.operand()), cast.type(), cast.lenient());
      case Term.Case choice -> new Term.Case(map(choice.operands(), change), choice.type());
      case Term.Coalesce first -> new Term.Coalesce(map(first.operands(), change), first.type());
      case Term.Call call ->
          new Term.Call(call.function(), map(call.operands(), change), call.type());
      case Term.Aggregate call ->
          new Term.Aggregate(
              call.function(),
              map(call.operands(), change),
              call.distinct(),
              mapKeys(call.order(), change),
              call.type());
    };
  }

  private static List<Ordering> mapKeys(List<Ordering> keys, UnaryOperator<Term> change) {
    return keys.stream().map(key -> key.on(change.apply(key.term()))).toList();
  }

  private static List<Term> map(List<Term> terms, UnaryOperator<Term> change) {
    List<Term> changed = new ArrayList<>(terms.size());
    for (Term term : terms) {
      changed.add(change.apply(term));
    }
    return changed;
  }

  /// The term that is true where all of some others are. There is at least one.
  public static Term conjunction(List<Term> conjuncts) {
    return conjuncts.size() == 1 ? conjuncts.getFirst() : new Term.And(conjuncts);
  }

  /// Whether the SQL of a term needs parentheses as an operand.
  public static boolean isOperation(Term term) {
    return TermText.isOperation(term);
  }

  /// The bool type, nullable if any operand of `term` is.
  static Type boolOver(Term term) {
    for (Term operand : operands(term)) {
      if (operand.type().isNullable()) {
        return Type.BOOL.nullable();
      }
    }
    return Type.BOOL;
  }
}
