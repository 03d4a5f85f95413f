package dev.eddy.bench.lookup;

import dev.eddy.bench.checksum.ArrowSums;
import dev.eddy.bench.checksum.Tally;
import dev.eddy.bench.data.DuckDb;
import dev.eddy.bench.data.Features;
import dev.vortex.arrow.ArrowAllocation;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collections;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.duckdb.DuckDBResultSet;

/// DuckDB on its own table, with one thread and a prepared statement. Ticks and features have an
/// index on their key. A few rows come fastest through JDBC's getters, and many through Arrow.
final class DuckDbServer implements Server {
  private static final String TICK = "SELECT symbol, epoch_ns(ts), price, bid, ask, size FROM t";

  private final Lookup lookup;
  private final Connection connection;
  private final PreparedStatement statement;

  DuckDbServer(Lookup lookup, Path database) throws SQLException {
    this.lookup = lookup;
    connection = DuckDb.connect(database);
    statement = connection.prepareStatement(sql(lookup));
  }

  private static String sql(Lookup lookup) {
    return switch (lookup) {
      case POINT -> "FROM t WHERE l_orderkey = ?";
      case TAKE -> throw new IllegalArgumentException("DuckDB does not take rows by number");
      case RANGE -> "FROM t WHERE l_orderkey BETWEEN ? AND ?";
      case QUOTE ->
          TICK + " WHERE symbol = ? AND ts <= make_timestamp_ns(?) ORDER BY ts DESC LIMIT 1";
      case NEWEST -> TICK + " WHERE symbol = ? ORDER BY ts DESC LIMIT " + Lookup.NEWEST_ROWS;
      case BARS ->
          """
          SELECT time_bucket(INTERVAL '1 minute', ts) AS minute,
            first(price), max(price), min(price), last(price), sum(size)::BIGINT
          FROM t WHERE symbol = ? GROUP BY minute ORDER BY minute
          """;
      case VOLUME ->
          """
          SELECT symbol, sum(size)::BIGINT FROM t
          WHERE ts BETWEEN make_timestamp_ns(?) AND make_timestamp_ns(?) GROUP BY symbol
          """;
      case FEATURES ->
          "SELECT %s FROM t WHERE id IN (%s)"
              .formatted(
                  String.join(", ", Features.WANTED),
                  String.join(", ", Collections.nCopies(Request.FEATURE_IDS, "?")));
    };
  }

  @Override
  public void answer(Request request, Tally tally) throws IOException, SQLException {
    bind(request);
    try (ResultSet rows = statement.executeQuery()) {
      switch (lookup) {
        case POINT, QUOTE, NEWEST -> DuckDb.addRows(rows, tally);
        default -> addBatches((DuckDBResultSet) rows, tally);
      }
    }
  }

  private void bind(Request request) throws SQLException {
    switch (lookup) {
      case POINT, TAKE -> statement.setLong(1, request.from);
      case RANGE, VOLUME -> {
        statement.setLong(1, request.from);
        statement.setLong(2, request.to);
      }
      case QUOTE -> {
        statement.setString(1, request.symbol);
        statement.setLong(2, request.to);
      }
      case NEWEST, BARS -> statement.setString(1, request.symbol);
      case FEATURES -> {
        for (int i = 0; i < request.ids.length; i++) {
          statement.setString(i + 1, request.ids[i].toString());
        }
      }
    }
  }

  private static void addBatches(DuckDBResultSet rows, Tally tally)
      throws IOException, SQLException {
    try (ArrowReader reader =
        (ArrowReader) rows.arrowExportStream(ArrowAllocation.rootAllocator(), 8_192)) {
      while (reader.loadNextBatch()) {
        VectorSchemaRoot batch = reader.getVectorSchemaRoot();
        ArrowSums.add(batch, 0, batch.getRowCount(), tally);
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
