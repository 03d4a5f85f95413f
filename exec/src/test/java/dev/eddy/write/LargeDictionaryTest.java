package dev.eddy.write;

import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Table;
import dev.eddy.TableWriter;
import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import dev.eddy.testkit.write.WrittenFiles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Strings that repeat only over many chunks share one dictionary, and others do not.
class LargeDictionaryTest {
  private static final int ROWS = 50_000;

  @TempDir Path folder;
  private final Random random = new Random(1);
  private List<String> values = List.of();

  private Path write(IntFunction<String> value) {
    values = IntStream.range(0, ROWS).mapToObj(value).toList();
    Schema schema =
        Schema.builder().add("x", DataType.utf8().nullable()).add("id", DataType.i32()).build();
    Path file = folder.resolve("column.vortex");
    try (Eddy eddy = Eddy.create();
        TableWriter writer = eddy.write(file, schema).segmentBytes(0).open()) {
      for (int row = 0; row < ROWS; row++) {
        String text = values.get(row);
        (text == null ? writer.setNull(0) : writer.setString(0, text)).setLong(1, row).endRow();
      }
      writer.commit();
    }
    return file;
  }

  private static List<String> strings(Cursor cursor) {
    List<String> strings = new ArrayList<>();
    while (cursor.next()) {
      for (int row = 0; row < cursor.batch().rowCount(); row++) {
        var column = cursor.batch().strings(0);
        strings.add(column.isNull(row) ? null : column.getString(row));
      }
    }
    return strings;
  }

  /// Checks that the column reads back, and returns how it was stored.
  private String stored(IntFunction<String> value) {
    try (Eddy eddy = Eddy.create();
        Table table = eddy.open(write(value))) {
      assertThat(strings(table.select("x").prepare().cursor().execute()).equals(values)).isTrue();
      assertThat(WrittenFiles.verify(table).problems()).isEmpty();
      return WrittenFiles.describe(table);
    }
  }

  private String url(int count) {
    return "HTTP://example.com/" + random.nextInt(count);
  }

  @Test
  void middlingCardinalityGetsOneDictionary() {
    assertThat(stored(row -> row % 9 == 0 ? null : url(70_000)))
        .containsOnlyOnce("dict[")
        .doesNotContain("chunked[dict[", "chunked[fsst");
  }

  @Tag("slow")
  @Test
  void neitherRunsNorOnePopularValuePassForRecurrence() {
    assertThat(stored(row -> row % 3 == 0 ? "none" : "HTTP://example.com/" + row * 9 / 10))
        .doesNotContain("dict[");
  }

  @Tag("slow")
  @Test
  void aLargeDictionaryEndsWhenValuesStopRecurring() {
    assertThat(stored(row -> url(row < 16_384 ? 20_000 : 1 << 30)))
        .containsOnlyOnce("dict[")
        .contains("]], fsst(");
  }

  @Tag("slow")
  @Test
  void lookupsDoNotDecodeTheDictionary() {
    Path file = write(row -> row % 9 == 0 ? null : url(20_000));
    for (long cache : new long[] {0, 1 << 26}) {
      try (Eddy eddy = Eddy.builder().cacheLimit(cache).build();
          Table table = eddy.open(file)) {
        Cursor plain = table.select("x").where("id BETWEEN ? AND ?").prepare().cursor();
        Cursor lower = table.select("lower(x)").where("id % 5000 = ?").prepare().cursor();
        for (int i = 0; i < 20; i++) {
          int row = i == 0 ? 8190 : random.nextInt(ROWS - 20);
          assertThat(strings(plain.setLong(0, row).setLong(1, row + 19).execute()))
              .isEqualTo(values.subList(row, row + 20));
          assertThat(strings(lower.setLong(0, row % 5000).execute()))
              .isEqualTo(
                  IntStream.iterate(row % 5000, at -> at < ROWS, at -> at + 5000)
                      .mapToObj(values::get)
                      .map(text -> text == null ? null : text.toLowerCase(Locale.ROOT))
                      .toList());
        }
        assertThat(eddy.stats().dictionaryBytes()).isLessThan(100_000);
        Cursor both = table.select("x").where("id = ? AND x = ?").prepare().cursor();
        both.setString(1, values.get(10));
        assertThat(strings(both.setLong(0, 10).execute())).containsExactly(values.get(10));
        assertThat(strings(both.setLong(0, 9).execute())).isEmpty();
      }
    }
  }
}
