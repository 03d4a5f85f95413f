package dev.eddy.plan.syntax;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// A query as written. Immutable.
public sealed interface QuerySyntax {
  /// One SELECT, up to its ORDER BY.
  ///
  /// @param distinct null unless it is DISTINCT; then the keys of DISTINCT ON, if any
  /// @param where conditions that must all hold, as are `having` and `qualify`
  /// @param windows by their names in lower case
  record Select(
      @Nullable List<Syntax> distinct,
      List<Syntax> items,
      @Nullable FromSyntax from,
      List<Syntax> where,
      GroupBy groupBy,
      List<Syntax> having,
      Map<String, WindowSyntax> windows,
      List<Syntax> qualify)
      implements QuerySyntax {
    /// `SELECT * FROM table`.
    public static Select all(FromSyntax table) {
      List<Syntax> star = List.of(new Syntax.Star(table.place()));
      return new Select(null, star, table, List.of(), GroupBy.NONE, List.of(), Map.of(), List.of());
    }
  }

  /// @param all whether it is GROUP BY ALL
  /// @param sets the positions in `keys` that each grouping set has. None if there is no GROUP BY
  record GroupBy(boolean all, List<Syntax> keys, List<List<Integer>> sets) {
    public static final GroupBy NONE = new GroupBy(false, List.of(), List.of());

    public static GroupBy of(List<Syntax> keys) {
      return keys.isEmpty()
          ? NONE
          : new GroupBy(false, keys, List.of(IntStream.range(0, keys.size()).boxed().toList()));
    }
  }

  record Values(List<List<Syntax>> rows) implements QuerySyntax {}

  enum SetOperator {
    UNION,
    INTERSECT,
    EXCEPT
  }

  /// A chain of one set operation.
  ///
  /// @param all whether repeated rows stay
  /// @param byName whether columns are paired by their names, and not by their positions
  record SetOperation(
      SetOperator operator, boolean all, boolean byName, List<QuerySyntax> operands, Place place)
      implements QuerySyntax {}

  /// A query with ORDER BY, LIMIT or OFFSET.
  record Ordered(
      QuerySyntax query, List<Syntax> orderBy, @Nullable Syntax limit, @Nullable Syntax offset)
      implements QuerySyntax {}

  record With(List<Cte> ctes, QuerySyntax query) implements QuerySyntax {}

  /// A named query of a WITH.
  ///
  /// @param columns new names for its first columns
  record Cte(String name, List<String> columns, QuerySyntax query, Place place) {}
}
