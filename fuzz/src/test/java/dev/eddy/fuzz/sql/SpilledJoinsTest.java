package dev.eddy.fuzz.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Joins sides so large that a partition outgrows the operators' memory. Unique keys have it split
/// again. A skewed key, or no key, has it loaded in pieces.
@Tag("slow")
class SpilledJoinsTest {
  private static final Oracle.Setup SETUP = Oracle.Setup.PARALLEL_SPILLING;
  private static final String SUMS =
      "SELECT count(*), sum(l.id), sum(r.id), sum(l.id * r.id), max(r.x) FROM ";

  private static Oracle oracle;

  @BeforeAll
  static void load(@TempDir Path directory) throws SQLException {
    oracle = new Oracle(directory, SETUP);
    // A third of `r` has the key 7, which few rows of `l` have.
    oracle.create(
        "r",
        "SELECT i * 7919 % 12000 AS id, if(i % 3 = 0, 7, nullif(i, 8)) AS k, 'a rather long key ' || i AS x FROM range(12000) t(i)");
    oracle.create(
        "l",
        "SELECT i AS id, if(i % 3000 = 0, 7, nullif(i * 2, 10)) AS k, 'a rather long key ' || i * 3 AS x FROM range(14000) t(i)");
  }

  @AfterAll
  static void close() throws SQLException {
    oracle.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        SUMS + "l JOIN r ON l.x = r.x",
        SUMS + "l LEFT JOIN r ON l.k = r.k AND (l.id + r.id) % 9001 < 2",
        SUMS + "l FULL JOIN r ON l.k IS NOT DISTINCT FROM r.k AND l.id > r.id",
        SUMS + "l JOIN r ON l.id::INTEGER = r.id AND l.k::INTEGER >= r.k",
        SUMS + "l ASOF LEFT JOIN r ON l.k = r.k AND l.id >= r.id",
        SUMS + "(FROM l WHERE id % 50 = 0) l ASOF JOIN r ON l.id < r.id",
        "SELECT count(*), sum(id) FROM l SEMI JOIN r ON l.k = r.k AND l.x < r.x",
        "SELECT count(*), sum(id) FROM l ANTI JOIN r ON l.k = r.k AND l.id + 5 = r.id % 7 + l.k",
        "SELECT k IN (SELECT k FROM r), count(*), sum(id) FROM l GROUP BY ALL",
        "SELECT max((SELECT x FROM r WHERE r.k = l.k AND r.id % 20011 = l.id % 20011 + 0 * r.k AND r.x > l.x)) FROM l"
      })
  void agreesWithDuckDb(String sql) throws SQLException {
    Answer expected = oracle.expected(sql, List.of());
    assertThat(oracle.difference(SETUP, sql, List.of(), expected)).isNull();
    assertThat(oracle.spilledBytes()).isPositive();
  }
}
