package dev.eddy.fuzz.expression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.eddy.Catalog;
import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Internals;
import dev.eddy.Query;
import dev.eddy.TableWriter;
import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import dev.eddy.testkit.convert.DuckDb;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Window functions and aggregates must give DuckDB's values, however an engine is set up.
class WindowsAndAggregatesTest {
  private static final int SMALL_ROWS = 700;
  private static final int LARGE_ROWS = 150_000;

  /// Each column's SQL, from the row's number `i` and a hash of it, `h`.
  private static final String COLUMNS =
      """
      i AS id,
      CASE WHEN h % 17 > 0 THEN (h // 7 % 3) * (h // 31 % 3) + (i % 200 = 0)::INT * i END AS g,
      CASE WHEN h // 3 % 11 > 0 THEN h // 101 % 40 - 10 END AS k,
      CASE WHEN h // 5 % 4 > 0 THEN h // 1009 % 50 - 20 END AS n,
      CASE WHEN h // 11 % 9 > 0 THEN (h // 13 % 1000) / 8 END AS x,
      CASE WHEN i % 97 = 5 THEN 'NaN'::DOUBLE WHEN i % 89 = 3 THEN 1e300 ELSE (h % 50) / 4 END AS wild,
      CASE WHEN h // 17 % 5 > 0 THEN repeat('ab', h // 19 % 9) || (h // 23 % 4) END AS s,
      h // 29 % 9000 AS hours
      """;

  private static final String VIEW =
      "WITH t AS (SELECT *, CAST(n / 4 AS DECIMAL(9,2)) AS d, CAST(n AS DECIMAL(30,3)) AS wide,"
          + " TIMESTAMP '2024-01-01' + INTERVAL (hours) HOUR AS ts FROM %s) ";

  /// Calls whose values do not depend on the order of peers.
  private static final String SYMMETRIC =
      "count(*); count(n); sum(n); avg(n); sum(d); avg(d); sum(wide); sum(x); avg(wild); min(n);"
          + " max(wild); min(s); max(wide); min(ts); bool_and(n > -15); bool_or(n > 25);"
          + " sum(n) FILTER (WHERE x > 50); count(*) FILTER (WHERE s < 'ab1'); arg_min(s, id);"
          + " arg_max(n, id) FILTER (WHERE x > 9); var_samp(x); stddev_pop(n); covar_pop(x, n);"
          + " covar_samp(x, id); median(n); median(s); quantile_cont(x, 0.3); quantile_disc(s, 0.7);"
          + " quantile_cont(d, 0.4); median(ts); sum(1)";

  private static final String POSITIONAL =
      "first_value(s); last_value(n); nth_value(s, 3); nth_value(id, n); first_value(n IGNORE NULLS);"
          + " last_value(s IGNORE NULLS); nth_value(x, 2 IGNORE NULLS); string_agg(s, '--');"
          + " string_agg(s) FILTER (WHERE n > 0)";

  private static final String GROUPED =
      "sum(DISTINCT n); avg(DISTINCT x); min(DISTINCT s); count(DISTINCT s) FILTER (WHERE n > 0);"
          + " first(s ORDER BY id DESC); last(n ORDER BY k NULLS FIRST, id); count_if(id > 300);"
          + " first(id ORDER BY s, id) FILTER (WHERE n > 0); string_agg(s, '; ' ORDER BY k DESC, id);"
          + " string_agg(DISTINCT s ORDER BY s); corr(x, id); any_value(s ORDER BY id);"
          + " percentile_cont(0.25) WITHIN GROUP (ORDER BY x DESC);"
          + " percentile_disc(0.25) WITHIN GROUP (ORDER BY n DESC); median(DISTINCT n)";

  @TempDir private static Path folder;
  private static DuckDb duck;
  private static Eddy tiny;
  private static Catalog small;

  @BeforeAll
  static void open() throws SQLException {
    duck = new DuckDb();
    // Rows then come to `first` and `last` in order.
    duck.run("SET threads = 1");
    tiny = Eddy.builder().batchRows(50).build();
    small = load(tiny, "small", SMALL_ROWS);
  }

  @AfterAll
  static void close() throws SQLException {
    tiny.close();
    duck.close();
  }

  private static Catalog load(Eddy eddy, String name, int rows) throws SQLException {
    duck.run(
        "CREATE TABLE "
            + name
            + " AS SELECT "
            + COLUMNS
            + " FROM (SELECT i, (hash(i) >> 8)::BIGINT AS h FROM range("
            + rows
            + ") r(i))");
    Schema.Builder schema = Schema.builder().add("id", DataType.i64());
    List.of("g", "k", "n").forEach(column -> schema.add(column, DataType.i64().nullable()));
    schema.add("x", DataType.f64().nullable()).add("wild", DataType.f64());
    schema.add("s", DataType.utf8().nullable()).add("hours", DataType.i64());
    Path file = folder.resolve(name + ".vortex");
    try (Statement statement = duck.connection.createStatement();
        ResultSet source = statement.executeQuery("FROM " + name);
        TableWriter writer = eddy.write(file, schema.build()).open()) {
      for (; source.next(); writer.endRow()) {
        for (int i = 0; i < source.getMetaData().getColumnCount(); i++) {
          switch (source.getObject(i + 1)) {
            case null -> writer.setNull(i);
            case Double real -> writer.setDouble(i, real);
            case Number whole -> writer.setLong(i, whole.longValue());
            case Object text -> writer.setString(i, text.toString());
          }
        }
      }
      writer.commit();
    }
    return eddy.catalog().add(name, eddy.open(file));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "PARTITION BY g",
        "PARTITION BY s, g ORDER BY k DESC",
        "ORDER BY wild",
        "PARTITION BY g ORDER BY n RANGE BETWEEN 3 PRECEDING AND 2 FOLLOWING",
        "ORDER BY k DESC NULLS FIRST RANGE BETWEEN 5 PRECEDING AND 2 PRECEDING",
        "PARTITION BY g ORDER BY x RANGE BETWEEN 0.5 FOLLOWING AND 20 FOLLOWING",
        "PARTITION BY g ORDER BY k RANGE BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING",
        "PARTITION BY g ORDER BY ts RANGE INTERVAL 9 DAY PRECEDING",
        "PARTITION BY g ORDER BY k GROUPS BETWEEN 2 PRECEDING AND 1 FOLLOWING",
        "ORDER BY s GROUPS BETWEEN 3 PRECEDING AND 2 PRECEDING"
      })
  void framesOfPeers(String window) throws SQLException {
    compareWindow(small, "small", SYMMETRIC, window);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "4 PRECEDING",
        "UNBOUNDED PRECEDING",
        "BETWEEN 150 PRECEDING AND 70 FOLLOWING",
        "BETWEEN 90 PRECEDING AND 80 PRECEDING",
        "BETWEEN 3 FOLLOWING AND 9 FOLLOWING",
        "BETWEEN 5 FOLLOWING AND 2 FOLLOWING",
        "BETWEEN UNBOUNDED PRECEDING AND 70 PRECEDING",
        "BETWEEN 1 FOLLOWING AND UNBOUNDED FOLLOWING"
      })
  void framesOfRows(String frame) throws SQLException {
    for (String calls : List.of(SYMMETRIC + "; " + POSITIONAL, "sum(n); last_value(s)")) {
      compareWindow(small, "small", calls, "PARTITION BY g ORDER BY k, id ROWS " + frame);
    }
  }

  /// Other calls would keep the rows that these let go of too early.
  @ParameterizedTest
  @ValueSource(
      strings = {
        "ORDER BY k",
        "ORDER BY id RANGE BETWEEN 100 PRECEDING AND 70 PRECEDING",
        "ORDER BY id RANGE BETWEEN 70 FOLLOWING AND 200 FOLLOWING",
        "ORDER BY id ROWS BETWEEN 130 PRECEDING AND 200 PRECEDING",
        "PARTITION BY g ORDER BY k GROUPS BETWEEN 9 PRECEDING AND 1 PRECEDING",
        "PARTITION BY id // 200 ORDER BY k RANGE BETWEEN UNBOUNDED PRECEDING AND 8 PRECEDING"
      })
  void callsThatStream(String window) throws SQLException {
    compareWindow(small, "small", "sum(n); max(x)", window);
    compareWindow(small, "small", "min(s)", window);
  }

  @Test
  void ranksAndNeighbours() throws SQLException {
    String ranks =
        "rank(); dense_rank(); percent_rank(); cume_dist(); count(DISTINCT s); sum(DISTINCT n)";
    compareWindow(small, "small", ranks, "PARTITION BY g ORDER BY s DESC NULLS FIRST");
    compareWindow(small, "small", ranks, "");
    String order = "PARTITION BY g ORDER BY wild, id";
    compareWindow(
        small,
        "small",
        "row_number(); lag(s); lag(n, 70, -1); lead(s, 2, 'none'); lead(x, -3, wild)",
        order);
    compareWindow(
        small,
        "small",
        "ntile(7); ntile(1000); lag(id, n); lag(n IGNORE NULLS); lead(s, 2, 'none' IGNORE NULLS)",
        order);
  }

  @Test
  void groups() throws SQLException {
    for (String keys : List.of("g", "()", "ROLLUP (g)")) {
      String id = keys.equals("()") ? "0" : "coalesce(g, -1) - grouping(g)";
      compare(small, "small", id, SYMMETRIC + "; " + GROUPED, "", "FROM t GROUP BY " + keys);
    }
    compare(small, "small", "0", SYMMETRIC + "; " + GROUPED, "", "FROM t WHERE id < 0");
    String inOrder =
        "first(s); last(n) FILTER (WHERE x > 60); any_value(x); first(n) FILTER (WHERE x > 60)";
    compare(small, "small", "g", inOrder, "", "FROM t GROUP BY g");
    compare(small, "small", "g", inOrder + "; string_agg(s); median(x)", "", "FROM t GROUP BY g");
  }

  @Test
  void anApproximateCountIsNearTheExactOne() throws SQLException {
    try (Eddy eddy = Eddy.create()) {
      Catalog many = load(eddy, "many", LARGE_ROWS);
      for (String value :
          List.of("id", "id / 4", "wild", "s", "s || id", "wide + id", "ts", "n > 0", "k + NULL")) {
        String sql =
            "SELECT %s FROM t GROUP BY ROLLUP (length(s)) ORDER BY grouping(length(s)), length(s)";
        try (Statement statement = duck.connection.createStatement();
            ResultSet exact =
                statement.executeQuery(
                    VIEW.formatted("many") + sql.formatted("count(DISTINCT " + value + ")"));
            Query query =
                many.prepare(
                    VIEW.formatted("many")
                        + sql.formatted("approx_count_distinct(" + value + ")"))) {
          for (Cursor cursor = query.cursor().execute(); cursor.next(); ) {
            for (int row = 0; row < cursor.batch().rowCount(); row++) {
              assertThat(exact.next()).isTrue();
              long count = exact.getLong(1);
              assertThat(cursor.batch().longs(0).get(row))
                  .as(value)
                  .isCloseTo(count, within(count / 25 + (count < 10 ? 0 : 1)));
            }
          }
          assertThat(exact.next()).isFalse();
        }
      }
    }
  }

  @Test
  void windowsOverGroups() throws SQLException {
    compare(
        small,
        "small",
        "g",
        "sum(sum(n)); rank(); lag(max(s))",
        " OVER (w ORDER BY count(*), g)",
        "FROM t GROUP BY g WINDOW w AS (PARTITION BY g % 2)");
  }

  @Test
  @Tag("slow")
  void manyRowsOnTwoThreadsThatSpill() throws SQLException {
    try (Eddy eddy =
        Internals.limitOperators(Eddy.builder().parallelism(2).spillDirectory(folder), 1 << 20)
            .build()) {
      Catalog large = load(eddy, "large", LARGE_ROWS);
      // Each first frame takes more than one step to fill.
      compareWindow(
          large,
          "large",
          "avg(x); max(s)",
          "ORDER BY k, id ROWS BETWEEN 70000 PRECEDING AND 70000 FOLLOWING");
      compareWindow(
          large,
          "large",
          "median(n)",
          "ORDER BY k, id ROWS BETWEEN 2500 PRECEDING AND 2500 FOLLOWING");
      String hashed =
          "arg_min(s, id); arg_max(id, x * 1e6 + id); var_pop(x); covar_pop(x, n); last(s) FILTER (WHERE n > 0); any_value(n)";
      for (String key : List.of("g", "id % 40000")) {
        compare(large, "large", key, hashed, "", "FROM t GROUP BY 1");
      }
      compare(large, "large", "g", GROUPED, "", "FROM t WHERE id < 25000 GROUP BY g");
    }
  }

  private static void compareWindow(Catalog catalog, String table, String calls, String window)
      throws SQLException {
    compare(catalog, table, "id", calls, " OVER w", "FROM t WINDOW w AS (" + window + ")");
  }

  /// @param id tells the rows apart
  /// @param calls with a semicolon and a space between them
  private static void compare(
      Catalog catalog, String table, String id, String calls, String over, String rest)
      throws SQLException {
    List<String> each = List.of(calls.split("; (?!')", -1));
    String selected =
        each.stream()
            .map(call -> "CAST(" + call + over + " AS VARCHAR)")
            .collect(Collectors.joining(", "));
    String sql =
        VIEW.formatted(table) + "SELECT " + id + ", " + selected + " " + rest + " ORDER BY 1";
    try (Statement statement = duck.connection.createStatement();
        ResultSet expected = statement.executeQuery(sql);
        Query query = catalog.prepare(sql)) {
      for (Cursor cursor = query.cursor().execute(); cursor.next(); ) {
        for (int row = 0; row < cursor.batch().rowCount(); row++) {
          assertThat(expected.next()).as(sql).isTrue();
          for (int i = 1; i <= each.size(); i++) {
            String actual =
                cursor.batch().column(i).isNull(row)
                    ? null
                    : cursor.batch().strings(i).getString(row);
            if (!isSame(actual, expected.getString(i + 1))) {
              assertThat(actual)
                  .as("%s %s, at %s", each.get(i - 1), rest, expected.getString(1))
                  .isEqualTo(expected.getString(i + 1));
            }
          }
        }
      }
      assertThat(expected.next()).as(sql).isFalse();
    }
  }

  /// Floats may differ by the order in which they were added up.
  private static boolean isSame(@Nullable String actual, @Nullable String expected) {
    if (actual == null || expected == null || actual.equals(expected)) {
      return Objects.equals(actual, expected);
    }
    if (expected.endsWith("nan")) {
      return actual.equalsIgnoreCase("nan");
    }
    String real = "-?\\d+(\\.\\d+|(\\.\\d+)?[eE][-+]?\\d+)";
    return actual.matches(real)
        && expected.matches(real)
        && Math.abs(Double.parseDouble(actual) - Double.parseDouble(expected))
            <= 1e-9 * Math.max(1, Math.abs(Double.parseDouble(expected)));
  }
}
