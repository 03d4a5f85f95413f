package dev.eddy.bench.question;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.eddy.Catalog;
import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Query;
import dev.eddy.bench.data.DataFolder;
import dev.eddy.bench.data.Database;
import dev.eddy.bench.data.Tpch;
import dev.eddy.data.Column;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// TPC-H's queries give the answers that come with its generator, row by row.
class TpchQueriesTest {
  @TempDir static Path folder;

  @Test
  @Tag("slow")
  void onOneThreadOnTwoAndSpilling() throws Exception {
    DataFolder data = new DataFolder(folder, 0.01);
    for (Eddy.Builder builder :
        List.of(
            Eddy.builder(),
            Eddy.builder().parallelism(2).splitRows(2048),
            Eddy.builder().memoryLimit(6 << 20).batchRows(1024).spillDirectory(folder))) {
      try (Eddy eddy = builder.build()) {
        Catalog catalog = eddy.catalog();
        for (String table : Database.TPCH.tables) {
          catalog.add(table, eddy.open(data.vortex(Database.TPCH, table)));
        }
        for (int number = 1; number <= Tpch.QUERIES; number++) {
          try (Query query = catalog.prepare(Tpch.query(number))) {
            check(query.cursor().execute(), Tpch.answer(number), "Q" + number);
          }
        }
      }
    }
  }

  private static void check(Cursor cursor, List<String> answer, String name) {
    int line = 0;
    while (cursor.next()) {
      for (int row = 0; row < cursor.batch().rowCount(); row++) {
        String[] values = answer.get(line++).split("\\|", -1);
        for (int column = 0; column < cursor.schema().size(); column++) {
          check(cursor.batch().column(column), row, values[column], name + ", row " + line);
        }
      }
    }
    assertThat(line).as(name).isEqualTo(answer.size());
  }

  /// The answers round their quotients to two places.
  private static void check(Column column, int row, String expected, String place) {
    if (column.isNull(row)) {
      assertThat(expected).as(place).isEqualTo("null");
      return;
    }
    switch (column.type().kind()) {
      case UTF8 -> assertThat(column.asStrings().getString(row)).as(place).isEqualTo(expected);
      case DATE ->
          assertThat(LocalDate.ofEpochDay(column.asLongs().get(row))).as(place).isEqualTo(expected);
      case DECIMAL ->
          assertThat(column.asDecimals().getBigDecimal(row))
              .as(place)
              .isEqualByComparingTo(expected);
      case F64 ->
          assertThat(column.asDoubles().get(row))
              .as(place)
              .isCloseTo(Double.parseDouble(expected), within(0.00501));
      default ->
          assertThat(column.asLongs().get(row)).as(place).isEqualTo(Long.parseLong(expected));
    }
  }
}
