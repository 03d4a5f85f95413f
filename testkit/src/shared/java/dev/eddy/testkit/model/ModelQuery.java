package dev.eddy.testkit.model;

import dev.eddy.Cursor;
import dev.eddy.Query;
import dev.eddy.Select;
import dev.eddy.Table;
import dev.eddy.memory.type.Type;
import dev.eddy.testkit.arrays.Values;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// A random query on a [Model], and the plain evaluator that answers it a row at a time.
public final class ModelQuery {
  private record SortKey(Term term, boolean descending) {}

  private final Subject subject;
  private final int rowCount;
  private final List<Term> outputs = new ArrayList<>();
  private final List<Aggregate> aggregates = new ArrayList<>();
  private final List<Term> filters = new ArrayList<>();

  /// Aggregates that are not selected, which `having` and `order` may use.
  private final List<Aggregate> hidden = new ArrayList<>();

  /// If the query aggregates, these terms take a position in `groupValues` in place of a row.
  private final List<Term> having = new ArrayList<>();

  private final List<SortKey> order = new ArrayList<>();

  /// The keys, aggregates and hidden aggregates of each group of the whole table, from which
  /// conditions draw their constants. While an answer is worked out, they are of its groups.
  private List<List<Object>> groupValues;

  /// Each is null if the query has no such clause.
  private final Term limit;

  private final Term offset;

  private final boolean reversed;
  private final boolean lookup;

  /// Hides each filter within an expression, so that none reaches zones or encoded bytes.
  private final boolean opaque;

  ModelQuery(Subject subject, Random random, int depth) {
    this.subject = subject;
    rowCount = subject.rowCount;
    RandomTerms terms = new RandomTerms(random, subject.columns, rowCount);
    opaque = random.nextInt(12) == 0;
    limit = random.nextInt(4) > 0 ? null : count(List.of(0, 1, 1, 3, 20, 70), random);
    offset =
        random.nextInt(limit == null ? 16 : 2) > 0
            ? null
            : count(List.of(0, 1, 1, 2, 9, 65), random);
    for (int left = Values.pick(List.of(0, 1, 1, 1, 1, 1, 1, 1, 1, 2, 2, 2, 3), random);
        left > 0;
        left--) {
      filters.add(telling(() -> terms.condition(random.nextInt(depth + 1)), random));
    }
    int shape = random.nextInt(12);
    reversed = shape == 4 || shape == 5;
    lookup = subject.key != null && (shape == 6 || (shape < 4 && random.nextInt(4) == 0));
    if (shape < 2) {
      addGroups(random, terms, depth);
    } else {
      for (int left = random.nextInt(1, 3); left > 0; left--) {
        outputs.add(random.nextInt(3) > 0 ? terms.column() : terms.value(depth));
      }
      for (int left = shape < 4 ? random.nextInt(1, 3) : 0; left > 0; left--) {
        order.add(new SortKey(terms.value(depth / 2), random.nextBoolean()));
      }
    }
  }

  /// A literal, or a parameter that now and then is null or the largest long.
  private static Term count(List<Integer> choices, Random random) {
    if (random.nextBoolean()) {
      BigDecimal rows = BigDecimal.valueOf(Values.pick(choices, random));
      return Term.of(rows.toString(), Type.I64, _ -> rows);
    }
    Supplier<Object> source =
        () ->
            switch (random.nextInt(12)) {
              case 0 -> null;
              case 1 -> BigDecimal.valueOf(Long.MAX_VALUE);
              default -> BigDecimal.valueOf(Values.pick(choices, random));
            };
    return new Parameter(Type.I64, source).term();
  }

  private static long valueOf(Term count, long otherwise) {
    return count != null && count.at(0) instanceof BigDecimal rows
        ? rows.longValueExact()
        : otherwise;
  }

  /// Prefers a condition that tells some rows from others.
  private Term telling(Supplier<Term> conditions, Random random) {
    Term condition = conditions.get();
    for (int tries = 0; tries < 3 && rowCount > 0; tries++) {
      long kept = random.ints(24, 0, rowCount).filter(condition::holds).count();
      if (kept > 0 && kept < 24) {
        break;
      }
      condition = conditions.get();
    }
    return condition;
  }

  /// The outputs of a query that aggregates are its group keys.
  private void addGroups(Random random, RandomTerms terms, int depth) {
    for (int left = random.nextInt(-1, 3); left > 0; left--) {
      Term key = terms.value(depth / 2);
      if (key.parameters().isEmpty()) {
        outputs.add(key);
      }
    }
    boolean plain = depth == 0 || random.nextBoolean();
    for (int left = random.nextInt(1, 4); left > 0; left--) {
      aggregates.add(Aggregate.random(random, terms, plain));
    }
    boolean filtersGroups = random.nextInt(3) == 0;
    if (filtersGroups && random.nextBoolean()) {
      hidden.add(Aggregate.random(random, terms, plain));
    }
    List<Term> ofGroups = termsOfGroups(random);
    for (int left = outputs.isEmpty() ? 0 : random.nextInt(-1, 3); left > 0; left--) {
      order.add(new SortKey(Values.pick(ofGroups, random), random.nextBoolean()));
    }
    if (filtersGroups) {
      // The whole table's groups supply the constants, so that conditions tell groups apart.
      findGroups(IntStream.range(0, rowCount).filter(this::passes).boxed().toList());
      RandomTerms tests =
          new RandomTerms(random, ofGroups, new Constants(random, groupValues.size()));
      for (int left = random.nextInt(1, 3); left > 0; left--) {
        Term test = tests.condition(0);
        having.add(random.nextInt(3) == 0 ? test.or(tests.condition(0)) : test);
      }
    }
  }

  /// Each key and aggregate, written out or by its alias.
  private List<Term> termsOfGroups(Random random) {
    List<Term> ofGroups = new ArrayList<>();
    for (Term term :
        Stream.concat(selected().stream(), hidden.stream().map(Aggregate::call)).toList()) {
      int position = ofGroups.size();
      IntFunction<Object> value = group -> groupValues.get(group).get(position);
      ofGroups.add(
          position < selected().size() && random.nextBoolean()
              ? Term.of("out" + position, term.type(), value)
              : new Term(term.sql(), term.type(), value, term.parameters()));
    }
    return ofGroups;
  }

  private List<Term> selected() {
    return Stream.concat(outputs.stream(), aggregates.stream().map(Aggregate::call)).toList();
  }

  private List<String> conditions() {
    return filters.stream()
        .map(filter -> opaque ? "CASE WHEN " + filter.sql() + " THEN true END" : filter.sql())
        .toList();
  }

  private String[] groupKeys() {
    return aggregates.isEmpty() ? new String[0] : sql(outputs);
  }

  private String[] sortKeys() {
    return order.stream()
        .map(key -> key.term().sql() + (key.descending() ? " DESC" : ""))
        .toArray(String[]::new);
  }

  private static String[] sql(List<Term> terms) {
    return terms.stream().map(Term::sql).toArray(String[]::new);
  }

  public Query prepare(Table table) {
    return prepare((lookup ? table.index(Model.KEY) : table)::select);
  }

  /// The table must have its index already.
  public Query prepare(Function<String[], Select> table) {
    String[] columns = sql(selected());
    Arrays.setAll(columns, i -> columns[i] + " AS out" + i);
    Select select = table.apply(columns);
    for (String condition : conditions()) {
      select = select.where(condition);
    }
    select = reversed ? select.reverse() : lookup ? select.lookup(Model.KEY) : select;
    for (Term condition : having) {
      select = select.having(condition.sql());
    }
    if (limit != null) {
      select = limit.parameters().isEmpty() ? select.limit(valueOf(limit, 0)) : select.limit("?");
    }
    if (offset != null) {
      select =
          offset.parameters().isEmpty() ? select.offset(valueOf(offset, 0)) : select.offset("?");
    }
    return select.groupBy(groupKeys()).orderBy(sortKeys()).prepare();
  }

  /// In the order in which their parameters are numbered. Group keys have none.
  private Stream<Term> terms() {
    return Stream.of(
            selected(),
            filters,
            having,
            order.stream().map(SortKey::term).toList(),
            Arrays.asList(limit, offset))
        .flatMap(List::stream)
        .filter(Objects::nonNull);
  }

  private List<Parameter> parameters() {
    return terms().flatMap(term -> term.parameters().stream()).toList();
  }

  public int rowCount() {
    return rowCount;
  }

  public boolean uses(String column) {
    return terms().anyMatch(term -> term.sql().contains('"' + column + '"'));
  }

  public boolean hasParameters() {
    return !parameters().isEmpty();
  }

  /// Gives the parameters new values, here and in `cursor`. Some keep their old ones.
  public void rebind(Cursor cursor, Random random) {
    List<Parameter> parameters = parameters();
    List<Parameter> changed = parameters.stream().filter(_ -> random.nextInt(4) > 0).toList();
    changed.forEach(Parameter::redraw);
    for (int i = 0; i < parameters.size(); i++) {
      if (changed.contains(parameters.get(i))) {
        parameters.get(i).bind(cursor, i);
      }
    }
  }

  public Cursor bind(Cursor cursor) {
    List<Parameter> parameters = parameters();
    for (int i = 0; i < parameters.size(); i++) {
      parameters.get(i).bind(cursor, i);
    }
    return cursor;
  }

  /// Whether it can run on a range of rows.
  public boolean scans() {
    return !lookup;
  }

  /// Whether it can collect the numbers of its rows in a bitmap.
  public boolean collects() {
    return !lookup && !aggregatesOrSorts();
  }

  private boolean aggregatesOrSorts() {
    return !aggregates.isEmpty() || !order.isEmpty();
  }

  /// Names the ways in which an execution combines clauses, for a campaign to count.
  public List<String> features(Request request) {
    List<String> features = new ArrayList<>();
    if (!having.isEmpty()) {
      features.add("having");
    }
    if (limit != null && !limit.parameters().isEmpty()) {
      features.add("limit as a parameter");
    }
    if (offset != null) {
      features.add(offset.parameters().isEmpty() ? "offset" : "offset as a parameter");
    }
    if (aggregatesOrSorts() && !(request.access() instanceof Request.Range)) {
      features.add(
          (aggregates.isEmpty() ? "sorted " : "aggregated ") + (lookup ? "lookup" : "take"));
    }
    return features;
  }

  /// One to three rows, or null if it cannot take rows.
  public Request fewRows(Random random) {
    List<Integer> rows = random.ints(random.nextInt(1, 4), 0, rowCount).boxed().toList();
    return collects() && !reversed ? new Request(new Request.Take(rows), null) : null;
  }

  public Request request(Random random) {
    int count = random.nextInt(random.nextBoolean() ? 9 : 90);
    Request.Access access;
    if (lookup) {
      Constants constants = new Constants(random, rowCount);
      access =
          new Request.Lookup(
              subject.key.type(),
              Stream.generate(() -> constants.key(subject.key)).limit(count).toList());
    } else if (!reversed && rowCount > 0 && random.nextInt(5) == 0) {
      access = new Request.Take(random.ints(count, 0, rowCount).boxed().toList());
    } else {
      access = Request.Range.random(random, rowCount);
    }
    return new Request(access, random.nextInt(6) == 0 ? RowBitmap.random(random, rowCount) : null);
  }

  /// @param selective whether the filter keeps some of the rows asked for, but not all
  public record Answer(List<Row> rows, boolean selective) {}

  public Answer answer(Request request) {
    return answer(request, subject.deleted);
  }

  public Answer answer(Request request, BitSet deleted) {
    List<Integer> asked =
        switch (request.access()) {
          case Request.Range(long begin, long end) ->
              IntStream.range((int) begin, (int) Math.min(end, rowCount)).boxed().toList();
          case Request.Take take -> take.rows();
          case Request.Lookup keys -> keys.keys().stream().map(subject::rowOf).toList();
        };
    List<Integer> seen =
        asked.stream().filter(row -> row >= 0 && request.sees(row) && !deleted.get(row)).toList();
    List<Integer> kept = seen.stream().filter(this::passes).toList();
    Stream<Row> rows;
    if (!(request.access() instanceof Request.Range) && !aggregatesOrSorts()) {
      rows =
          asked.stream()
              .map(row -> kept.contains(row) ? project(row) : Row.missing(outputs.size()));
    } else if (aggregates.isEmpty()) {
      rows = (reversed ? kept.reversed() : kept).stream().sorted(rowOrder()).map(this::project);
    } else {
      rows = groupRows(kept).stream();
    }
    List<Row> all = rows.toList();
    int first = (int) Math.min(valueOf(offset, 0), all.size());
    int count = (int) Math.min(valueOf(limit, Long.MAX_VALUE), all.size() - first);
    return new Answer(
        all.subList(first, first + count), !kept.isEmpty() && kept.size() < seen.size());
  }

  private boolean passes(int row) {
    for (Term filter : filters) {
      if (!filter.holds(row)) {
        return false;
      }
    }
    return true;
  }

  private Row project(int row) {
    return new Row(row, outputs.stream().map(output -> output.at(row)).toList());
  }

  private Comparator<Integer> rowOrder() {
    Comparator<Integer> rows = (_, _) -> 0;
    for (SortKey key : order) {
      Comparator<Object> values = Plain::compare;
      rows =
          rows.thenComparing(
              key.term()::at, Comparator.nullsLast(key.descending() ? values.reversed() : values));
    }
    return rows;
  }

  /// In the order of their first rows.
  private Collection<List<Integer>> groups(List<Integer> rows) {
    Map<List<Object>, List<Integer>> groups = new LinkedHashMap<>();
    for (int row : rows) {
      List<Object> key = outputs.stream().map(term -> Plain.canonical(term.at(row))).toList();
      groups.computeIfAbsent(key, _ -> new ArrayList<>()).add(row);
    }
    return outputs.isEmpty() ? List.of(rows) : groups.values();
  }

  private List<Row> groupRows(List<Integer> rows) {
    List<List<Object>> ofWholeTable = groupValues;
    findGroups(rows);
    List<Row> result =
        IntStream.range(0, groupValues.size())
            .filter(group -> having.stream().allMatch(condition -> condition.holds(group)))
            .boxed()
            .sorted(rowOrder())
            .map(group -> new Row(-1, groupValues.get(group).subList(0, selected().size())))
            .toList();
    groupValues = ofWholeTable;
    return result;
  }

  private void findGroups(List<Integer> rows) {
    groupValues = groups(rows).stream().map(this::aggregate).toList();
  }

  private List<Object> aggregate(List<Integer> group) {
    return Stream.concat(
            outputs.stream().map(key -> key.at(group.getFirst())),
            Stream.concat(aggregates.stream(), hidden.stream())
                .map(aggregate -> aggregate.over(group)))
        .toList();
  }

  @Override
  public String toString() {
    return "select %s where %s group by %s having %s order by %s limit %s offset %s%s with %s"
        .formatted(
            List.of(sql(selected())),
            conditions(),
            List.of(groupKeys()),
            List.of(sql(having)),
            List.of(sortKeys()),
            limit == null ? "none" : limit.sql(),
            offset == null ? "none" : offset.sql(),
            reversed ? " reversed" : lookup ? " by key" : "",
            parameters());
  }
}
