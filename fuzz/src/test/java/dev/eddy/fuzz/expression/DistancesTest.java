package dev.eddy.fuzz.expression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Query;
import dev.eddy.data.Column;
import dev.eddy.error.BadQueryException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// The functions of embeddings and the casts of lists, with DuckDB as the judge.
class DistancesTest {
  private static final List<String> NAMES =
      List.of(
          "distance",
          "inner_product",
          "dot_product",
          "negative_inner_product",
          "negative_dot_product",
          "cosine_similarity",
          "cosine_distance");

  /// Every element is a double, which keeps the two engines' types alike.
  private static final String PAIRS =
      """
      (VALUES (1, [1e0, 2e0], [3e0, -4e0]), (2, [0e0, 0e0], [1e0, 1e0]), (3, NULL, [1e0, 1e0]),
        (4, ['NaN'::DOUBLE, 1e0], [1e0, 1e0]), (5, ['inf'::DOUBLE, 1e0], [1e0, 1e0]), (6, [1e0, 1e0], NULL),
        (7, [1e30, 2e30], [3e30, 1e30]), (8, [1e-30, 2e-30], [3e-30, 1e-30]), (9, [5e0, 7e0], [5e0, 7e0]),
        (10, []::DOUBLE[], []::DOUBLE[]), (11, [1e200, 1e200], [1e-200, 2e-200]),
        (12, [1e0], [1e0, 2e0]), (13, [1e0, NULL], [1e0, 2e0])) t(n, a, b)\
      """;

  private static Connection duckDb;
  private static Eddy eddy;

  @BeforeAll
  static void start() throws SQLException {
    duckDb = DriverManager.getConnection("jdbc:duckdb:");
    eddy = Eddy.create();
  }

  @AfterAll
  static void stop() throws SQLException {
    eddy.close();
    duckDb.close();
  }

  private static void assertAgree(String sql) throws SQLException {
    try (Statement statement = duckDb.createStatement();
        ResultSet expected = statement.executeQuery(sql);
        Query query = eddy.catalog().prepare(sql);
        Cursor cursor = query.cursor().execute()) {
      boolean single = expected.getMetaData().getColumnTypeName(1).equals("FLOAT");
      assertThat(query.schema().type(0).toString()).as(sql).startsWith(single ? "f32" : "f64");
      while (cursor.next()) {
        Column column = cursor.batch().column(0);
        for (int row = 0; row < cursor.batch().rowCount(); row++) {
          assertThat(expected.next()).as(sql).isTrue();
          Number wanted = (Number) expected.getObject(1);
          Double found = column.isNull(row) ? null : column.asDoubles().get(row);
          if (wanted == null
              || !Double.isFinite(wanted.doubleValue())
              || wanted.doubleValue() == 0) {
            assertThat(found)
                .as(sql)
                .isEqualTo(wanted == null ? null : Double.valueOf(wanted.doubleValue()));
          } else {
            assertThat(found)
                .as(sql)
                .isCloseTo(wanted.doubleValue(), withinPercentage(single ? 1e-3 : 1e-11));
          }
        }
      }
      assertThat(expected.next()).as(sql).isFalse();
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "list_$(a, b) FROM # WHERE n <= 11",
        "list_$(a::FLOAT[], b::FLOAT[]) FROM # WHERE n <= 10",
        "array_$(a::FLOAT[2], b::FLOAT[2]) FROM # WHERE n <= 9",
        "array_$([0.5, 3]::DOUBLE[2], b::FLOAT[2]) FROM # WHERE n <= 9",
        "list_$(a::FLOAT[], [1.5, 2]) FROM # WHERE n <= 9",
        "list_$(a, NULL) FROM #",
        "CASE WHEN n <= 10 THEN list_$(a::FLOAT[], b) END FROM #"
      })
  void everyFunctionAgreesOnAwkwardLists(String query) throws SQLException {
    // DuckDB refuses a null element even in a row that it does not compute.
    String pairs = PAIRS.replace("[1e0, NULL]", "[1e0, 0e0]");
    for (String name : NAMES) {
      assertAgree("SELECT " + query.replace("$", name).replace("#", pairs) + " ORDER BY n");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "[1, 2] <-> [3, 4]",
        "[1.5, 2]<=>[3, 4]::FLOAT[]",
        "[1, 2]::BIGINT[] <-> [3, 4]::FLOAT[2]",
        "[1, 2]::FLOAT[] <-> [3e0, 4e0]",
        "[1.4, 2.6]::INT[2] <-> ['3', '4']::TINYINT[]",
        "[] <-> []",
        "(TRY_CAST([1, 2, 3] AS DOUBLE[2]))[1]",
        "TRY_CAST([1, 2] AS DOUBLE[2]) <-> [0, 0]",
        "([[1, 2], [3, 4]]::FLOAT[2][])[2] <-> [0, 0]",
        "(TRY_CAST([1e300, 1] AS FLOAT[]))[1]",
        "if([1, 2] <-> [3, 4] < 5, 1e0, 2e0)"
      })
  void operatorsCastsAndResultTypesAgree(String expression) throws SQLException {
    assertAgree("SELECT " + expression);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a <-> b FROM # WHERE n = 12",
        "a <=> b FROM # WHERE n = 13",
        "b <-> a FROM # WHERE n = 13",
        "a::FLOAT[] FROM # WHERE n = 11",
        "a::DOUBLE[2] FROM # WHERE n = 12",
        "[NULL] <-> [1]",
        "[TRUE] <-> [1]",
        "1 <-> [1]",
        "[1]::FLOAT[0]",
        "1::FLOAT[1]"
      })
  void bothRefuse(String query) throws SQLException {
    String sql = "SELECT " + query.replace("#", PAIRS);
    try (Statement statement = duckDb.createStatement()) {
      assertThatThrownBy(() -> statement.executeQuery(sql).next()).isInstanceOf(SQLException.class);
    }
    assertThatThrownBy(
            () -> {
              try (Query prepared = eddy.catalog().prepare(sql)) {
                prepared.cursor().execute().next();
              }
            })
        .isInstanceOf(BadQueryException.class);
  }
}
