package dev.eddy.bench;

import dev.eddy.Eddy;
import dev.eddy.TableWriter;
import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/// The same loops over Eddy's JDBC driver and DuckDB's, on one thread. DuckDB reads its own table
/// in memory, and gets the better of its streaming and its materialized results.
public final class JdbcBenchmark {
  private static final int ROWS = 10_000_000;
  private static final int LOOKUPS = 2000;
  private static final int RUNS = 5;
  private static final String ROWS_SQL =
      """
      SELECT range AS id, (hash(range) % 1000000)::BIGINT AS size, (hash(range + 1) % 100000) / 64 AS price,
        ((hash(range + 2) % 100000) / 100)::DECIMAL(12, 2) AS fee, 'S' || hash(range + 3) % 5000 AS symbol
      FROM range(10000000)\
      """;

  private record Row(long id, long size, double price, BigDecimal fee, String symbol) {}

  private interface Getter {
    double get(ResultSet row) throws SQLException;
  }

  /// Returns a checksum.
  private interface Work {
    double on(Connection connection) throws SQLException;
  }

  private JdbcBenchmark() {}

  public static void main(String[] arguments) throws IOException, SQLException {
    Path folder = Files.createTempDirectory("eddy-jdbc");
    Path file = folder.resolve("t.vortex");
    try (Connection streaming = duckDb(true);
        Connection materializing = duckDb(false);
        Connection eddy = DriverManager.getConnection("jdbc:eddy:" + folder)) {
      copy(streaming, file);
      Map<String, Work> works = new LinkedHashMap<>();
      works.put("`getLong`", sum("size", row -> (double) row.getLong(1)));
      works.put("`getDouble`", sum("price", row -> row.getDouble(1)));
      works.put("`getLong` by name", sum("size", row -> (double) row.getLong("size")));
      works.put("`getBigDecimal`", sum("fee", row -> row.getBigDecimal(1).signum()));
      works.put("`getString`", sum("symbol", row -> row.getString(1).length()));
      works.put("`SELECT sum(size)`", sum("sum(size)", row -> row.getDouble(1)));
      works.put(LOOKUPS + " keys, each prepared anew", JdbcBenchmark::lookUp);
      System.out.printf("| %,d rows | Eddy, ms | DuckDB, ms | Ratio |%n|---|--:|--:|--:|%n", ROWS);
      for (Map.Entry<String, Work> work : works.entrySet()) {
        double[] millis = race(work.getValue(), List.of(eddy, streaming, materializing));
        double peer = Math.min(millis[1], millis[2]);
        System.out.printf(
            "| %s | %.1f | %.1f | %.1f× |%n", work.getKey(), millis[0], peer, peer / millis[0]);
      }
    } finally {
      Files.deleteIfExists(file);
      Files.delete(folder);
    }
  }

  private static Connection duckDb(boolean streams) throws SQLException {
    Properties options = new Properties();
    options.setProperty("jdbc_stream_results", String.valueOf(streams));
    options.setProperty("autoinstall_known_extensions", "false");
    options.setProperty("threads", "1");
    Connection connection = DriverManager.getConnection("jdbc:duckdb:", options);
    try (Statement statement = connection.createStatement()) {
      statement.execute("CREATE TABLE t AS " + ROWS_SQL);
      statement.execute("CREATE INDEX by_id ON t (id)");
    }
    return connection;
  }

  private static void copy(Connection from, Path file) throws SQLException {
    Schema schema = Schema.of(Row.class).with("fee", DataType.decimal(12, 2));
    try (Eddy eddy = Eddy.create();
        TableWriter writer = eddy.write(file, schema).index("id").open();
        Statement statement = from.createStatement();
        ResultSet rows = statement.executeQuery("FROM t")) {
      while (rows.next()) {
        writer.append(
            new Row(
                rows.getLong(1),
                rows.getLong(2),
                rows.getDouble(3),
                rows.getBigDecimal(4),
                rows.getString(5)));
      }
      writer.commit();
    }
  }

  private static Work sum(String column, Getter getter) {
    return connection -> {
      double sum = 0;
      try (Statement statement = connection.createStatement();
          ResultSet rows = statement.executeQuery("SELECT " + column + " FROM t")) {
        while (rows.next()) {
          sum += getter.get(rows);
        }
      }
      return sum;
    };
  }

  private static double lookUp(Connection connection) throws SQLException {
    SplittableRandom random = new SplittableRandom(1);
    double sum = 0;
    for (int i = 0; i < LOOKUPS; i++) {
      try (PreparedStatement statement =
          connection.prepareStatement("SELECT price, symbol FROM t WHERE id = ?")) {
        statement.setLong(1, random.nextInt(ROWS));
        try (ResultSet rows = statement.executeQuery()) {
          while (rows.next()) {
            sum += rows.getDouble(1) + rows.getString(2).length();
          }
        }
      }
    }
    return sum;
  }

  /// Runs them in turn, checks that they agree, and returns the median of each.
  private static double[] race(Work work, List<Connection> connections)
      throws IOException, SQLException {
    double[][] millis = new double[connections.size()][RUNS];
    Set<Double> checksums = new HashSet<>();
    for (Connection connection : connections) {
      Warming.run(Duration.ofMillis(300), () -> checksums.add(work.on(connection)));
    }
    for (int run = 0; run < RUNS; run++) {
      for (int i = 0; i < millis.length; i++) {
        long start = System.nanoTime();
        checksums.add(work.on(connections.get(i)));
        millis[i][run] = (System.nanoTime() - start) / 1e6;
      }
    }
    if (checksums.size() != 1) {
      throw new IllegalStateException("the drivers disagree: " + checksums);
    }
    return Stream.of(millis)
        .mapToDouble(runs -> Arrays.stream(runs).sorted().toArray()[RUNS / 2])
        .toArray();
  }
}
