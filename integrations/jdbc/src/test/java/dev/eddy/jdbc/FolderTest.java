package dev.eddy.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.eddy.Appender;
import dev.eddy.Eddy;
import dev.eddy.LiveTable;
import dev.eddy.data.Schema;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.List;
import java.util.Properties;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/// Which tables a folder has, and how connections follow its changes.
class FolderTest extends Market {
  record Id(long id) {}

  private List<String> tables(String pattern) throws SQLException {
    return strings(connection.getMetaData().getTables(null, null, pattern, null), 3);
  }

  @Test
  void filesSubfoldersAndLiveTablesAreTables() throws Exception {
    write("my ids.v2.VTX", List.of(new Id(1)));
    write("by_day/day=2024-03-04/0.vortex", List.of(new Id(2)));
    write("_staging/0.vortex", List.of(new Id(3)));
    write("._trades.vortex", List.of(new Id(4)));
    Files.writeString(Files.createDirectory(folder.resolve("notes")).resolve("a.txt"), "text");
    eddy.live(folder.resolve("byXday"), Schema.of(Id.class))
        .open()
        .appender()
        .append(new Id(5))
        .commit();
    assertThat(tables(null)).containsExactly("byXday", "by_day", "my ids.v2", "trades");
    assertThat(tables("BY_DAY")).containsExactly("byXday", "by_day");
    assertThat(tables("by\\_%")).containsExactly("by_day");
    assertThat(strings("FROM \"my ids.v2\"")).containsExactly("1");
    assertThat(strings("SELECT day FROM By_Day")).containsExactly("2024-03-04");
    assertThat(strings("WITH notes AS (FROM byxday) FROM notes")).containsExactly("5");
    assertState("42000", () -> strings("FROM '" + folder.resolve("_staging/0.vortex") + "'"));
  }

  @Test
  void eachStatementSeesTheFilesAsTheyAre() throws Exception {
    write("one.vortex", List.of(new Id(1)));
    write("many/0.vortex", List.of(new Id(10)));
    LiveTable live = eddy.live(folder.resolve("live"), Schema.of(Id.class)).open();
    Appender in = live.appender();
    PreparedStatement sum =
        connection.prepareStatement(
            "SELECT sum(id) FROM (FROM one UNION ALL FROM many UNION ALL FROM live)");
    assertThat(strings(sum.executeQuery(), 1)).containsExactly("11");
    write("one.vortex", List.of(new Id(2)));
    assertThat(strings(sum.executeQuery(), 1)).containsExactly("12");
    write("many/1.vortex", List.of(new Id(10)));
    assertThat(strings(sum.executeQuery(), 1)).containsExactly("22");
    for (int commits = 1; commits <= 6; commits++) {
      in.append(new Id(100)).commit();
      if (commits % 3 == 0) {
        live.seal();
      }
      assertThat(strings(sum.executeQuery(), 1)).containsExactly(commits + "22");
    }
    Files.delete(folder.resolve("one.vortex"));
    assertThatThrownBy(sum::executeQuery).hasMessageContaining("unknown table");
  }

  @Test
  void anOpenResultKeepsItsRowsWhenTheColumnsChange() throws Exception {
    write("ids.vortex", LongStream.range(0, 20_000).mapToObj(Id::new).toList());
    ResultSet old = row("FROM ids");
    write("ids.vortex", TRADES);
    assertThat(strings("FROM ids")).containsExactly("ACME", "ZORG", "ACME");
    assertThat(strings(old, 1)).hasSize(19_999).endsWith("19999");
    assertThat(strings("FROM ids")).hasSize(3);
  }

  @Test
  void aDamagedOrAmbiguousTableFailsOnlyItsOwnStatements() throws Exception {
    Files.writeString(
        folder.resolve("broken.vortex"), "not a Vortex file, but long enough to be one");
    write("twice.vortex", List.of(new Id(1)));
    write("twice/0.vortex", List.of(new Id(2)));
    assertState("XX001", () -> strings("FROM broken"));
    assertThatThrownBy(() -> strings("FROM twice")).hasMessageContaining("twice.vortex");
    assertThat(strings("SELECT count(*) FROM trades")).containsExactly("3");
    assertThat(strings(connection.getMetaData().getColumns(null, "", "%", "si%"), 3))
        .containsExactly("trades");
    assertState("XX001", () -> connection.getMetaData().getColumns(null, null, "broken", null));
  }

  @Test
  void connectionsShareAnEngineUntilTheLastCloses() throws SQLException {
    Eddy shared = connection.unwrap(Eddy.class);
    try (Connection second = DriverManager.getConnection(url() + "/.", "user", "password")) {
      assertThat(second.unwrap(Eddy.class)).isSameAs(shared);
    }
    Properties small = new Properties();
    small.put("memoryLimit", 64 << 20);
    assertState("08001", () -> DriverManager.getConnection(url(), small));
    assertThat(strings("SELECT count(*) FROM trades")).containsExactly("3");
    connection.close();
    assertThatThrownBy(() -> shared.open(folder)).hasMessageContaining("closed");
    try (Connection fresh = DriverManager.getConnection(url(), small)) {
      assertThat(fresh.unwrap(Eddy.class).stats().memoryLimit()).isEqualTo(64 << 20);
    }
  }

  @Test
  void aBadUrlOrPropertyIsNamed() {
    for (String path : List.of("", folder + "/missing", folder + "/trades.vortex", "a\0b")) {
      assertState("08001", () -> DriverManager.getConnection("jdbc:eddy:" + path));
    }
    Properties bad = new Properties();
    bad.setProperty("memoryLimit", "1GB");
    assertThatThrownBy(() -> DriverManager.getConnection(url(), bad))
        .hasMessage("memoryLimit cannot be 1GB: it takes a whole number");
  }

  @Test
  void metadataDescribesColumnsAndNamesTypesThatCast() throws SQLException {
    DatabaseMetaData about = connection.getMetaData();
    ResultSet price = about.getColumns(null, null, "trades", "price");
    assertThat(price.next()).isTrue();
    assertThat(
            Stream.of("DATA_TYPE", "COLUMN_SIZE", "DECIMAL_DIGITS", "NULLABLE", "ORDINAL_POSITION")
                .map(name -> number(price, name)))
        .containsExactly(Types.DECIMAL, 10, 2, DatabaseMetaData.columnNullable, 3);
    assertThat(price.getString("IS_GENERATEDCOLUMN")).isEqualTo("NO");
    int count = 0;
    for (ResultSet types = about.getTypeInfo(); types.next(); count++) {
      ResultSetMetaData cast = row("SELECT CAST(NULL AS " + types.getString(1) + ")").getMetaData();
      assertThat(cast.getColumnTypeName(1)).isEqualTo(types.getString("TYPE_NAME"));
      assertThat(cast.getColumnType(1)).isEqualTo(types.getInt("DATA_TYPE"));
    }
    assertThat(count).isEqualTo(19);
    assertThat(about.getDriverVersion()).isEqualTo(System.getProperty("eddy.version"));
  }

  private static int number(ResultSet row, String column) {
    try {
      return row.getInt(column);
    } catch (SQLException e) {
      throw new AssertionError(e);
    }
  }

  /// Tools call whichever they like, with nulls.
  @Test
  void everyQuestionOfMetadataHasAnAnswer() throws Exception {
    for (Method method : DatabaseMetaData.class.getDeclaredMethods()) {
      Object[] arguments =
          Stream.of(method.getParameterTypes())
              .map(type -> type == int.class ? (Object) 0 : type == boolean.class ? false : null)
              .toArray();
      Object answer = method.invoke(connection.getMetaData(), arguments);
      assertThat(answer).as(method.getName()).isNotNull();
      if (answer instanceof ResultSet rows) {
        assertThat(strings(rows, rows.getMetaData().getColumnCount())).hasSizeLessThan(20);
      }
    }
  }
}
