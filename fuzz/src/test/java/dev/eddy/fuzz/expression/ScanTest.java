package dev.eddy.fuzz.expression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Query;
import dev.eddy.Table;
import dev.eddy.data.Batch;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;

/// Computed columns and filters, pushed through real layouts and encodings, against DuckDB on the
/// same rows.
@Tag("corpus")
class ScanTest {
  private static final List<String> COLUMNS =
      List.of(
          "l_orderkey BIGINT",
          "l_linenumber INTEGER",
          "l_extendedprice DECIMAL(15,2)",
          "l_discount DECIMAL(15,2)",
          "l_tax DECIMAL(15,2)",
          "l_shipdate DATE",
          "l_commitdate DATE",
          "l_shipmode VARCHAR",
          "l_comment VARCHAR");

  private static final List<String> VALUES =
      List.of(
          "l_extendedprice * (1 - l_discount) * (1 + l_tax)",
          "CASE l_shipmode WHEN 'AIR' THEN 'by air, at a price' WHEN 'MAIL' THEN l_shipmode END",
          "CASE WHEN l_tax = 0 THEN l_comment ELSE l_shipmode END",
          "CASE WHEN l_discount <> 0 THEN l_tax % l_discount END",
          "coalesce(TRY_CAST(l_shipmode AS INTEGER), l_commitdate - l_shipdate)",
          "l_shipmode LIKE '%AI%' OR l_shipdate + 30 < l_commitdate",
          "1 + 1");

  private static final List<String> FILTERS =
      List.of(
          "l_discount BETWEEN 0.06 - 0.01 AND 0.06 + 0.01 AND l_shipdate <= DATE '1998-12-01' - 90",
          "l_linenumber <> 1 AND l_orderkey % (l_linenumber - 1) = 0",
          "l_linenumber = 1 OR l_orderkey % (l_linenumber - 1) = 0",
          "l_discount > 0 AND 1 % l_discount = 0",
          "CASE WHEN l_shipmode = 'AIR' THEN l_tax END IS NULL AND l_extendedprice / l_linenumber > 40000",
          "1 = 1 AND (l_orderkey < 100 OR 2 < 1 OR NULL)",
          "1 > 2");

  private final Eddy eddy = Eddy.create();
  private final Table table =
      eddy.open(Path.of(System.getProperty("eddy.corpus"), "tpch_lineitem.vortex"));
  private DuckDBConnection duck;

  @BeforeEach
  void copyRows() throws SQLException {
    duck = (DuckDBConnection) DriverManager.getConnection("jdbc:duckdb:");
    List<String> names = COLUMNS.stream().map(column -> column.split(" ")[0]).toList();
    try (Statement statement = duck.createStatement()) {
      statement.execute(
          "SET autoinstall_known_extensions = false; CREATE TABLE texts ("
              + String.join(" VARCHAR, ", names)
              + " VARCHAR)");
      try (DuckDBAppender appender = duck.createAppender("main", "texts")) {
        for (List<String> row : scan(names, "TRUE")) {
          appender.beginRow();
          for (String value : row) {
            appender.append(value);
          }
          appender.endRow();
        }
      }
      statement.execute(
          "CREATE TABLE t (" + String.join(", ", COLUMNS) + "); INSERT INTO t FROM texts");
    }
  }

  @AfterEach
  void close() throws SQLException {
    duck.close();
    table.close();
    eddy.close();
  }

  @TestFactory
  Stream<DynamicTest> eachFilterGivesDuckDbsRows() {
    return FILTERS.stream()
        .map(filter ->
            dynamicTest(filter, () -> assertThat(scan(VALUES, filter)).isEqualTo(ask(filter))));
  }

  private List<List<String>> scan(List<String> values, String filter) {
    List<List<String>> rows = new ArrayList<>();
    try (Query query = table.select(asText(values)).where(filter).prepare();
        Cursor cursor = query.cursor()) {
      cursor.execute();
      while (cursor.next()) {
        Batch batch = cursor.batch();
        for (int row = 0; row < batch.rowCount(); row++) {
          String[] texts = new String[values.size()];
          for (int column = 0; column < texts.length; column++) {
            texts[column] =
                batch.strings(column).isNull(row) ? null : batch.strings(column).getString(row);
          }
          rows.add(Arrays.asList(texts));
        }
      }
    }
    return rows;
  }

  private List<List<String>> ask(String filter) throws SQLException {
    List<List<String>> rows = new ArrayList<>();
    try (Statement statement = duck.createStatement();
        ResultSet result =
            statement.executeQuery(
                "SELECT "
                    + String.join(", ", asText(VALUES))
                    + " FROM t WHERE "
                    + filter
                    + " ORDER BY rowid")) {
      while (result.next()) {
        String[] texts = new String[VALUES.size()];
        for (int column = 0; column < texts.length; column++) {
          texts[column] = result.getString(column + 1);
        }
        rows.add(Arrays.asList(texts));
      }
    }
    return rows;
  }

  private static String[] asText(List<String> values) {
    return values.stream().map(value -> "CAST(" + value + " AS VARCHAR)").toArray(String[]::new);
  }
}
