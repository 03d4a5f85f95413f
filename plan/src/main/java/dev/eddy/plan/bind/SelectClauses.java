package dev.eddy.plan.bind;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/// A query of one table, as written. Immutable.
///
/// @param reversed whether rows are read from last to first
public record SelectClauses(Map<Clause, List<SelectItem>> items, boolean reversed) {
  /// In SQL's order, which numbers the parameters.
  public enum Clause {
    /// No items means all columns.
    SELECT,
    WHERE,
    GROUP_BY,
    HAVING,
    ORDER_BY,
    /// At most one item.
    LIMIT,
    /// At most one item.
    OFFSET
  }

  public static SelectClauses of(List<SelectItem> columns) {
    return new SelectClauses(Map.of(Clause.SELECT, columns), false);
  }

  public List<SelectItem> get(Clause clause) {
    return items.getOrDefault(clause, List.of());
  }

  /// The same query with other items in one clause.
  public SelectClauses with(Clause clause, List<SelectItem> replacement) {
    Map<Clause, List<SelectItem>> changed = new EnumMap<>(items);
    changed.put(clause, replacement);
    return new SelectClauses(changed, reversed);
  }

  /// The same query with more items at the end of one clause.
  public SelectClauses adding(Clause clause, List<SelectItem> more) {
    return with(clause, Stream.concat(get(clause).stream(), more.stream()).toList());
  }

  public SelectClauses reverse() {
    return new SelectClauses(items, true);
  }

  /// Whether a key might name selected columns by their positions, as `2` or `ALL` does.
  public boolean mayUsePositions() {
    return Stream.concat(get(Clause.GROUP_BY).stream(), get(Clause.ORDER_BY).stream())
        .map(item ->
            item instanceof SelectItem.Text(String sql)
                ? sql
                : ((SelectItem.Built) item).expression().toString())
        .anyMatch(key -> !key.matches("(?is)\\s*(?!all\\b)[\\p{L}_\"].*"));
  }
}
