package dev.eddy.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.eddy.Eddy;
import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/// A folder with a table of trades, and a connection to it.
abstract class Market {
  record Trade(String symbol, Instant ts, BigDecimal price, long size) {}

  static final Instant OPEN = Instant.parse("2024-03-04T09:30:00.123456Z");
  static final List<Trade> TRADES =
      List.of(
          new Trade("ACME", OPEN, new BigDecimal("9.50"), 100),
          new Trade("ZORG", OPEN.plusSeconds(1), new BigDecimal("3.25"), 700),
          new Trade("ACME", OPEN.plusSeconds(2), null, 250));

  @TempDir Path folder;
  final Eddy eddy = Eddy.create();
  Connection connection;

  @BeforeEach
  void connect() throws Exception {
    write("trades.vortex", TRADES);
    connection = DriverManager.getConnection(url());
  }

  @AfterEach
  void close() throws SQLException {
    connection.close();
    eddy.close();
  }

  String url() {
    return "jdbc:eddy:" + folder;
  }

  void write(String name, List<? extends Record> rows) throws IOException {
    Schema schema = Schema.of(rows.getFirst().getClass());
    if (schema.indexOf("price") >= 0) {
      schema = schema.with("price", DataType.decimal(10, 2).nullable());
    }
    Files.createDirectories(folder.resolve(name).getParent());
    eddy.write(folder.resolve(name), schema).writeAll(rows);
  }

  /// A result on its first row.
  ResultSet row(String sql) throws SQLException {
    ResultSet result = connection.createStatement().executeQuery(sql);
    assertThat(result.next()).isTrue();
    return result;
  }

  List<String> strings(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      return strings(statement.executeQuery(sql), 1);
    }
  }

  static List<String> strings(ResultSet result, int column) throws SQLException {
    List<String> values = new ArrayList<>();
    while (result.next()) {
      values.add(result.getString(column));
    }
    return values;
  }

  static void assertState(String state, ThrowingCallable call) {
    assertThatThrownBy(call)
        .isInstanceOfSatisfying(
            SQLException.class, e -> assertThat(e.getSQLState()).as(e.toString()).isEqualTo(state));
  }
}
