package dev.eddy.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Query;
import dev.eddy.TableWriter;
import dev.eddy.cli.text.CsvWriter;
import dev.eddy.cli.text.Formulas;
import dev.eddy.cli.text.JsonLinesWriter;
import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import dev.eddy.memory.print.GridWriter;
import dev.eddy.memory.print.RowWriter;
import dev.eddy.testkit.GarbageMeter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Output at scale: many columns, and many rows.
class LargeOutputTest {
  @TempDir Path folder;

  @Test
  void inspectGivesAThousandColumnsALineEachAndGroupsTheirLayouts() {
    Schema.Builder schema = Schema.builder();
    for (int i = 0; i < 1000; i++) {
      schema.add("c" + i, DataType.i32());
    }
    Path file = folder.resolve("wide.vortex");
    try (Eddy eddy = Eddy.create();
        TableWriter writer = eddy.write(file, schema.build()).open()) {
      for (int i = 0; i < 1000; i++) {
        writer.setLong(i, 7);
      }
      writer.endRow().commit();
    }
    String text = Run.piped("inspect", file).succeeded();
    assertThat(text).contains("1,000 columns", "\nc999 ", "c0, c1, c2 and 997 more: 1,000 × ");
    assertThat(text.lines().count()).isLessThan(1020);
  }

  @Test
  void noFormatMakesGarbageForARow() throws IOException {
    OutputStream nowhere = OutputStream.nullOutputStream();
    try (Eddy eddy = Eddy.create()) {
      Query query = eddy.open(Run.fixture("awkward.vortex", folder)).select().prepare();
      Schema schema = query.schema();
      Cursor cursor = query.cursor().execute();
      assertThat(cursor.next()).isTrue();
      for (RowWriter writer :
          List.of(
              new CsvWriter(schema, nowhere, new CsvWriter.Style(',', "", Formulas.THAT_RUN)),
              new JsonLinesWriter(schema, nowhere),
              new GridWriter(schema, nowhere, 120))) {
        GarbageMeter.THIS_THREAD.assertNoGarbage(
            writer.getClass().getSimpleName(),
            GarbageMeter.Run.LONG,
            () -> {
              try {
                writer.write(cursor.batch());
              } catch (IOException e) {
                throw new UncheckedIOException(e);
              }
            });
      }
    }
  }
}
