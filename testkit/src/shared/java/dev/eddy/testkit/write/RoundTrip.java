package dev.eddy.testkit.write;

import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Internals;
import dev.eddy.Table;
import dev.eddy.TableWriter;
import dev.eddy.WriteOptions;
import dev.eddy.encodings.encode.Scheme;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Random;

/// Writes a [RandomTable] with random options, and checks that a file holds its rows.
public final class RoundTrip {
  private RoundTrip() {}

  public static void write(Eddy eddy, RandomTable rows, Path file, Scheme forced, Random random) {
    // Blocks are multiples of 8 rows. Otherwise the reference exports a struct's bools at a bit
    // offset, which Arrow Java's importer ignores.
    WriteOptions options =
        eddy.write(file, rows.schema())
            .blockRows(new int[] {104, 1000, 2048, 8192}[random.nextInt(4)])
            .segmentBytes(new int[] {0, 20_000, 1 << 20}[random.nextInt(3)])
            .zoneMaps(random.nextInt(5) > 0)
            .compact(random.nextInt(5) == 0);
    if (rows.rowCount() % 2 == 0) {
      // The rows are in this order already. Every other reader must pass over the index.
      options.sortBy("row").index("row");
    }
    try (TableWriter writer = Internals.force(options, forced).open()) {
      ObjectWriter.write(rows, writer, random);
      writer.commit();
    }
  }

  public static void checkRows(Eddy eddy, Path file, RandomTable expected) {
    try (Table table = eddy.open(file)) {
      assertThat(table.schema()).isEqualTo(expected.schema());
      assertThat(WrittenFiles.verify(table).problems()).isEmpty();
      for (int column = 0; column < expected.schema().size(); column++) {
        try (Cursor cursor = table.select(expected.schema().name(column)).prepare().cursor()) {
          assertSame(
              file + ", " + expected.schema().type(column),
              ObjectReader.read(cursor.execute(), 0),
              expected.columns().get(column));
        }
      }
    }
  }

  public static void assertSame(String reader, List<Object> actual, List<Object> expected) {
    assertThat(actual.size()).as("rows from %s", reader).isEqualTo(expected.size());
    for (int i = 0; i < expected.size(); i++) {
      if (!Objects.equals(actual.get(i), expected.get(i))) {
        assertThat(actual.get(i)).as("row %d from %s", i, reader).isEqualTo(expected.get(i));
      }
    }
  }
}
