package dev.eddy.bench.scan;

import dev.eddy.bench.Contender;
import dev.eddy.bench.checksum.Tally;
import dev.eddy.bench.data.DuckDb;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;

/// DuckDB on its own table or on Parquet. Preparing a statement is not timed.
public final class DuckDbScan implements Contender {
  private final Connection connection;
  private final String table;
  private final Draws draws;
  private Scan scan;
  private PreparedStatement statement;

  private DuckDbScan(Draws draws, Path database, String table) throws SQLException {
    this.draws = draws;
    this.table = table;
    connection = DuckDb.connect(database);
    scan = draws.draw(0).scan();
    statement = connection.prepareStatement(scan.sql(table));
  }

  public static DuckDbScan onTable(Draws draws, Path database) throws SQLException {
    return new DuckDbScan(draws, database, "t");
  }

  public static DuckDbScan onParquet(Draws draws, Path file) throws SQLException {
    return new DuckDbScan(draws, Path.of(""), "read_parquet(" + DuckDb.quote(file) + ")");
  }

  @Override
  public void draw(long number) throws IOException {
    Scan next = draws.draw(number).scan();
    if (next != scan) {
      scan = next;
      try (PreparedStatement _ = statement) {
        statement = connection.prepareStatement(scan.sql(table));
      } catch (SQLException e) {
        throw new IOException(e);
      }
    }
  }

  @Override
  public void run(Tally tally) throws SQLException {
    try (ResultSet rows = statement.executeQuery()) {
      if (scan.use() == Scan.Use.AGGREGATES) {
        DuckDb.addRows(rows, tally);
      } else {
        DuckDb.addSums(rows, tally);
      }
    }
  }

  @Override
  public void close() throws SQLException {
    try (connection) {
      statement.close();
    }
  }
}
