package dev.eddy.live;

import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.Appender;
import dev.eddy.Cursor;
import dev.eddy.Durability;
import dev.eddy.Internals;
import dev.eddy.LiveTable;
import dev.eddy.Table;
import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import dev.eddy.io.verify.Verifier;
import dev.eddy.testkit.tables.Days;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.LongFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// A sealed file has the tail's rows in the table's order, whichever sort the seal chooses.
class SealOrderTest extends LiveTables {
  private record Row(long series, long time, long number) {}

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          text  | k      | t      | 300   | 0      | 1
          text  | k DESC | t DESC | 300   | 0      | 1
          text  | k      | t      | 300   | 2000   | 1
          text  | k      | t      | 3     | 500000 | 1
          text  | k      |        | 300   | 2000   | 1
          long  | k      | t DESC | 5000  | 2000   | 1
          i16   | k DESC | t      | 300   | 2000   | 1
          u64   | k      | t      | 300   | 2000   | 1
          text  | k      | t      | 300   | 2000   | 30000000000
          text  | k      | t      | 30000 | 2000   | 1
          """)
  void rowsLieInOrder(
      String kind, String first, String second, int series, int lateness, long spacing)
      throws IOException {
    boolean text = kind.equals("text") || kind.equals("long");
    DataType type = text ? DataType.utf8() : kind.equals("i16") ? DataType.i16() : DataType.u64();
    LongFunction<String> name =
        (kind.equals("text") ? "%05d" : "a long shared prefix %05d")::formatted;
    Schema schema =
        Schema.builder()
            .add("n", DataType.i64())
            .add("k", type)
            .add("t", DataType.i64())
            .add("tags", DataType.list(DataType.utf8()).nullable())
            .build();
    String[] more = second == null ? new String[0] : new String[] {second};
    LiveTable table =
        byHand(eddy.live(folder(), schema).sortBy(first, more).durability(Durability.NONE));
    Appender in = table.appender();
    Random random = new Random(series);
    List<Row> rows = new ArrayList<>();
    for (int number = 0; number < 40_000; number++) {
      Row row =
          new Row(
              random.nextInt(series),
              (number - 20_000L - random.nextInt(lateness + 1)) * spacing,
              number);
      rows.add(row);
      if (text) {
        in.setString(1, name.apply(row.series));
      } else {
        // Both cross the point where signed and unsigned orders part.
        in.setLong(1, row.series - 100 + (kind.equals("u64") ? Long.MIN_VALUE : 0));
      }
      in.setLong(0, number).setLong(2, row.time);
      (number % 3 == 0
              ? in.setNull(3)
              : in.beginList(3).setString(0, "the tag of row " + number).endList())
          .endRow();
      if (random.nextInt(200) == 0) {
        in.commit();
      }
    }
    in.commit();
    table.seal();

    Comparator<Row> bySeries =
        Comparator.comparingLong(row -> first.endsWith("DESC") ? -row.series : row.series);
    rows.sort(
        bySeries.thenComparingLong(
            row -> second == null ? 0 : second.endsWith("DESC") ? -row.time : row.time));
    assertThat(filesEnding(".part")).hasSize(1);
    Table file = eddy.open(filesEnding(".part").getFirst());
    assertThat(Verifier.verify(Internals.file(file)).problems()).isEmpty();
    assertThat(Days.longs(file.select("n"))).isEqualTo(rows.stream().map(Row::number).toList());
    assertThat(Days.longs(file.select("t"))).isEqualTo(rows.stream().map(Row::time).toList());
    assertThat(
            Days.longs(
                file.select(
                    text
                        ? "CAST(right(k, 5) AS BIGINT)"
                        : kind.equals("i16")
                            ? "k + 100"
                            : "CAST(k - 9223372036854775708 AS BIGINT)")))
        .isEqualTo(rows.stream().map(Row::series).toList());
    assertThat(Days.longs(file.select("count(*)").where("tags[1] = 'the tag of row ' || n")))
        .containsExactly(26_666L);
  }

  @Test
  void aTailWhoseValuesStopRepeatingLosesNoRow() {
    LiveTable table = byHand(ticks());
    Appender in = table.appender();
    for (int row = 0; row < 60_000; row++) {
      tick(in, row < 30_000 ? "A" : "S" + row, row, 1);
      if (row % 100 == 99) {
        in.commit();
      }
    }
    Cursor count = table.select("count(*)").where("symbol = ?").prepare().cursor();
    assertThat(Days.longs(count.setString(0, "A").execute())).containsExactly(30_000L);
    for (int row = 30_000; row < 60_000; row += 97) {
      assertThat(Days.longs(count.setString(0, "S" + row).execute())).containsExactly(1L);
    }
  }
}
