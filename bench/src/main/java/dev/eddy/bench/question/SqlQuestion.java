package dev.eddy.bench.question;

import dev.eddy.bench.Workload;
import dev.eddy.bench.data.Customers;
import dev.eddy.bench.data.Database;
import dev.eddy.bench.data.Dice;
import dev.eddy.bench.data.Tpch;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/// A whole statement, which Eddy and DuckDB both get as the same text.
///
/// @param keys its parameters, each of which a request sets to the id of a random user
public record SqlQuestion(String name, Database database, String sql, int keys)
    implements Workload {
  private static final int KEYS = 100;

  public static final List<SqlQuestion> TPCH =
      IntStream.rangeClosed(1, Tpch.QUERIES)
          .mapToObj(
              number -> new SqlQuestion("tpch@" + number, Database.TPCH, Tpch.query(number), 0))
          .toList();

  public static final SqlQuestion AS_OF =
      new SqlQuestion(
          "asof",
          Database.MARKET,
          """
          SELECT t.ts, t.price, q.mid
          FROM trades t ASOF JOIN quotes q ON t.symbol = q.symbol AND t.ts >= q.ts\
          """,
          0);

  public static final List<SqlQuestion> WINDOWS =
      List.of(
          window("average", "avg(price) OVER (w ROWS BETWEEN 19 PRECEDING AND CURRENT ROW)"),
          window("rank", "rank() OVER (PARTITION BY symbol ORDER BY size DESC)"),
          window("lag", "lag(price) OVER w"));

  public static final SqlQuestion KEYS_JOINED =
      new SqlQuestion(
          "keys",
          Database.CUSTOMERS,
          """
          SELECT u.id, u.name, u.age, a.plan, a.balance
          FROM (VALUES %s) wanted(id)
          JOIN users u ON u.id = wanted.id JOIN accounts a ON a.id = u.account\
          """
              .formatted(String.join(", ", Collections.nCopies(KEYS, "(CAST(? AS BIGINT))"))),
          KEYS);

  private static SqlQuestion window(String name, String function) {
    String sql = "SELECT ts, %s FROM trades WINDOW w AS (PARTITION BY symbol ORDER BY ts)";
    return new SqlQuestion("window@" + name, Database.MARKET, sql.formatted(function), 0);
  }

  /// Chooses a request's keys.
  static void draw(long request, double scale, Dice dice, long[] keys) {
    dice.seed(request);
    for (int i = 0; i < keys.length; i++) {
      keys[i] = Customers.id(dice.below(Customers.rowCount(scale)));
    }
  }

  @Override
  public String toString() {
    return name;
  }
}
