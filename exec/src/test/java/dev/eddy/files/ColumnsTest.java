package dev.eddy.files;

import static dev.eddy.testkit.tables.Days.longs;
import static dev.eddy.testkit.tables.Days.numbers;
import static dev.eddy.testkit.tables.Days.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Table;
import dev.eddy.TableWriter;
import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import dev.eddy.error.BadQueryException;
import dev.eddy.testkit.tables.Days;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// How the columns of files and of their folders become those of one table.
class ColumnsTest {
  private final Eddy eddy = Eddy.builder().simd(false).build();
  @TempDir Path folder;

  @AfterEach
  void close() {
    eddy.close();
  }

  private void write(String name, Schema.Builder schema, Consumer<TableWriter> rows) {
    Days.write(eddy, folder.resolve(name), schema.build(), 8192, rows);
  }

  private static DataType point(DataType y) {
    return DataType.struct(
        Schema.builder().add("x", DataType.i32()).add("ys", DataType.list(y)).build());
  }

  @Test
  void columnsMatchByNameAndMissingOnesAreNull() {
    write(
        "1.vortex",
        Schema.builder().add("a", DataType.i64()).add("b", DataType.utf8()),
        writer -> writer.setLong(0, 1).setString(1, "one").endRow());
    write(
        "2.vortex",
        Schema.builder().add("p", point(DataType.i8())).add("a", DataType.i64()),
        writer ->
            writer
                .beginStruct(0)
                .setLong(0, 7)
                .beginList(1)
                .endList()
                .endStruct()
                .setLong(1, 2)
                .endRow());
    write(
        "3.vortex",
        Schema.builder().add("a", DataType.i64()).add("p", point(DataType.i8().nullable())),
        writer ->
            writer
                .setLong(0, 3)
                .beginStruct(1)
                .setLong(0, 8)
                .beginList(1)
                .setNull(0)
                .endList()
                .endStruct()
                .endRow());

    Table table = eddy.open(folder);
    assertThat(table.schema())
        .isEqualTo(
            Schema.builder()
                .add("a", DataType.i64())
                .add("b", DataType.utf8().nullable())
                .add("p", point(DataType.i8().nullable()).nullable())
                .build());
    assertThat(rows(table.select()))
        .containsExactly("[1,one,null]", "[2,null,[7,[]]]", "[3,null,[8,[null]]]");
    assertThat(longs(table.select("p.x + a"))).containsExactly(null, 9L, 11L);
    assertThat(longs(table.select("a").where("p IS NULL"))).containsExactly(1L);
    assertThat(longs(table.select("a").where("p.x >= 8"))).containsExactly(3L);
    assertThat(longs(table.select("a").where("coalesce(b, 'none') = 'none'")))
        .containsExactly(2L, 3L);
    assertThat(rows(table.select("count(b)", "count(p)", "min(p.x)"))).containsExactly("[1,2,7]");
  }

  @Test
  void conflictingTypesNameBothFiles() {
    Path first = numbers(eddy, folder.resolve("1.vortex"), 1);
    numbers(eddy, folder.resolve("2.vortex"), 2);
    write("3.vortex", Schema.builder().add("x", DataType.i32()), _ -> {});
    assertThatThrownBy(() -> eddy.open(folder))
        .isInstanceOf(BadQueryException.class)
        .hasMessageContaining(
            "column \"x\" is i64 in " + first + ", but i32 in " + folder.resolve("3.vortex"));
    assertThat(eddy.memoryUsed()).isZero();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          -5                               | 12                         | i64               | -5
          1                                | __HIVE_DEFAULT_PARTITION__ | i64?              | 1
          01                               | 12                         | utf8              | 01
          9223372036854775808              | 1                          | utf8              | 9223372036854775808
          2024-02-29                       | 2024-3-1                   | date              | 2024-02-29
          2023-02-29                       | 2024-03-01                 | utf8              | 2023-02-29
          2024-01-02 03%3A04%3A05.5        | 2024-01-03T00%3A00%3A00    | timestamp(us)     | 2024-01-02 03:04:05.5
          2024-01-02%2003%3A04%3A05%2B01   | 2024-01-03T00%3A00%3A00Z   | timestamp(us,UTC) | 2024-01-02 02:04:05+00
          a%2Fb%20%C3%A9+=100%             | z                          | utf8              | a/b é+=100%
          %FF                              | z                          | utf8              | %FF
          %5F_HIVE_DEFAULT_PARTITION__     | z                          | utf8              | __HIVE_DEFAULT_PARTITION__
          """)
  void foldersGiveTypedColumns(String first, String second, String type, String firstAsText) {
    numbers(eddy, folder.resolve("a/k%20y=" + first + "/f.vortex"), 1);
    numbers(eddy, folder.resolve("b/k%20y=" + second + "/f.vortex"), 2);
    Table table = eddy.open(folder);
    assertThat(table.schema().name(1)).isEqualTo("k y");
    assertThat(table.schema().type(1)).hasToString(type);
    Cursor cursor = table.select("CAST(\"k y\" AS utf8)").prepare().cursor().execute();
    assertThat(cursor.next()).isTrue();
    assertThat(cursor.batch().strings(0).getString(0)).isEqualTo(firstAsText);
  }

  @Test
  void anExpressionOfFoldersFailsOnlyIfARowReachesIt() {
    numbers(eddy, folder.resolve("k=7/f.vortex"), 1, 3);
    numbers(eddy, folder.resolve("k=seven/f.vortex"), 2, 4);
    Table table = eddy.open(folder);
    assertThat(longs(table.select("x").where("x IN (1, 3) AND CAST(k AS i32) = 7")))
        .containsExactly(1L, 3L);
    assertThatThrownBy(() -> longs(table.select("x").where("CAST(k AS i32) = 7")))
        .isInstanceOf(BadQueryException.class)
        .hasMessageContaining("seven");
  }
}
