package dev.eddy.bench.question;

import dev.eddy.bench.Contender;
import dev.eddy.bench.checksum.Tally;
import dev.eddy.bench.data.Dice;
import dev.eddy.bench.data.DuckDb;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.StringJoiner;

/// DuckDB on its own table. It is spared handing over rows: an outer query sums every column.
public final class DuckDbQuestion implements Contender {
  private final Connection connection;
  private final PreparedStatement statement;

  private final double scale;
  private final Dice dice = new Dice(0);
  private final long[] keys;

  public DuckDbQuestion(Question question, Path database) throws SQLException {
    this(question.sql(), 0, 1, database);
    if (!question.order().isEmpty()) {
      checkThatItSorts(summed(question.sql()));
    }
  }

  public DuckDbQuestion(SqlQuestion question, double scale, Path database) throws SQLException {
    this(question.sql(), question.keys(), scale, database);
  }

  private DuckDbQuestion(String sql, int keyCount, double scale, Path database)
      throws SQLException {
    this.scale = scale;
    keys = new long[keyCount];
    connection = DuckDb.connect(database);
    statement = connection.prepareStatement(summed(sql));
  }

  private String summed(String query) throws SQLException {
    StringJoiner sums = new StringJoiner(", ").add("count(*)");
    StringJoiner names = new StringJoiner(", ");
    try (PreparedStatement plain = connection.prepareStatement(query)) {
      ResultSetMetaData columns = plain.getMetaData();
      for (int column = 1; column <= columns.getColumnCount(); column++) {
        String name = "c" + column;
        names.add(name);
        sums.add("sum(" + asInteger(name, columns.getColumnType(column)) + ")");
      }
    }
    return "SELECT " + sums + " FROM (" + query + "\n) AS answer(" + names + ")";
  }

  private static String asInteger(String column, int type) {
    return switch (type) {
      case Types.VARCHAR -> "strlen(" + column + ") * 256 + ascii(" + column + ")";
      case Types.DOUBLE -> "CAST(" + column + " * " + Question.DOUBLE_SCALE + " AS BIGINT)";
      case Types.DATE -> column + " - DATE '1970-01-01'";
      case Types.TIMESTAMP -> "epoch_us(" + column + ")";
      default -> column;
    };
  }

  /// The sums do not depend on the order, so an optimizer would be right to drop the sort.
  private void checkThatItSorts(String sql) throws SQLException {
    try (Statement explain = connection.createStatement();
        ResultSet plan = explain.executeQuery("EXPLAIN (FORMAT json) " + sql)) {
      if (!plan.next() || !plan.getString(2).matches("(?s).*(ORDER_BY|TOP_N).*")) {
        throw new IllegalStateException("DuckDB's plan has no sort: " + sql);
      }
    }
  }

  @Override
  public void draw(long number) {
    SqlQuestion.draw(number, scale, dice, keys);
  }

  @Override
  public void run(Tally tally) throws SQLException {
    for (int i = 0; i < keys.length; i++) {
      statement.setLong(i + 1, keys[i]);
    }
    try (ResultSet sums = statement.executeQuery()) {
      DuckDb.addSums(sums, tally);
    }
  }

  @Override
  public void close() throws SQLException {
    try (connection) {
      statement.close();
    }
  }
}
