package dev.eddy.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Table;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WatchedCursorTest {
  @TempDir Path folder;

  /// What standard error holds when the first row is ready.
  private String shown(int columns, Duration quiet) throws IOException {
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    Terminal terminal =
        new Terminal(
            OutputStream.nullOutputStream(), new PrintStream(err, true, UTF_8), columns, columns);
    try (Eddy eddy = Eddy.builder().parallelism(2).splitRows(1000).build()) {
      Table table = eddy.open(Run.fixture("trades.vortex", folder));
      Cursor cursor = table.select("count(DISTINCT price)").prepare().cursor();
      try (WatchedCursor steps = new WatchedCursor(cursor, table.rowCount(), terminal, quiet)) {
        cursor.execute();
        assertThat(steps.next()).isTrue();
        String shown = err.toString(UTF_8);
        assertThat(steps.next()).isFalse();
        assertThat(cursor.stats().rowsScanned()).isEqualTo(table.rowCount());
        return shown;
      }
    }
  }

  @Test
  void aLongQueryShowsABarThatIsWipedBeforeItsRows() throws IOException {
    assertThat(shown(80, Duration.ZERO)).matches("(\rQuerying \\d+% │.{30}│.*)+\r +\r");
  }

  @Test
  void aQuickQueryOrAPipeGetsNone() throws IOException {
    assertThat(shown(80, Duration.ofDays(1))).isEmpty();
    assertThat(shown(0, Duration.ZERO)).isEmpty();
  }
}
