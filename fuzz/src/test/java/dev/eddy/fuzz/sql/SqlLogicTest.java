package dev.eddy.fuzz.sql;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.error.BadQueryException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Compares Eddy with DuckDB, and Eddy's JDBC driver with its API, on the queries of SQLite's
/// sqllogictest, which are read from a jar. The answers in those files are SQLite's, and are not
/// used.
@Tag("slow")
class SqlLogicTest {
  /// How many queries to take from each file, evenly spread.
  private static final int QUERIES = Integer.getInteger("eddy.sqllogictest.queries", 120);

  /// How many files to take from each folder of `random`. The smallest has 14.
  private static final int FILES = Integer.getInteger("eddy.sqllogictest.files", 2);

  @TempDir Path directory;

  private final List<String> failures = new ArrayList<>();

  /// The queries that Eddy refuses, by the start of its message.
  private final Map<String, List<String>> refusals = new HashMap<>();

  private int tried;
  private int answered;

  @Test
  void agreesWithDuckDb() throws IOException, SQLException {
    for (int i = 1; i <= 5; i++) {
      compare("select" + i);
    }
    for (String folder : List.of("aggregates", "expr", "groupby", "select")) {
      for (int i = 0; i < FILES; i++) {
        compare("random/" + folder + "/slt_good_" + i);
      }
    }
    int refused = refusals.values().stream().mapToInt(List::size).sum();
    System.out.printf(
        "%d queries: DuckDB answered %d, Eddy refused %d of those, and %d differ%n",
        tried, answered, refused, failures.size());
    refusals.entrySet().stream()
        .sorted(Comparator.comparingInt(entry -> -entry.getValue().size()))
        .limit(10)
        .forEach(entry ->
            System.out.printf(
                "%6d %s%n       %s%n",
                entry.getValue().size(), entry.getKey(), entry.getValue().getFirst()));
    assertThat(failures).isEmpty();
    assertThat(answered).as("queries that DuckDB answers").isGreaterThan(tried * 3 / 4);
    assertThat(refused).as("queries that Eddy refuses").isLessThanOrEqualTo(answered / 20);
  }

  /// Every statement in these files comes before the first query.
  private void compare(String file) throws IOException, SQLException {
    Path folder = Files.createTempDirectory(directory, "tables");
    try (Oracle oracle = new Oracle(folder, Oracle.Setup.PLAIN);
        Connection driver = DriverManager.getConnection("jdbc:eddy:" + folder)) {
      List<String> queries = new ArrayList<>();
      List<String> tables = new ArrayList<>();
      for (List<String> record : records(file)) {
        String sql =
            record.stream()
                .skip(1)
                .takeWhile(line -> !line.equals("----"))
                .collect(Collectors.joining(" "));
        if (record.getFirst().startsWith("query")) {
          queries.add(sql);
        } else if (record.getFirst().equals("statement ok") && !sql.startsWith("CREATE INDEX")) {
          oracle.run(sql);
          if (sql.startsWith("CREATE TABLE")) {
            tables.add(sql.split("[ (]", -1)[2]);
          }
        }
      }
      for (String table : tables) {
        oracle.load(table);
      }
      int count = Math.min(QUERIES, queries.size());
      for (int i = 0; i < count; i++) {
        compare(oracle, driver, file, queries.get((int) ((long) i * queries.size() / count)));
      }
    }
  }

  /// The lines of each record that is meant for a database like PostgreSQL, without its conditions.
  private static List<List<String>> records(String file) throws IOException {
    try (InputStream in =
        requireNonNull(SqlLogicTest.class.getResourceAsStream("/test/" + file + ".test"))) {
      List<List<String>> records = new ArrayList<>();
      for (String record :
          new String(in.readAllBytes(), StandardCharsets.UTF_8).split("\\R\\R+", -1)) {
        List<String> lines =
            record
                .lines()
                .filter(line -> !line.startsWith("#") && !line.startsWith("skipif"))
                .toList();
        if (!lines.isEmpty()
            && !record.contains("onlyif ")
            && !record.contains("skipif postgresql")) {
          records.add(lines);
        }
      }
      return records;
    }
  }

  private void compare(Oracle oracle, Connection driver, String file, String sql) {
    tried++;
    Answer expected;
    try {
      expected = oracle.expected(sql, List.of());
    } catch (SQLException _) {
      return;
    }
    answered++;
    try {
      // An ORDER BY in these files may leave ties.
      Answer actual = oracle.actual(Oracle.Setup.PLAIN, sql, List.of(), 1).getFirst();
      String difference = actual.sorted().differenceFrom(expected.sorted());
      if (difference != null) {
        failures.add(file + ": " + sql + ": " + difference + "\n");
      }
      Answer driven = throughDriver(driver, sql);
      if (driven == null || !driven.sorted().equals(actual.sorted())) {
        failures.add(file + ": " + sql + ": JDBC gives " + driven + "\n");
      }
    } catch (BadQueryException e) {
      if (throughDriver(driver, sql) != null) {
        failures.add(file + ": " + sql + ": only JDBC answers it\n");
      }
      String reason = String.valueOf(e.getMessage()).lines().findFirst().orElse("");
      refusals
          .computeIfAbsent(
              reason.substring(0, Math.min(reason.length(), 28)), _ -> new ArrayList<>())
          .add(sql + ": " + reason);
    } catch (RuntimeException e) {
      failures.add(file + ": " + sql + ": " + e + "\n");
    }
  }

  /// Null if it is refused.
  private static Answer throughDriver(Connection driver, String sql) {
    try (Statement statement = driver.createStatement()) {
      return Answer.of(statement.executeQuery(sql));
    } catch (SQLException _) {
      return null;
    }
  }
}
