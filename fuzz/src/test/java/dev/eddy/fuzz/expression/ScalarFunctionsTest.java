package dev.eddy.fuzz.expression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Query;
import dev.eddy.Table;
import dev.eddy.data.DataType;
import dev.eddy.error.BadQueryException;
import dev.eddy.memory.type.Type;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.MemorySegment;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/// Each expression of `scalar-functions.txt` must give DuckDB's type and values, or fail as it
/// does.
class ScalarFunctionsTest {
  private static final Pattern DEFINITION = Pattern.compile("(\\$\\w+) = (.*)");

  private static final Pattern VARIABLE = Pattern.compile("\\$[a-z]+");

  private static Connection duck;
  private static Eddy eddy;
  private static Table table;

  private record Case(String sql, boolean isRounded, boolean fails) {
    @Override
    public String toString() {
      return sql;
    }
  }

  @BeforeAll
  static void fillTable() throws SQLException {
    Properties settings = new Properties();
    settings.setProperty("autoinstall_known_extensions", "false");
    duck = DriverManager.getConnection("jdbc:duckdb:", settings);
    try (Statement statement = duck.createStatement()) {
      statement.execute("SET TimeZone = 'UTC'");
    }
    eddy = Eddy.create();
    table =
        eddy.open(
            MemorySegment.ofArray(RandomTable.create("t", 300, true, new Random(3), duck).file()));
  }

  @AfterAll
  static void close() throws SQLException {
    eddy.close();
    duck.close();
  }

  static List<Case> cases() throws IOException {
    String file;
    try (InputStream in =
        Objects.requireNonNull(
            ScalarFunctionsTest.class.getResourceAsStream("scalar-functions.txt"))) {
      file = new String(in.readAllBytes(), StandardCharsets.UTF_8);
    }
    Map<String, List<String>> variables = new LinkedHashMap<>();
    List<Case> cases = new ArrayList<>();
    for (String line :
        file.lines().filter(line -> !line.isEmpty() && !line.startsWith("#")).toList()) {
      Matcher definition = DEFINITION.matcher(line);
      if (definition.matches()) {
        variables.put(definition.group(1), split(definition.group(2)));
        continue;
      }
      for (String written : split(line.replaceFirst("^[~!] ", ""))) {
        for (String sql : expand(written, variables)) {
          cases.add(new Case(sql, line.startsWith("~ "), line.startsWith("! ")));
        }
      }
    }
    return cases;
  }

  private static List<String> split(String line) {
    return List.of(line.split(" ; ", -1));
  }

  /// One expression for each choice of a value for each variable in `sql`.
  private static List<String> expand(String sql, Map<String, List<String>> variables) {
    Matcher variable = VARIABLE.matcher(sql);
    if (!variable.find()) {
      return List.of(sql);
    }
    List<String> expanded = new ArrayList<>();
    for (String value : Objects.requireNonNull(variables.get(variable.group()), variable.group())) {
      expanded.addAll(
          expand(
              sql.replaceAll("\\" + variable.group() + "\\b", Matcher.quoteReplacement(value)),
              variables));
    }
    return expanded;
  }

  static List<Case> everyFifthCase() throws IOException {
    List<Case> cases = cases();
    return IntStream.range(0, cases.size() / 5).mapToObj(i -> cases.get(5 * i)).toList();
  }

  @ParameterizedTest
  @MethodSource("everyFifthCase")
  void aSampleMeansWhatItDoesInDuckDb(Case call) throws SQLException {
    compare(call);
  }

  @Tag("slow")
  @ParameterizedTest
  @MethodSource("cases")
  void eachMeansWhatItDoesInDuckDb(Case call) throws SQLException {
    compare(call);
  }

  private static void compare(Case call) throws SQLException {
    String sql = call.sql();
    if (call.fails()) {
      assertThatThrownBy(() -> theirs(sql)).as(sql).isInstanceOf(SQLException.class);
      assertThatThrownBy(() -> ours(sql)).as(sql).isInstanceOf(BadQueryException.class);
      return;
    }
    Answer expected = theirs(sql);
    Answer actual = ours(sql);
    assertThat(actual.type()).as(sql).isEqualTo(expected.type());
    assertThat(actual.texts()).as(sql).hasSameSizeAs(expected.texts());
    for (int row = 0; row < actual.texts().size(); row++) {
      String ours = actual.texts().get(row);
      String theirs = expected.texts().get(row);
      assertThat(QueryProperties.same(expected.type(), call.isRounded(), ours, theirs))
          .as("%s: row %d is %s, not %s", sql, row, ours, theirs)
          .isTrue();
    }
  }

  private record Answer(String type, List<String> texts) {}

  private static Answer theirs(String sql) throws SQLException {
    String type = "";
    List<String> texts = new ArrayList<>();
    try (Statement statement = duck.createStatement();
        ResultSet result =
            statement.executeQuery(
                "SELECT typeof(v), v::VARCHAR FROM (SELECT " + sql + " AS v FROM t)")) {
      while (result.next()) {
        type = result.getString(1);
        texts.add(result.getString(2));
      }
    }
    return new Answer(type, texts);
  }

  private static Answer ours(String sql) {
    try (Query query = table.select(sql + " AS v", "CAST(" + sql + " AS utf8) AS text").prepare()) {
      Type type = Type.of(query.schema().type(0));
      List<String> texts = new ArrayList<>();
      for (Cursor cursor = query.cursor().execute(); cursor.next(); ) {
        for (int row = 0; row < cursor.batch().rowCount(); row++) {
          boolean isNull = cursor.batch().column(0).isNull(row);
          assertThat(type.isNullable() || !isNull).as("%s is not nullable", sql).isTrue();
          texts.add(isNull ? null : cursor.batch().strings(1).getString(row));
        }
      }
      boolean zoned = type.kind() == DataType.Kind.TIMESTAMP && type.zone() != null;
      return new Answer(
          zoned ? "TIMESTAMP WITH TIME ZONE" : DuckDbProperties.duckName(type), texts);
    }
  }
}
