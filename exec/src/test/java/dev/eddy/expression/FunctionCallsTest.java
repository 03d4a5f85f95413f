package dev.eddy.expression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.eddy.Eddy;
import dev.eddy.Table;
import dev.eddy.TableWriter;
import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import dev.eddy.error.BadQueryException;
import dev.eddy.error.LimitReachedException;
import dev.eddy.memory.type.Type;
import dev.eddy.testkit.expression.Sheet;
import dev.eddy.testkit.tables.NormalForm;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// What a comparison with DuckDB cannot show: parameters, nested results, limits and messages.
class FunctionCallsTest {
  private final Sheet sheet =
      new Sheet()
          .add("s", Type.UTF8, "13-555-0100", "é東😀 and a good deal more", null)
          .add("n", Type.I8, 1, 2, null)
          .add("t", Type.timestamp(TimeUnit.SECONDS, null), 0, 90_000, null);

  @AfterEach
  void close() {
    sheet.close();
  }

  @Test
  void parametersCountFromLeftToRight() {
    assertThat(
            sheet.select(
                "? || substring(s, ?, ?)",
                p -> {
                  p.setString(0, ">");
                  p.setLong(1, 2);
                  p.setLong(2, 2);
                }))
        .containsExactly(">3-", ">東😀", null);
    assertThat(
            sheet.select(
                "INTERVAL ? DAY + (t - INTERVAL ? SECOND)",
                p -> {
                  p.setLong(0, 2);
                  p.setDouble(1, 0.5);
                }))
        .containsExactly("1970-01-02 23:59:59.5", "1970-01-04 00:59:59.5", null);
    assertThat(
            sheet.select(
                "t - ? > INTERVAL ? HOUR",
                p -> {
                  p.setTimestamp(0, 3600, TimeUnit.SECONDS);
                  p.setLong(1, 23);
                }))
        .containsExactly("false", "true", null);
    assertThat(sheet.select("round(n / 3, ?)", p -> p.setLong(0, 2)))
        .containsExactly("0.33", "0.67", null);
    assertThat(sheet.select("nullif(n, ?)", p -> p.setLong(0, 1000)))
        .containsExactly("1", "2", null);
  }

  @Test
  void unitsFormatsZonesAndPatternsMayBeParameters() {
    assertThat(
            sheet.select(
                "strftime(date_trunc(?, t) AT TIME ZONE ?, ?)",
                p -> {
                  p.setString(0, "day");
                  p.setString(1, "Asia/Tokyo");
                  p.setString(2, "%d %H");
                }))
        .containsExactly("31 15", "01 15", null);
    assertThat(
            sheet.select(
                "regexp_replace(s, ?, ?, ?)",
                p -> {
                  p.setString(0, "[0-4A-Z ]");
                  p.setString(1, "");
                  p.setString(2, "gi");
                }))
        .containsExactly("-555-", "é東😀", null);
    assertThat(sheet.select("strptime('1 +02', ?)", p -> p.setString(0, "%d %z")))
        .containsOnly("1899-12-31 22:00:00");
  }

  @Test
  void prefixesAreCutAcrossBlocks() {
    List<String> texts =
        IntStream.range(0, 1500)
            .mapToObj(i -> (i % 7 == 0 ? "é" : "") + i + "-".repeat(i % 20))
            .toList();
    try (Sheet many = new Sheet().add("x", Type.UTF8, texts.toArray())) {
      assertThat(many.select("substring(x, 2, 2)"))
          .isEqualTo(
              texts.stream().map(text -> text.substring(1, Math.min(3, text.length()))).toList());
    }
  }

  @Test
  void onlyRowsThatReachACallCanFail() {
    assertThat(sheet.select("if(n = 1, make_date(2023, 2, 27 + n), NULL)"))
        .containsExactly("2023-02-28", null, null);
  }

  @Test
  void listsAndMapsAreTakenApartAndReturned(@TempDir Path folder) {
    Schema schema =
        Schema.builder()
            .add("m", DataType.map(DataType.utf8(), DataType.i64().nullable()).nullable())
            .add("pair", DataType.fixedSizeList(DataType.i32(), 2))
            .add("k", DataType.utf8())
            .build();
    try (Eddy eddy = Eddy.create()) {
      try (TableWriter writer = eddy.write(folder.resolve("maps"), schema).open()) {
        writer.beginList(0);
        writer.beginStruct(0).setString(0, "a").setLong(1, 1).endStruct();
        writer.beginStruct(1).setString(0, "b").setNull(1).endStruct();
        writer
            .endList()
            .beginList(1)
            .setLong(0, 1)
            .setLong(1, 2)
            .endList()
            .setString(2, "a")
            .endRow();
        writer
            .beginList(0)
            .endList()
            .beginList(1)
            .setLong(0, 3)
            .setLong(1, 4)
            .endList()
            .setString(2, "x,y")
            .endRow();
        writer
            .setNull(0)
            .beginList(1)
            .setLong(0, 5)
            .setLong(1, 6)
            .endList()
            .setString(2, "")
            .endRow();
        writer.commit();
      }
      Table table = eddy.open(folder.resolve("maps"));
      assertThat(values(table, "m['a']")).containsExactly("1", "null", "null");
      assertThat(values(table, "m[k]")).containsExactly("1", "null", "null");
      assertThat(values(table, "m[lower('A')]")).containsExactly("1", "null", "null");
      assertThat(values(table, "map_extract_value(m, 'b')"))
          .containsExactly("null", "null", "null");
      assertThat(values(table, "map_keys(m)")).containsExactly("[\"a\",\"b\"]", "[]", "null");
      assertThat(values(table, "map_values(m)")).containsExactly("[1,null]", "[]", "null");
      assertThat(values(table, "cardinality(m)")).containsExactly("2", "0", "null");
      assertThat(values(table, "pair[-1]")).containsExactly("2", "4", "6");
      assertThat(values(table, "pair[2:]")).containsExactly("[2]", "[4]", "[6]");
      assertThat(values(table, "[pair[1], NULL, 7]"))
          .containsExactly("[1,null,7]", "[3,null,7]", "[5,null,7]");
      assertThat(values(table, "[pair, pair][2]")).containsExactly("[1,2]", "[3,4]", "[5,6]");
      assertThat(values(table, "[m][1]['a']")).containsExactly("1", "null", "null");
      assertThat(values(table, "[[1], [2, 3]]")).containsOnly("[[1],[2,3]]");
      assertThat(values(table, "[]")).containsOnly("[]");
      assertThat(values(table, "[NULL]")).containsOnly("[null]");
      assertThat(values(table, "string_split(k, ',')"))
          .containsExactly("[\"a\"]", "[\"x\",\"y\"]", "[\"\"]");
    }
  }

  private static List<String> values(Table table, String sql) {
    return NormalForm.rows(table.select(sql + " AS v").prepare().cursor().execute()).stream()
        .map(row -> row.substring("{\"v\":".length(), row.length() - 1))
        .toList();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      textBlock =
          """
          "nullif("; n; ", 2)"; 1
          "nullif(1, "; n; ")"; 1
          "greatest(0, "; n; ")"; 1
          "trim("; left(s, 1); ")"; 1
          "list_contains([true], "; true; ")"; true
          """)
  void nestingTakesNoExponentialTime(String before, String innermost, String after, String first) {
    assertThat(sheet.select(before.repeat(200) + innermost + after.repeat(200)).getFirst())
        .isEqualTo(first);
  }

  @Tag("slow")
  @Timeout(20)
  @ParameterizedTest
  @ValueSource(
      strings = {
        "(.*a){20}b",
        "(((){1000}){1000}){1000}b",
        "^(|)(|)(|)(|)(|)(|)(|)(|)(|)(|)(|)(|)(|)(|)(|)(|)(|)(|)(|)(|)(|)(|)(|)(|)(|)(|)(|)(|)(|)(|)(|)(|)(|)(|)(|)(|)b"
      })
  void aPatternCannotStallAStep(String pattern) {
    assertThatThrownBy(() -> sheet.select("regexp_matches(repeat('a', 60), '" + pattern + "')"))
        .isInstanceOf(LimitReachedException.class)
        .hasMessageContaining("backtracks too much");
  }

  @Test
  void limitsAreNamed() {
    assertThatThrownBy(() -> sheet.select("regexp_full_match(repeat('ab', 500000), '(a|b)*')"))
        .isInstanceOf(LimitReachedException.class)
        .hasMessageContaining("repeats a group too often");
    assertThat(sheet.select("regexp_full_match(repeat('ab', 500000), '[ab]*')"))
        .containsOnly("true");
    for (String huge :
        List.of("repeat(s, 9223372036854775807)", "lpad(s, 9223372036854775807, 'x')")) {
      assertThatThrownBy(() -> sheet.select(huge))
          .isInstanceOf(LimitReachedException.class)
          .hasMessageContaining("2 GiB");
    }
    assertThat(
            sheet.select("substring(s, 4, 9223372036854775807) || right(s, -9223372036854775808)"))
        .containsExactly("555-0100", " and a good deal more", null);
  }

  /// A file may hold such text, and nothing checks it on the way in.
  @ParameterizedTest
  @ValueSource(
      strings = {
        "substring(x, -3, 2)",
        "left(x, 2)",
        "right(x, 2)",
        "trim(x, x)",
        "split_part(x, '', -2)",
        "reverse(x)",
        "regexp_extract(x, '..$')",
        "string_split(x, '')[2]"
      })
  void textThatIsNotUtf8StaysWithinItsBytes(String sql) {
    Random random = new Random(1);
    try (Sheet damaged = new Sheet()) {
      damaged.add("x", Type.UTF8, Stream.generate(() -> bytes(random)).limit(500).toArray());
      assertThat(damaged.select("strlen(concat(" + sql + ")) <= strlen(x)")).containsOnly("true");
    }
  }

  private static byte[] bytes(Random random) {
    byte[] bytes = new byte[random.nextInt(20)];
    random.nextBytes(bytes);
    return bytes;
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      textBlock =
          """
          t - t; Write epoch(a - b)
          abs(t - t); Write epoch(a - b)
          t - t > 5; Write epoch(a - b)
          t - t > ?; INTERVAL ? SECOND
          month(t - t); no unit above days
          INTERVAL (n) DAY; an interval can only be added
          substring(s); substring takes two or three arguments
          greatest(); greatest takes at least one argument
          left(s, 1.5); left needs an integer
          n[1]; needs a list, a map, a struct or text
          map_keys(s); map_keys needs a map
          regexp_matches(s, '(?=a)'); there is no lookahead
          regexp_matches(s, s || '('); is not a valid regular expression
          strptime(s, '%V'); strptime cannot read %V
          strptime(s, '%Y'); cannot read '13-555-0100' as a timestamp
          t AT TIME ZONE 'Paris'; unknown time zone
          epoch_us(n); write make_timestamp
          lower(s) OVER (); takes no OVER
          random(); unknown function random
          """)
  void mistakesAreNamed(String sql, String message) {
    assertThatThrownBy(() -> sheet.select(sql))
        .isInstanceOf(BadQueryException.class)
        .hasMessageContaining(message);
  }
}
