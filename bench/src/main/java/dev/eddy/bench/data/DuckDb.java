package dev.eddy.bench.data;

import dev.eddy.bench.checksum.Tally;
import dev.vortex.api.Partition;
import dev.vortex.api.ScanOptions;
import dev.vortex.arrow.ArrowAllocation;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.LocalDate;
import java.util.Iterator;
import org.apache.arrow.c.ArrowArrayStream;
import org.apache.arrow.c.Data;
import org.apache.arrow.memory.BufferAllocator;
import org.duckdb.DuckDBConnection;

/// DuckDB's databases and its results. It has one thread.
public final class DuckDb {
  private DuckDb() {}

  public static Connection connect(Path database) throws SQLException {
    Connection connection = DriverManager.getConnection("jdbc:duckdb:" + database);
    try (Statement statement = connection.createStatement()) {
      statement.execute(
          "SET autoinstall_known_extensions = false; SET threads = 1; SET parquet_metadata_cache = true");
    }
    return connection;
  }

  public static String quote(Object text) {
    return "'" + text.toString().replace("'", "''") + "'";
  }

  /// Copies a Vortex file, as the reference reads it, to a new table.
  ///
  /// @param key the columns of a unique index, or empty for none
  static void load(Path file, Path database, String table, String key)
      throws IOException, SQLException {
    BufferAllocator allocator = ArrowAllocation.rootAllocator();
    Iterator<Partition> partitions =
        Reference.open(file).scan(ScanOptions.builder().ordered(true).build());
    try (Connection connection = connect(database);
        Statement statement = connection.createStatement()) {
      for (int part = 0; partitions.hasNext(); part++) {
        try (ArrowArrayStream stream = ArrowArrayStream.allocateNew(allocator)) {
          Data.exportArrayStream(allocator, partitions.next().scanArrow(allocator), stream);
          ((DuckDBConnection) connection).registerArrowStream("part" + part, stream);
          statement.execute(
              (part == 0 ? "CREATE TABLE " + table + " AS" : "INSERT INTO " + table)
                  + " FROM part"
                  + part);
          statement.execute("DROP VIEW part" + part);
        }
      }
      if (!key.isEmpty()) {
        statement.execute("CREATE UNIQUE INDEX %s_key ON %s (%s)".formatted(table, table, key));
      }
      statement.execute("CHECKPOINT");
    }
  }

  /// Writes Parquet with DuckDB's default settings, which include Snappy.
  static void export(Path database, Path parquet) throws SQLException {
    try (Connection connection = connect(database);
        Statement statement = connection.createStatement()) {
      statement.execute("COPY t TO " + quote(parquet) + " (FORMAT parquet)");
    }
  }

  public static void addRows(ResultSet rows, Tally tally) throws SQLException {
    int[] types = new int[rows.getMetaData().getColumnCount()];
    for (int column = 0; column < types.length; column++) {
      types[column] = rows.getMetaData().getColumnType(column + 1);
    }
    while (rows.next()) {
      tally.addRows(1);
      for (int column = 0; column < types.length; column++) {
        tally.addSum(column, value(rows, column + 1, types[column]));
      }
    }
  }

  /// Adds a result of one row: a count of rows, and then the sum of each column.
  public static void addSums(ResultSet sums, Tally tally) throws SQLException {
    sums.next();
    tally.addRows(sums.getLong(1));
    for (int column = 2; column <= sums.getMetaData().getColumnCount(); column++) {
      tally.addSum(column - 2, value(sums, column, sums.getMetaData().getColumnType(column)));
    }
  }

  private static long value(ResultSet row, int column, int type) throws SQLException {
    return switch (type) {
      case Types.VARCHAR -> {
        String ascii = row.getString(column);
        yield Tally.ofString(ascii.length(), (byte) ascii.charAt(0));
      }
      case Types.DOUBLE -> {
        double value = row.getDouble(column);
        yield row.wasNull() ? 0 : Double.doubleToRawLongBits(value);
      }
      case Types.DECIMAL ->
          row.getObject(column) == null ? 0 : row.getBigDecimal(column).unscaledValue().longValue();
      case Types.DATE -> ((LocalDate) row.getObject(column)).toEpochDay();
      case Types.OTHER -> row.getObject(column) instanceof BigInteger sum ? sum.longValue() : 0;
      default -> row.getLong(column);
    };
  }
}
