package dev.eddy.fuzz.expression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Query;
import dev.eddy.Table;
import dev.eddy.TableWriter;
import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import dev.eddy.error.BadQueryException;
import dev.eddy.expr.Expr;
import dev.eddy.memory.type.Type;
import dev.eddy.plan.term.DatePart;
import dev.eddy.testkit.tables.NormalForm;
import java.io.ByteArrayOutputStream;
import java.lang.foreign.MemorySegment;
import java.nio.channels.Channels;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/// Each function, on each type that it takes, must give DuckDB's type and values.
class FunctionsTest {
  private static final List<String> INSTANTS =
      List.of(
          "dt",
          "ts_s",
          "ts_ms",
          "ts_us",
          "DATE '0001-01-01' - i16",
          "TIMESTAMP '2020-12-31 23:59:59.5'");
  private static final List<String> INTERVALS =
      List.of(
          "'1 minute'",
          "'7 hours'",
          "3 DAY",
          "'2' WEEKS",
          "'5 months'",
          "'1 year'",
          "'1.5 seconds'",
          "'1 day 01:30:00'");

  private static Connection duck;
  private static Eddy eddy;
  private static Table table;

  @BeforeAll
  static void fillTable() throws SQLException {
    duck = DriverManager.getConnection("jdbc:duckdb:");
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

  static List<String> calls() {
    List<String> calls = new ArrayList<>();
    for (String instant : INSTANTS) {
      for (DatePart part : DatePart.values()) {
        calls.add(part + "(" + instant + ")");
        if (part.compareTo(DatePart.MICROSECOND) <= 0) {
          calls.add("date_trunc('" + part + "', " + instant + ")");
        }
      }
      for (String interval : INTERVALS) {
        calls.add("time_bucket(INTERVAL " + interval + ", " + instant + ")");
        calls.add("INTERVAL " + interval + " + (" + instant + ")");
      }
      calls.add(instant + " - INTERVAL '1 month -2 days 30 hours'");
    }
    for (String number :
        List.of("i8 // 2", "i32 // 2", "i64 // 2", "f32", "f64", "d4", "d9", "d15", "d25", "d38")) {
      calls.addAll(
          List.of(
              "abs(" + number + ")",
              "round(" + number + ")",
              "round(" + number + ", 1)",
              "round(" + number + ", 30)"));
    }
    for (String text : List.of("s", "s2", "'Straße ǅ ÿ ⱥ Ⱥ @AZ[`az{'")) {
      calls.addAll(
          List.of(
              "length(" + text + ")",
              "lower(" + text + ")",
              "upper(" + text + ")",
              "starts_with(" + text + ", s2)"));
    }
    calls.addAll(
        List.of(
            "starts_with(s, 'a')",
            "starts_with(s, '%')",
            "starts_with(s2, '_')",
            "starts_with(s, '')",
            "starts_with(s, NULL)",
            "abs(u16)",
            "round(i32 // 2, -2)",
            "round(d15 % 1000, -1)",
            "round(i16::DOUBLE, -2)",
            "hour(tm)",
            "millisecond(tm)",
            "epoch(tm)",
            "tm + INTERVAL '1 day 5 hours'",
            "tm - INTERVAL 90 MINUTE",
            "extract(dow FROM dt)",
            "date_part('Years', ts_ns)",
            "date_trunc('day', ts_ns)",
            "time_bucket(INTERVAL '1 hour', ts_ns)",
            "dt <= DATE '1998-12-01' - INTERVAL '90' DAY"));
    return calls;
  }

  @ParameterizedTest
  @MethodSource("calls")
  void meansWhatItDoesInDuckDb(String sql) throws SQLException {
    String type = null;
    List<String> expected = new ArrayList<>();
    try (Statement statement = duck.createStatement();
        ResultSet result =
            statement.executeQuery(
                "SELECT typeof(v), v::VARCHAR FROM (SELECT " + sql + " AS v FROM t)")) {
      while (result.next()) {
        type = result.getString(1);
        expected.add(result.getString(2));
      }
    }
    List<String> actual = texts(table, sql);

    assertThat(DuckDbProperties.duckName(Type.of(table.select(sql).prepare().schema().type(0))))
        .as(sql)
        .isEqualTo(type);
    assertThat(actual).hasSameSizeAs(expected);
    for (int row = 0; row < actual.size(); row++) {
      assertThat(
              QueryProperties.same(
                  type, sql.startsWith("epoch"), actual.get(row), expected.get(row)))
          .as("%s: row %d is %s, not %s", sql, row, actual.get(row), expected.get(row))
          .isTrue();
    }
  }

  private static List<String> texts(Table source, String sql) {
    List<String> texts = new ArrayList<>();
    try (Query query = source.select("CAST(" + sql + " AS utf8)").prepare()) {
      for (Cursor cursor = query.cursor().execute(); cursor.next(); ) {
        for (int row = 0; row < cursor.batch().rowCount(); row++) {
          texts.add(
              cursor.batch().column(0).isNull(row)
                  ? null
                  : cursor.batch().strings(0).getString(row));
        }
      }
    }
    return texts;
  }

  @Test
  void listsHaveALengthAndAreSearched() {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    Schema schema =
        Schema.builder()
            .add("l", DataType.list(DataType.i32().nullable()).nullable())
            .add("x", DataType.i64().nullable())
            .build();
    try (TableWriter writer = eddy.write(Channels.newChannel(bytes), schema).open()) {
      writer.beginList(0).setLong(0, 1).setNull(1).setLong(2, 2).endList().setLong(1, 2).endRow();
      writer.beginList(0).endList().setLong(1, 2).endRow();
      writer.setNull(0).setLong(1, 2).endRow();
      writer.beginList(0).setLong(0, 1).endList().setNull(1).endRow();
      writer.beginList(0).setNull(0).setLong(1, 3).endList().setLong(1, 0).endRow();
      writer.commit();
    }
    Table lists = eddy.open(MemorySegment.ofArray(bytes.toByteArray()));

    assertThat(texts(lists, "length(l)")).containsExactly("3", "0", null, "1", "2");
    assertThat(texts(lists, "list_contains(l, 1)"))
        .containsExactly("true", "false", null, "true", "false");
    assertThat(texts(lists, "list_contains(l, x)"))
        .containsExactly("true", "false", null, null, "false");
    assertThat(
            NormalForm.rows(
                lists
                    .select("x")
                    .where("list_contains(l, ?)")
                    .prepare()
                    .cursor()
                    .setLong(0, 3)
                    .execute()))
        .containsExactly("{\"x\":0}");
    assertThat(
            NormalForm.rows(
                lists
                    .select("first(l) AS a", "last(l) AS z")
                    .groupBy("x")
                    .orderBy("x")
                    .prepare()
                    .cursor()
                    .execute()))
        .containsExactly(
            "{\"a\":[null,3],\"z\":[null,3]}",
            "{\"a\":[1,null,2],\"z\":null}",
            "{\"a\":[1],\"z\":[1]}");
  }

  @Test
  void anIntervalKeepsNanoseconds() {
    assertThat(
            texts(table, "TIMESTAMP '2024-01-31 00:00:00.000000001' + " + Expr.interval("1 month")))
        .containsOnly("2024-02-29 00:00:00.000000001");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          abs(CAST(-128 AS i8)) | overflow in abs(
          round(CAST(127 AS i8), -1) | overflow in round(
          DATE '2024-01-01' + INTERVAL 9000000 YEAR | overflow in date_add(
          round(d15, i8) | must be written as an integer
          lower(i8) | lower needs utf8
          year(tm) | year needs a date or a timestamp
          date_trunc('fortnight', dt) | expected the name of a date part
          time_bucket(INTERVAL '0 days', dt) | must be positive
          time_bucket(INTERVAL '1 month 1 day', dt) | cannot mix
          dt + INTERVAL '1 fortnight' | is not a valid interval
          dt + INTERVAL '0.5 months' | part of a month
          dt * INTERVAL '1 day' | can only be added or taken away
          list_contains(s, 'a') | needs a list
          upper(s, s) | takes one argument
          """)
  void mistakesAreNamed(String sql, String message) {
    assertThatThrownBy(() -> texts(table, sql))
        .isInstanceOf(BadQueryException.class)
        .hasMessageContaining(message);
  }
}
