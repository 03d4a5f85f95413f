package dev.eddy.files;

import static dev.eddy.testkit.tables.Days.longs;
import static dev.eddy.testkit.tables.Days.range;
import static dev.eddy.testkit.tables.Days.rows;
import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Internals;
import dev.eddy.Poll;
import dev.eddy.Query;
import dev.eddy.Select;
import dev.eddy.Table;
import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import dev.eddy.testkit.GarbageMeter;
import dev.eddy.testkit.GarbageMeter.Run;
import dev.eddy.testkit.tables.Days;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/// Checks that need a JVM of their own: one with a small heap, or one that does nothing else.
final class ScaleProbe {
  private static final int MANY = 10_000;
  private static final long MEMORY_LIMIT = 256 << 20;

  private ScaleProbe() {}

  /// Takes the name of a check, and an empty folder. Prints `passed`, or throws.
  public static void main(String[] arguments) {
    Path folder = Path.of(arguments[1]);
    switch (arguments[0]) {
      case "files" -> manyFiles(folder);
      case "columns" -> manyColumns(folder);
      default -> garbage(folder);
    }
    System.out.println("passed");
  }

  private static void manyFiles(Path folder) {
    int rows = 20;
    Days.writeDays(folder, MANY, rows, 8192);
    try (Eddy eddy = Eddy.builder().memoryLimit(MEMORY_LIMIT).build()) {
      Table table = eddy.open(folder);
      assertThat(Internals.footersRead(eddy)).isEqualTo(MANY);
      assertThat(rows(table.select("count(*)", "min(id)", "max(id)", "min(settled)", "max(day)")))
          .containsExactly("[200000,0,199999,1970-01-01,1997-05-18]");
      assertThat(Internals.filesOpened(eddy)).isEqualTo(MANY);

      Cursor one = table.select("size").where("symbol <> 'B' AND id = 123456").prepare().cursor();
      assertThat(longs(one.execute())).containsExactly(6L);
      assertThat(one.stats().reads()).isLessThan(8);
      assertThat(Internals.filesOpened(eddy)).isEqualTo(MANY + 1);
      int steps = 0;
      for (one.execute(); one.poll() != Poll.DONE; ) {
        steps++;
      }
      assertThat(steps).as("steps to cross every file").isLessThan(10);

      Cursor all = table.select().where("size IS NULL OR size <> 3").prepare().cursor();
      assertThat(longs(all.execute()).stream().mapToLong(id -> id).sum())
          .isEqualTo(LongStream.range(0, MANY * rows).filter(id -> id % 10 != 3).sum());
      long opened = Internals.filesOpened(eddy);
      assertThat(longs(table.select("id").orderBy("id").limit(3))).isEqualTo(range(0, 3));
      assertThat(Internals.filesOpened(eddy) - opened).isLessThan(MANY / 4);

      long footers = Internals.footersRead(eddy);
      Days.writeDay(eddy, folder, MANY, rows, 8192);
      assertThat(longs(eddy.open(folder).select("max(id)"))).containsExactly(200_019L);
      assertThat(Internals.footersRead(eddy)).isEqualTo(footers + 1);
    }
  }

  private static void manyColumns(Path folder) {
    try (Eddy eddy = Eddy.builder().memoryLimit(MEMORY_LIMIT).build()) {
      Path file = folder.resolve("0.vortex");
      for (Path path : List.of(file, folder)) {
        Table table = eddy.open(path);
        long files = table.rowCount() / 3;
        Cursor two = table.select("c9999").where("c5000 = 5001").prepare().cursor();
        assertThat(longs(two.execute())).hasSize((int) files).containsOnly(10_000L);
        assertThat(two.stats().reads()).isLessThanOrEqualTo(4 * files);
        if (files == 1) {
          assertThat(Internals.loweredLayouts(table)).isLessThan(10);
        }
        assertThat(rows(table.select("min(c0)", "max(c9999)"))).containsExactly("[0,10001]");

        // Files in flight each have their layouts on the heap, so fewer columns fit at once.
        int columns = files == 1 ? MANY : MANY / 10;
        assertThat(sumOfFirst(table, columns)).isEqualTo(files * 3 * columns * (columns + 1L) / 2);
        table.close();
      }
    }
  }

  private static long sumOfFirst(Table table, int columns) {
    long sum = 0;
    String[] names = IntStream.range(0, columns).mapToObj(i -> "c" + i).toArray(String[]::new);
    try (Query query = table.select(names).prepare()) {
      for (Cursor cursor = query.cursor().execute(); cursor.next(); ) {
        for (int column = 0; column < columns; column++) {
          for (int row = 0; row < cursor.batch().rowCount(); row++) {
            sum += cursor.batch().longs(column).get(row);
          }
        }
      }
    }
    return sum;
  }

  /// Writes files of three rows, in which column `cN` counts from N.
  static void writeWide(Path folder, int files) {
    Schema.Builder schema = Schema.builder();
    IntStream.range(0, MANY).forEach(column -> schema.add("c" + column, DataType.i64()));
    try (Eddy eddy = Eddy.builder().simd(false).build()) {
      Path first =
          Days.write(
              eddy,
              folder.resolve("0.vortex"),
              schema.build(),
              8,
              writer -> {
                for (int row = 0; row < 3; row++) {
                  for (int column = 0; column < MANY; column++) {
                    writer.setLong(column, column + row);
                  }
                  writer.endRow();
                }
              });
      for (int file = 1; file < files; file++) {
        Files.copy(first, folder.resolve(file + ".vortex"));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void garbage(Path folder) {
    Days.writeDays(folder, 12, 500, 100);
    for (boolean ioUring : new boolean[] {true, false}) {
      for (long cacheLimit : new long[] {0, 64 << 20}) {
        try (Eddy eddy = Eddy.builder().ioUring(ioUring).cacheLimit(cacheLimit).build()) {
          Table table = eddy.open(folder);
          List<Select> selects =
              List.of(
                  table.select().where("symbol <> 'B' AND id >= ? AND month(day) = 1"),
                  table.select("count(size)", "min(id)", "max(day)").where("id >= ?"),
                  table.select("day", "symbol", "sum(size)").where("id >= ?").groupBy("1", "2"),
                  table.select("id", "day").where("id >= ?").reverse(),
                  table.select("id").where("symbol <> 'B' AND id <= ?").reverse().limit(1));
          for (Select select : selects) {
            Cursor cursor = select.prepare().cursor();
            assertNoGarbage(
                "query " + selects.indexOf(select), () -> cursor.setLong(0, 1234).execute());
          }
          Cursor taker = table.select().prepare().cursor();
          long[] wanted = {5999, 0, 2500};
          assertNoGarbage("take", () -> taker.take(wanted, wanted.length));
        }
      }
    }
  }

  private static void assertNoGarbage(String what, Supplier<Cursor> execution) {
    long[] rows = {0};
    GarbageMeter.ALL_THREADS.assertNoGarbage(
        what,
        Run.MEDIUM,
        () -> {
          for (Cursor cursor = execution.get(); cursor.next(); ) {
            rows[0] += cursor.batch().rowCount();
          }
        });
    assertThat(rows[0]).isPositive();
  }
}
