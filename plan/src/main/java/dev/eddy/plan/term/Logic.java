package dev.eddy.plan.term;

import dev.eddy.memory.type.Type;
import dev.eddy.plan.term.Condition.Bound;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Builds AND, OR and NOT in normal form: negations at the leaves, chains flat, and tests of one
/// value merged. Every rewrite holds in three-valued logic.
public final class Logic {
  private Logic() {}

  public static Term not(Term term) {
    return switch (term) {
      case Term.And and -> or(negateEach(and.operands()));
      case Term.Or or -> and(negateEach(or.operands()));
      case Term.Not not -> not.operand();
      case Term.Let let when !(let.body() instanceof Term.Case) ->
          Term.Let.of(let.subject(), not(let.body()));
      case Term.Check check -> Term.Check.of(check.operand(), check.condition().negate());
      case Term.Compare compare ->
          new Term.Compare(compare.comparison().negated(), compare.left(), compare.right());
      case Term.Like like ->
          new Term.Like(like.text(), like.pattern(), like.matching(), !like.negated());
      case Term.IsNull test -> new Term.IsNull(test.operand(), !test.negated());
      case Term.Literal literal ->
          literal.value() instanceof LiteralValue.Bool value
              ? Literals.of(value == LiteralValue.Bool.FALSE)
              : literal;
      default -> new Term.Not(term);
    };
  }

  private static List<Term> negateEach(List<Term> terms) {
    List<Term> negated = new ArrayList<>(terms.size());
    for (Term term : terms) {
      negated.add(not(term));
    }
    return negated;
  }

  public static Term and(List<Term> operands) {
    return chain(operands, true);
  }

  public static Term or(List<Term> operands) {
    return chain(operands, false);
  }

  /// The conjuncts of a filter, in which a bool column alone is a test like any other.
  public static List<Term> conjuncts(Term filter) {
    Term tests = withTests(filter);
    return tests instanceof Term.And and
        ? and.operands()
        : tests.equals(Literals.of(true)) ? List.of() : List.of(tests);
  }

  private static Term withTests(Term term) {
    if (term instanceof Term.And || term instanceof Term.Or) {
      List<Term> operands = new ArrayList<>();
      for (Term operand : Terms.operands(term)) {
        operands.add(withTests(operand));
      }
      return chain(operands, term instanceof Term.And);
    }
    if (term instanceof Term.Let(Term subject, Term.And and) && Terms.canFail(and)) {
      // A filter drops a row at its first unknown conjunct, so later ones must not fail on it.
      List<Term> guarded = new ArrayList<>();
      for (Term operand : and.operands()) {
        guarded.add(new Term.Coalesce(List.of(operand, Literals.of(false)), Type.BOOL));
      }
      return new Term.Let(subject, new Term.And(guarded));
    }
    Term value = term instanceof Term.Not not ? not.operand() : term;
    return value instanceof Term.Column column
        ? new Term.Test(column, Condition.Interval.of(Comparison.EQ, Literals.of(value == term)))
        : term;
  }

  private static Term chain(List<Term> operands, boolean and) {
    Term neutral = Literals.of(and);
    Chain chain = new Chain(and);
    for (Term operand : operands) {
      if (and ? operand instanceof Term.And : operand instanceof Term.Or) {
        Terms.operands(operand).forEach(chain::add);
      } else if (!neutral.equals(operand)) {
        chain.add(operand);
      }
    }
    List<Term> merged = chain.finish();
    if (merged.size() <= 1) {
      return merged.isEmpty() ? neutral : merged.getFirst();
    }
    return and ? new Term.And(merged) : new Term.Or(merged);
  }

  /// Tests of one value that become one test, in the place of the first.
  private record Group(int position, Term value, boolean isSet, List<Bound> bounds) {}

  /// Merges bounds under AND into an interval, and equalities under OR into a set. Under OR, `<>`
  /// tests are left alone; under AND they merge into a negated set.
  private static final class Chain {
    private final boolean and;
    private final List<Term> operands = new ArrayList<>();
    private final List<Group> groups = new ArrayList<>();
    // Computed values are matched by identity, since hashing one would walk all of it each time.
    private final Map<Term, Term> columns = new HashMap<>();
    private final IdentityHashMap<Term, Group> intervals = new IdentityHashMap<>();
    private final IdentityHashMap<Term, Group> sets = new IdentityHashMap<>();

    Chain(boolean and) {
      this.and = and;
    }

    void add(Term term) {
      if (!(term instanceof Term.Check check)) {
        operands.add(term);
        return;
      }
      Condition condition = check.condition();
      boolean isInterval = and && !condition.negated() && condition instanceof Condition.Interval;
      List<Bound> bounds =
          isInterval
              ? ((Condition.Interval) condition).bounds()
              : condition.negated() == and ? equalities(condition) : null;
      if (bounds == null) {
        operands.add(term);
        return;
      }
      Term value =
          check instanceof Term.Test
              ? columns.computeIfAbsent(check.operand(), same -> same)
              : check.operand();
      IdentityHashMap<Term, Group> known = isInterval ? intervals : sets;
      Group group = known.get(value);
      if (group == null) {
        group = new Group(operands.size(), value, !isInterval, new ArrayList<>());
        known.put(value, group);
        groups.add(group);
        operands.add(term);
      }
      group.bounds().addAll(bounds);
    }

    private static @Nullable List<Bound> equalities(Condition condition) {
      return switch (condition) {
        case Condition.Members members ->
            members.operands().stream().map(value -> new Bound(Comparison.EQ, value)).toList();
        case Condition.Interval(List<Bound> bounds, boolean _) ->
            bounds.size() == 1 && bounds.getFirst().comparison() == Comparison.EQ ? bounds : null;
        case Condition.Pattern _ -> null;
      };
    }

    List<Term> finish() {
      for (Group group : groups) {
        if (group.bounds().size() > 1) {
          Condition interval = new Condition.Interval(group.bounds(), false);
          Condition merged =
              group.isSet() ? new Condition.Members(interval.operands(), and) : interval;
          operands.set(group.position(), Term.Check.of(group.value(), merged));
        }
      }
      return operands;
    }
  }
}
