package dev.eddy.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.jdbc.BadSqlGrammarException;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;
import sqlline.SqlLine;

/// The driver under a pool, a framework and a shell that know nothing of Eddy.
@Timeout(120)
class ToolsTest extends Market {
  private HikariDataSource pool() {
    HikariConfig config = new HikariConfig();
    config.setJdbcUrl(url());
    config.setMaximumPoolSize(4);
    return new HikariDataSource(config);
  }

  @Test
  void aPoolServesManyThreadsWhileAFileIsReplaced() throws Exception {
    record Id(long id) {}
    write("ids.vortex", List.of(new Id(0), new Id(0)));
    List<Future<?>> requests = new ArrayList<>();
    try (HikariDataSource pool = pool();
        ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
      for (long version = 1; version <= 20; version++) {
        write("ids.vortex", List.of(new Id(version), new Id(version)));
        long written = version;
        for (int i = 0; i < 50; i++) {
          requests.add(
              threads.submit(() -> {
                try (Connection pooled = pool.getConnection();
                    PreparedStatement statement =
                        pooled.prepareStatement("SELECT min(a.id), max(b.id) FROM ids a, ids b");
                    ResultSet result = statement.executeQuery()) {
                  assertThat(result.next()).isTrue();
                  assertThat(result.getLong(1))
                      .isEqualTo(result.getLong(2))
                      .isGreaterThanOrEqualTo(written);
                }
                return null;
              }));
        }
      }
      for (Future<?> request : requests) {
        request.get();
      }
    }
  }

  @Test
  void springMapsRowsAndTranslatesFailures() {
    try (HikariDataSource pool = pool()) {
      JdbcClient client = JdbcClient.create(pool);
      assertThat(
              client
                  .sql(
                      "SELECT * FROM trades WHERE symbol IN (:symbols) AND ts >= :since ORDER BY ts")
                  .param("symbols", List.of("ACME", "NONE"))
                  .param("since", OPEN)
                  .query(Trade.class)
                  .list())
          .containsExactly(TRADES.get(0), TRADES.get(2));
      assertThat(
              client
                  .sql("SELECT symbol FROM trades WHERE price IS NOT DISTINCT FROM ?")
                  .param(null)
                  .query()
                  .singleRow())
          .isEqualTo(Map.of("symbol", "ACME"));
      TransactionTemplate transaction =
          new TransactionTemplate(new DataSourceTransactionManager(pool));
      transaction.setReadOnly(true);
      transaction.setTimeout(30);
      Long total =
          transaction.execute(
              _ -> client.sql("SELECT sum(size) FROM trades").query(Long.class).single());
      assertThat(total).isEqualTo(1050);
      assertThatThrownBy(() -> client.sql("SELECT nothing FROM trades").query().listOfRows())
          .isInstanceOf(BadSqlGrammarException.class);
      assertThatThrownBy(
              () -> client.sql("SELECT symbol::INTEGER FROM trades").query().listOfRows())
          .isInstanceOf(DataIntegrityViolationException.class);
    }
  }

  @Test
  void sqlLineListsAndQueriesWithItsDefaults() throws IOException {
    Path script =
        Files.writeString(
            folder.resolve("script.sql"),
            """
            !tables
            !columns trades
            !primarykeys trades
            !dbinfo
            SELECT symbol, ts, price FROM trades WHERE size > 500;
            """);
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    SqlLine shell = new SqlLine();
    shell.setOutputStream(printed);
    shell.setErrorStream(printed);
    String[] arguments = {
      "-u",
      url(),
      "-n",
      "",
      "-p",
      "",
      "--outputformat=csv",
      "--historyfile=" + folder.resolve(".history"),
      "--run=" + script
    };
    SqlLine.Status status = shell.begin(arguments, InputStream.nullInputStream(), false);
    assertThat(printed.toString(UTF_8))
        .contains("getDatabaseProductName", "'trades','TABLE'", "'trades','price','3','DECIMAL'")
        .contains("'ZORG','2024-03-04T09:30:01.123456", "'3.25'")
        .doesNotContainIgnoringCase("error");
    assertThat(status).isEqualTo(SqlLine.Status.OK);
  }
}
