package dev.eddy.plan.optimize;

import static java.util.Objects.requireNonNull;

import dev.eddy.plan.logical.Columns;
import dev.eddy.plan.logical.JoinKind;
import dev.eddy.plan.logical.Relation;
import dev.eddy.plan.term.Comparison;
import dev.eddy.plan.term.Term;
import dev.eddy.plan.term.Terms;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Arranges one group of inner joins. It puts each condition where its columns first meet, and
/// keeps joining the two parts that it expects to give the fewest rows. It is used once.
final class JoinOrder {
  /// What testing a pair of rows costs, beside making one.
  private static final double PAIR_COST = 0.1;

  /// Some of the tables, joined.
  private record Part(Relation relation, BitSet columns) {}

  private record Pair(int first, int second) {}

  private final FilterPushdown pushdown;
  private final Estimator estimator;
  private final List<Relation> tables = new ArrayList<>();
  private final List<Term> conditions = new ArrayList<>();

  /// Null once it has been joined into another.
  private final List<@Nullable Part> parts = new ArrayList<>();

  /// The part that each column is in, by its id.
  private final Map<Integer, Integer> owners = new HashMap<>();

  /// Sets of columns that must all be equal. Each has one column for each part that it touches.
  private final List<List<Term.Column>> equalSets = new ArrayList<>();

  /// The other conditions on several parts, with the columns that each reads.
  private final Map<Term, List<Term.Column>> pending = new LinkedHashMap<>();

  JoinOrder(FilterPushdown pushdown, Estimator estimator) {
    this.pushdown = pushdown;
    this.estimator = estimator;
  }

  Relation arrange(Relation.Join join, List<Term> filters) {
    collect(join, filters);
    conditions.addAll(filters);
    List<List<Term>> own = new ArrayList<>();
    for (Relation table : tables) {
      table.columns().forEach(column -> owners.put(column.id(), own.size()));
      own.add(new ArrayList<>());
    }
    List<Term> last = distribute(own);
    for (int i = 0; i < tables.size(); i++) {
      Relation table = pushdown.push(tables.get(i), own.get(i));
      parts.add(new Part(table, Columns.ids(table.columns())));
    }
    for (int left = parts.size(); left > 1; left--) {
      joinBestPair();
    }
    return Relation.Filter.of(part(0).relation, last);
  }

  private Part part(int number) {
    return requireNonNull(parts.get(number));
  }

  /// @param above the conditions that the rows of `relation` must go on to meet
  private void collect(Relation relation, List<Term> above) {
    if (relation instanceof Relation.Filter filter) {
      collect(filter.input(), FilterPushdown.concat(filter.conjuncts(), above));
      conditions.addAll(filter.conjuncts());
    } else if (relation instanceof Relation.Project project
        && project.definitions().isEmpty()
        && !(project.input() instanceof Relation.Scan)) {
      collect(project.input(), above);
    } else if (relation instanceof Relation.Join join
        && FilterPushdown.simplified(join, above).kind() == JoinKind.INNER) {
      List<Term> all = FilterPushdown.concat(join.conditions(), above);
      collect(join.left(), all);
      collect(join.right(), all);
      conditions.addAll(join.conditions());
    } else {
      tables.add(
          relation instanceof Relation.Join any ? FilterPushdown.simplified(any, above) : relation);
    }
  }

  /// Gives each table the conditions that it can test alone, and returns those that must wait until
  /// all the others have run.
  private List<Term> distribute(List<List<Term>> own) {
    List<Term> last = new ArrayList<>();
    Map<Integer, List<Term.Column>> setOf = new HashMap<>();
    for (Term condition : Conjuncts.factored(conditions)) {
      List<Term.Column> read = Terms.columns(condition);
      int[] touched = partsOf(read);
      boolean isKey = touched.length > 1 && Conjuncts.Equality.of(condition) != null;
      if (!isKey && Conjuncts.needsGuard(condition)) {
        last.add(condition);
      } else if (touched.length == 0) {
        own.forEach(filters -> filters.add(condition));
      } else if (touched.length == 1) {
        own.get(touched[0]).add(condition);
      } else if (!equate(condition, setOf)) {
        pending.put(condition, read);
        for (int i = 0; condition instanceof Term.Or or && i < touched.length; i++) {
          BitSet columns = Columns.ids(tables.get(touched[i]).columns());
          own.get(touched[i]).addAll(Conjuncts.implied(or, columns));
        }
      }
    }
    for (List<Term.Column> set : equalSets) {
      keepOneForEachPart(set, (part, equality) -> own.get(part).add(equality));
    }
    return last;
  }

  private int owner(Term.Column column) {
    return requireNonNull(owners.get(column.id()));
  }

  private int[] partsOf(List<Term.Column> columns) {
    BitSet touched = new BitSet();
    columns.forEach(column -> touched.set(owner(column)));
    return touched.stream().toArray();
  }

  /// Notes an equality of two columns, or returns false if `condition` is none.
  private boolean equate(Term condition, Map<Integer, List<Term.Column>> setOf) {
    if (!(condition instanceof Term.Compare(Comparison comparison, Term.Column a, Term.Column b))
        || comparison != Comparison.EQ) {
      return false;
    }
    List<Term.Column> kept = setOf.computeIfAbsent(a.id(), _ -> newSet(a));
    List<Term.Column> merged = setOf.computeIfAbsent(b.id(), _ -> newSet(b));
    if (!kept.equals(merged)) {
      merged.forEach(column -> setOf.put(column.id(), kept));
      kept.addAll(merged);
      merged.clear();
    }
    return true;
  }

  private List<Term.Column> newSet(Term.Column column) {
    equalSets.add(new ArrayList<>(List.of(column)));
    return equalSets.getLast();
  }

  /// Drops each column whose part has an earlier one, and reports the equality that stands for it.
  private void keepOneForEachPart(
      List<Term.Column> set, java.util.function.BiConsumer<Integer, Term> equalities) {
    Map<Integer, Term.Column> firsts = new LinkedHashMap<>();
    for (Term.Column column : set) {
      Term.Column first = firsts.putIfAbsent(owner(column), column);
      if (first != null) {
        equalities.accept(owner(column), new Term.Compare(Comparison.EQ, first, column));
      }
    }
    set.clear();
    set.addAll(firsts.values());
  }

  private void joinBestPair() {
    Pair best = null;
    double least = Double.POSITIVE_INFINITY;
    for (Map.Entry<Pair, List<Term>> link : links().entrySet()) {
      Part a = part(link.getKey().first);
      Part b = part(link.getKey().second);
      double cost = estimator.pairs(a.relation, b.relation, a.columns, link.getValue());
      if (link.getValue().stream().allMatch(t -> Conjuncts.Equality.across(t, a.columns) == null)) {
        cost += PAIR_COST * estimator.rows(a.relation) * estimator.rows(b.relation);
      }
      if (best == null || cost < least) {
        best = link.getKey();
        least = cost;
      }
    }
    join(best != null ? best : twoSmallest(IntStream.range(0, parts.size())));
  }

  /// The conditions that joining each pair of parts would settle. Of the pairs within a set of
  /// equal columns, only those with its smallest part are considered, so that there are few.
  private Map<Pair, List<Term>> links() {
    Map<Pair, List<Term>> links = new LinkedHashMap<>();
    for (List<Term.Column> set : equalSets) {
      Term.Column least =
          set.stream().min(Comparator.comparingDouble(c -> rowsOf(owner(c)))).orElse(null);
      for (Term.Column column : set) {
        if (least != null && owner(least) != owner(column)) {
          links
              .computeIfAbsent(pair(owner(least), owner(column)), _ -> new ArrayList<>())
              .add(new Term.Compare(Comparison.EQ, least, column));
        }
      }
    }
    pending.forEach((condition, read) -> {
      int[] touched = partsOf(read);
      if (touched.length == 2) {
        links.computeIfAbsent(pair(touched[0], touched[1]), _ -> new ArrayList<>()).add(condition);
      }
    });
    return links;
  }

  private static Pair pair(int a, int b) {
    return new Pair(Math.min(a, b), Math.max(a, b));
  }

  private double rowsOf(int part) {
    return estimator.rows(part(part).relation);
  }

  private Pair twoSmallest(IntStream numbers) {
    List<Integer> smallest =
        numbers
            .filter(number -> parts.get(number) != null)
            .boxed()
            .sorted(Comparator.comparingDouble(this::rowsOf))
            .toList();
    return pair(smallest.get(0), smallest.get(1));
  }

  private void join(Pair pair) {
    Part a = part(pair.first);
    Part b = part(pair.second);
    b.columns.stream().forEach(id -> owners.put(id, pair.first));
    List<Term> settled = new ArrayList<>();
    equalSets.forEach(set -> keepOneForEachPart(set, (_, equality) -> settled.add(equality)));
    equalSets.removeIf(set -> set.size() < 2);
    pending
        .entrySet()
        .removeIf(entry -> partsOf(entry.getValue()).length == 1 && settled.add(entry.getKey()));
    a.columns.or(b.columns);
    parts.set(
        pair.first,
        new Part(Relation.Join.of(JoinKind.INNER, a.relation, b.relation, settled), a.columns));
    parts.set(pair.second, null);
  }
}
