package dev.eddy.fuzz.expression;

import static dev.eddy.testkit.expression.RandomColumn.pick;

import dev.eddy.Select;
import dev.eddy.Table;
import dev.eddy.testkit.expression.RandomColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// A random query that groups, sorts or both, in Eddy's words and in DuckDB's.
///
/// Eddy promises an order where SQL leaves it open, so DuckDB is told to follow its row ids.
record RandomQuery(
    List<Item> items,
    String filter,
    List<String> keys,
    List<Item> having,
    List<String> order,
    boolean grouped,
    long limit,
    long offset) {
  /// @param rounded whether its value depends on the order of float additions
  record Item(String eddy, String duck, boolean rounded) {
    Item(String sql) {
      this(sql, sql, false);
    }
  }

  private static final List<String> COLUMNS =
      RandomColumn.ALL.stream().map(RandomColumn::name).toList();
  private static final List<String> INTEGERS =
      List.of("b", "i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64", "i8::BIGINT * i16");
  private static final List<String> OTHER_NUMBERS =
      List.of("d4", "d9", "d15", "d18", "d25", "d38", "f32", "f64", "d4 * (1 - d4)", "1 - d4");
  private static final List<String> COMPUTED =
      List.of(
          "i32 % 3",
          "s LIKE 'a%'",
          "s IS NULL",
          "coalesce(s, s2)",
          "CAST(ts_us AS DATE)",
          "CASE WHEN b THEN i8 END",
          "u8 < u16",
          "CAST(i16 AS VARCHAR)");
  private static final List<String> FILTERS =
      List.of(
          "TRUE",
          "TRUE",
          "TRUE",
          "FALSE",
          "b",
          "i8 >= 0",
          "i32 BETWEEN -3 AND 5",
          "f64 < 2",
          "s > 'a'",
          "dt IS NOT NULL",
          "u8 < 9 AND d4 > -4",
          "b OR i16 < i32",
          // These drop few rows, which an aggregate then takes as gaps.
          "i16 IS NOT NULL",
          "coalesce(i8, 0) <> 3",
          "coalesce(u8 <> 2, TRUE)");

  private static final List<String> GROUP_FILTERS =
      List.of(
          "count(*) > 1",
          "count(*) < 40",
          "count(DISTINCT u8) <> 2",
          "min(i8) < 0",
          "max(s) > 'a'",
          "sum(i16) > 0 OR count(b) = 0",
          "NOT (max(dt) = min(dt))",
          "max(d4) - min(d4) BETWEEN 0 AND 5");

  static RandomQuery of(Random random) {
    boolean grouped = random.nextInt(4) > 0;
    List<String> keys =
        grouped
            ? Stream.generate(() -> value(random))
                .limit(pick(random, List.of(0, 0, 1, 1, 2, 3)))
                .toList()
            : List.of();
    List<Item> items = new ArrayList<>();
    for (String key : keys) {
      if (random.nextInt(5) > 0) {
        items.add(new Item(key));
      }
    }
    for (int i = random.nextInt(items.isEmpty() ? 1 : 0, 4); i > 0; i--) {
      items.add(grouped ? aggregate(random) : new Item(value(random)));
    }
    List<String> order = new ArrayList<>();
    for (int i = random.nextInt(grouped ? 0 : 1, 3); i > 0; i--) {
      int item = random.nextInt(items.size());
      String hidden =
          !grouped
              ? value(random)
              : keys.isEmpty() || random.nextBoolean() ? "count(*)" : pick(random, keys);
      order.add(
          (items.get(item).rounded() || random.nextInt(3) == 0 ? hidden : "c" + item)
              + pick(random, List.of("", " ASC", " DESC", " DESC")));
    }
    long limit =
        pick(random, List.of(Long.MAX_VALUE, Long.MAX_VALUE, Long.MAX_VALUE, 1L, 2L, 10L, 300L));
    long offset = random.nextInt(4) > 0 ? 0 : pick(random, List.of(1L, 1L, 2L, 3L, 50L));
    List<Item> having = new ArrayList<>();
    for (int i = grouped ? random.nextInt(-3, 3) : 0; i > 0; i--) {
      having.add(groupFilter(random, items, keys));
    }
    return new RandomQuery(
        items, pick(random, FILTERS), keys, having, order, grouped, limit, offset);
  }

  private static Item groupFilter(Random random, List<Item> items, List<String> keys) {
    String key = "(" + (keys.isEmpty() ? "max(b)" : pick(random, keys)) + ")";
    String value = value(random);
    return switch (random.nextInt(7)) {
      case 0 -> new Item("c" + random.nextInt(items.size()) + " IS NOT NULL");
      case 1 -> new Item(key + " IS NOT NULL OR count(*) = 1");
      case 2 ->
          new Item(
              "first(%1$s) <= last(%1$s)".formatted(value),
              "first(%1$s ORDER BY rowid) <= last(%1$s ORDER BY rowid)".formatted(value),
              false);
      default -> new Item(pick(random, GROUP_FILTERS));
    };
  }

  private static String value(Random random) {
    return pick(random, random.nextInt(5) == 0 ? COMPUTED : COLUMNS);
  }

  private static Item aggregate(Random random) {
    String value = value(random);
    String integer = pick(random, INTEGERS);
    String number = pick(random, OTHER_NUMBERS);
    String end = pick(random, List.of("first", "last"));
    return switch (random.nextInt(11)) {
      case 0 -> new Item("count(*)");
      case 1 -> new Item("count(" + value + ")");
      case 2 -> new Item("count(DISTINCT " + value + ")");
      case 3 -> new Item("min(" + value + ")");
      case 4 -> new Item("max(" + value + ")");
      case 5, 6 -> new Item(end + "(" + value + ")", end + "(" + value + " ORDER BY rowid)", false);
      case 7 -> new Item("sum(" + integer + ")", "sum(" + integer + ")::BIGINT", false);
      case 8 -> new Item("sum(" + number + ")", "sum(" + number + ")", number.startsWith("f"));
      case 9 -> {
        String average =
            "avg(" + (integer.equals("b") || random.nextBoolean() ? number : integer) + ")";
        yield new Item(average, average, true);
      }
      default -> new Item("count(*) - count(" + value + ") + coalesce(max(i8), 7)");
    };
  }

  /// Yields each item, and then each as text.
  Select on(Table table) {
    List<String> columns = new ArrayList<>();
    for (Item item : items) {
      columns.add(item.eddy() + " AS c" + columns.size());
    }
    items.forEach(item -> columns.add("CAST(" + item.eddy() + " AS utf8)"));
    Select select =
        table
            .select(columns.toArray(String[]::new))
            .where(filter)
            .groupBy(keys.toArray(String[]::new));
    for (Item condition : having) {
      select = select.having(condition.eddy());
    }
    select = select.orderBy(order.toArray(String[]::new)).limit(limit);
    return offset == 0 ? select : select.offset(offset);
  }

  /// Yields the same as [#on], of a relation whose column `rowid` gives the order of its rows.
  String forDuckDb(String rows) {
    List<String> columns = new ArrayList<>();
    for (Item item : items) {
      columns.add(item.duck() + " AS c" + columns.size());
    }
    items.forEach(item -> columns.add("CAST(" + item.duck() + " AS VARCHAR)"));
    List<String> fullOrder = new ArrayList<>(order);
    fullOrder.add(grouped ? "min(rowid)" : "rowid");
    return "SELECT "
        + String.join(", ", columns)
        + " FROM "
        + rows
        + " WHERE "
        + filter
        + (keys.isEmpty() ? "" : " GROUP BY " + String.join(", ", keys))
        + (having.isEmpty()
            ? ""
            : having.stream()
                .map(Item::duck)
                .collect(Collectors.joining(") AND (", " HAVING (", ")")))
        + " ORDER BY "
        + String.join(", ", fullOrder)
        + (limit == Long.MAX_VALUE ? "" : " LIMIT " + limit)
        + (offset == 0 ? "" : " OFFSET " + offset);
  }
}
