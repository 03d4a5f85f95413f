package dev.eddy.expression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Table;
import dev.eddy.TableWriter;
import dev.eddy.data.Batch;
import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Expressions that run on dictionaries, stored lengths and encoded bytes give what each row would.
class EncodedInputsTest {
  private static final int ROWS = 12_000;
  private static final List<String> KINDS = List.of("7", "A name that is not inline", "-30", "x");

  @TempDir static Path folder;
  private static Eddy eddy;
  private static Table table;

  private static String kind(int row) {
    return row % 11 == 0 ? null : KINDS.get(noise(row) % KINDS.size());
  }

  /// All distinct, and all ASCII but for one.
  private static String note(int row) {
    return row % 13 == 0 ? null : (row == 5000 ? "é" : "") + "a note on " + noise(row) + "/" + row;
  }

  private static Integer size(int row) {
    return row % 7 == 0 ? null : noise(row) % 1000;
  }

  private static int noise(int row) {
    return (int) ((row * 0x9E3779B97F4A7C15L) >>> 40);
  }

  private static boolean isNumber(int row) {
    return "7".equals(kind(row)) || "-30".equals(kind(row));
  }

  @BeforeAll
  static void write() {
    Schema schema =
        Schema.builder()
            .add("id", DataType.i64())
            .add("kind", DataType.utf8().nullable())
            .add("note", DataType.utf8().nullable())
            .add("size", DataType.i32().nullable())
            .add("numeric", DataType.bool())
            .build();
    eddy = Eddy.create();
    Path file = folder.resolve("rows.vortex");
    try (TableWriter out = eddy.write(file, schema).open()) {
      for (int row = 0; row < ROWS; row++) {
        out.setLong(0, row).setBoolean(4, isNumber(row));
        for (int column = 1; column <= 3; column++) {
          switch (column == 1 ? kind(row) : column == 2 ? note(row) : (Object) size(row)) {
            case null -> out.setNull(column);
            case Integer number -> out.setLong(column, number);
            case Object text -> out.setString(column, text.toString());
          }
        }
        out.endRow();
      }
      out.commit();
    }
    table = eddy.open(file);
  }

  @AfterAll
  static void close() {
    eddy.close();
  }

  /// The cursor gives the row's number, and then a number to check.
  private static void check(Cursor cursor, IntFunction<Number> expected) {
    int rows = 0;
    while (cursor.next()) {
      Batch batch = cursor.batch();
      for (int i = 0; i < batch.rowCount(); i++, rows++) {
        int row = (int) batch.longs(0).get(i);
        Number wanted = expected.apply(row);
        boolean isNull = batch.longs(1).isNull(i);
        if (wanted == null ? !isNull : isNull || wanted.longValue() != batch.longs(1).get(i)) {
          throw new AssertionError("row " + row + " should have " + wanted);
        }
      }
    }
    assertThat(rows).isPositive();
  }

  private static void check(String sql, IntFunction<Number> expected) {
    for (String filter : List.of("id >= 0", "id % 4 > 0", "id % 500 = 0")) {
      check(table.select("id", sql).where(filter).prepare().cursor().execute(), expected);
    }
    long[] rows = LongStream.range(4900, 5200).toArray();
    check(table.select("id", sql).prepare().cursor().take(rows, rows.length), expected);
  }

  @Test
  void aTermOfADictionaryMayGiveAValueForNull() {
    check(
        "length(coalesce(lower(kind), 'none')) + id",
        row -> Objects.requireNonNullElse(kind(row), "none").length() + row);
  }

  @Test
  void aValueThatNoReachingRowHasIsNoError() {
    check(
        "CASE WHEN \"numeric\" THEN kind::i32 END",
        row -> isNumber(row) ? Integer.valueOf(kind(row)) : null);
    assertThatThrownBy(() -> table.select("kind::i32").prepare().cursor().execute().next())
        .hasMessageStartingWith("cannot cast ");
  }

  @Test
  void resultsFollowTheParameters() {
    Cursor cursor =
        table.select("id", "CASE WHEN size < ? THEN length(kind) * ? END").prepare().cursor();
    for (int bound : new int[] {300, 600}) {
      check(
          cursor.setLong(0, bound).setLong(1, bound).execute(),
          row ->
              size(row) == null || size(row) >= bound || kind(row) == null
                  ? null
                  : kind(row).length() * bound);
    }
    check(cursor.setNull(0).execute(), _ -> null);
  }

  @Test
  void aTestOfEncodedValuesIsNullWhereTheyAre() {
    check(
        "(size > 400 AND id >= 0)::i32 + id",
        row -> size(row) == null ? null : (size(row) > 400 ? 1 : 0) + row);
  }

  @Test
  void storedLengthsServeOnlyAscii() {
    check("length(note) * 2", row -> note(row) == null ? null : 2 * note(row).length());
  }

  @Test
  void expressionsOfOneColumnShareItUnchanged() {
    check(table.select("id + 0", "id * 3", "id % 5").prepare().cursor().execute(), row -> 3 * row);
  }
}
