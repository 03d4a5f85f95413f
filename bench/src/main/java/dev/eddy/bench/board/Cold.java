package dev.eddy.bench.board;

import dev.eddy.Eddy;
import dev.eddy.bench.Contender;
import dev.eddy.bench.checksum.Tally;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/// Drops a contender's file from the page cache before each request, with GNU `dd`. Owns the
/// contender.
record Cold(Contender contender, Path file) implements Contender {
  @Override
  public void draw(long number) throws IOException {
    contender.draw(number);
    Process dd =
        new ProcessBuilder("dd", "if=" + file, "iflag=nocache", "count=0", "status=none")
            .inheritIO()
            .start();
    if (dd.onExit().join().exitValue() != 0) {
      throw new IOException("dd cannot drop " + file + " from the page cache");
    }
  }

  @Override
  public void run(Tally tally) throws IOException, SQLException {
    contender.run(tally);
  }

  @Override
  public @Nullable Eddy eddy() {
    return contender.eddy();
  }

  @Override
  public void close() throws IOException, SQLException {
    contender.close();
  }
}
