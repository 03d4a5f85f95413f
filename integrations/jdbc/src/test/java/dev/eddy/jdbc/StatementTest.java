package dev.eddy.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.eddy.Catalog;
import dev.eddy.Eddy;
import dev.eddy.EngineStats;
import dev.eddy.LiveTable;
import dev.eddy.data.Schema;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.sql.Types;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.LongStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// The life of statements and results: streaming, limits, failures, cancelling and closing.
@Timeout(60)
class StatementTest extends Market {
  record Id(long id) {}

  private static final String ENDLESS =
      "SELECT sum(xor(a.id, b.id) + c.id) FROM ids a, ids b, ids c WHERE a.id + b.id > c.id";

  @BeforeEach
  void writeIds() throws IOException {
    write("ids.vortex", LongStream.range(0, 20_000).mapToObj(Id::new).toList());
  }

  private EngineStats stats() throws SQLException {
    return connection.unwrap(Eddy.class).stats();
  }

  @Test
  void rowsStreamAndKnowTheirPlace() throws SQLException {
    ResultSet result = connection.createStatement().executeQuery("SELECT id FROM ids");
    assertThat(stats().executionsFinished()).isZero();
    assertThat(result.isBeforeFirst()).isTrue();
    assertState("24000", () -> result.getLong(1));
    long sum = 0;
    for (int number = 1; result.next(); number++) {
      assertThat(result.getRow()).isEqualTo(number);
      assertThat(result.isFirst()).isEqualTo(number == 1);
      sum += result.getLong(1);
    }
    assertThat(sum).isEqualTo(199_990_000);
    assertThat(result.next()).isFalse();
    assertThat(result.isAfterLast()).isTrue();
    assertThat(result.getRow()).isZero();
    assertState("24000", () -> result.getLong(1));
    ResultSet none = connection.createStatement().executeQuery("FROM ids WHERE id < 0");
    assertThat(none.isBeforeFirst() || none.next() || none.isAfterLast()).isFalse();
  }

  @Test
  void twoResultsOfOneStatementTextAreApart() throws SQLException {
    String sql = "SELECT id FROM ids WHERE id >= ? ORDER BY id";
    PreparedStatement first = connection.prepareStatement(sql);
    PreparedStatement second = connection.prepareStatement(sql);
    first.setInt(1, 19_998);
    ResultSet open = first.executeQuery();
    assertState("07001", second::executeQuery);
    second.setInt(1, 5);
    second.setMaxRows(5000);
    assertThat(strings(second.executeQuery(), 1)).hasSize(5000).startsWith("5").endsWith("5004");
    assertThat(strings(open, 1)).containsExactly("19998", "19999");
    assertThat(first.getParameterMetaData().getParameterType(1)).isEqualTo(Types.BIGINT);
    assertThat(first.getMetaData().getColumnLabel(1)).isEqualTo("id");
    first.clearParameters();
    assertState("07001", first::executeQuery);
    assertState("07009", () -> first.setInt(0, 1));
    assertState("07001", () -> connection.createStatement().executeQuery(sql));
  }

  @Test
  void failuresHaveTheirStatesAndLeaveTheConnectionUsable() throws SQLException {
    Statement statement = connection.createStatement();
    assertState("42000", () -> statement.execute("SELEC 1"));
    assertState("42000", () -> statement.execute("SELECT nothing FROM trades"));
    assertThatThrownBy(() -> statement.execute("FROM trade")).hasMessageContaining("[ids, trades]");
    assertState("22000", () -> statement.execute("SELECT symbol::INTEGER FROM trades"));
    for (ThrowingCallable lacking :
        List.<ThrowingCallable>of(
            () -> statement.execute("DELETE FROM trades"),
            () -> statement.executeUpdate("DELETE FROM trades"),
            () -> connection.prepareStatement("INSERT INTO trades VALUES (?)"),
            () -> connection.prepareCall("x"),
            () -> connection.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE),
            () ->
                connection.createStatement(
                    ResultSet.TYPE_SCROLL_INSENSITIVE, ResultSet.CONCUR_READ_ONLY),
            () -> row("FROM trades").previous(),
            () -> row("FROM trades").updateInt(1, 1))) {
      assertThatThrownBy(lacking).isInstanceOf(SQLFeatureNotSupportedException.class);
    }
    assertThat(statement.execute("SELECT count(*) FROM trades;")).isTrue();
    assertThat(strings(statement.getResultSet(), 1)).containsExactly("3");
    assertThat(statement.getMoreResults()).isFalse();
    assertThat(statement.getUpdateCount()).isEqualTo(-1);
  }

  @Test
  void aFailureAmongTheRowsNeverPassesForTheirEnd() throws SQLException {
    ResultSet result = row("SELECT id::SMALLINT * 2::SMALLINT FROM ids");
    assertState("22000", () -> strings(result, 1));
    assertState("HY010", result::next);
  }

  @Test
  void aTimeoutEndsAStatementAndNotTheNext() throws SQLException {
    Statement statement = connection.createStatement();
    statement.setQueryTimeout(1);
    assertThatThrownBy(() -> statement.executeQuery(ENDLESS))
        .isInstanceOf(SQLTimeoutException.class);
    assertThat(strings(statement.executeQuery("SELECT 1"), 1)).containsExactly("1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"cancel", "close", "abort"})
  void anotherThreadCanStopAStatement(String how) throws Exception {
    Statement statement = connection.createStatement();
    EngineStats stats = stats();
    try (ExecutorService other = Executors.newSingleThreadExecutor()) {
      Future<?> running =
          other.submit(() -> assertState("57014", () -> statement.executeQuery(ENDLESS)));
      while (stats.operatorBytes() == 0 && !running.isDone()) {
        Thread.sleep(1);
      }
      switch (how) {
        case "cancel" -> statement.cancel();
        case "close" -> statement.close();
        default -> connection.abort(Runnable::run);
      }
      running.get();
    }
    if (!how.equals("abort")) {
      assertThat(strings("SELECT count(*) FROM ids")).containsExactly("20000");
    }
  }

  @Test
  void closingCascadesDownAndOnRequestUp() throws SQLException {
    ResultSet result = row("FROM ids");
    Statement once = connection.createStatement();
    once.closeOnCompletion();
    once.executeQuery("FROM ids");
    once.executeQuery("FROM ids").close();
    assertThat(once.isClosed()).isTrue();
    connection.close();
    assertThat(result.isClosed() && result.getStatement().isClosed()).isTrue();
    assertState("HY010", () -> result.getLong(1));
    assertState("08003", connection::createStatement);
    assertThat(connection.isValid(0)).isFalse();
  }

  @Test
  void idlePlansAreBounded() throws SQLException {
    for (int i = 0; i < 600; i++) {
      assertThat(strings("SELECT size FROM trades WHERE size > " + -i)).hasSize(3);
    }
    assertThat(stats().largestHolders(1000)).hasSizeLessThan(140);
  }

  @Test
  void aDataSourceReadsACatalogAndItsLiveTables() throws SQLException {
    LiveTable live = eddy.live(folder.resolve("_live"), Schema.of(Id.class)).open();
    Catalog catalog = eddy.catalog();
    try (Connection own = new EddyDataSource(catalog).getConnection()) {
      catalog.add("live", live);
      PreparedStatement count = own.prepareStatement("SELECT count(*) FROM live");
      assertThat(strings(count.executeQuery(), 1)).containsExactly("0");
      live.appender().append(new Id(1)).commit();
      assertThat(strings(count.executeQuery(), 1)).containsExactly("1");
      assertThat(strings(own.getMetaData().getColumns(null, null, "%", "%"), 4))
          .containsExactly("id");
      live.close();
      assertThatThrownBy(count::executeQuery)
          .isInstanceOf(SQLException.class)
          .hasMessageContaining("closed");
    }
    assertThat(eddy.table(Id.class, List.of()).rowCount()).isZero();
  }
}
