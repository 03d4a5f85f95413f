package dev.eddy.memory.print;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.eddy.data.Batch;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;

/// A batch as `toString` shows it.
public final class BatchText {
  private static final int MAX_ROWS = 50;

  private BatchText() {}

  /// The first rows in aligned columns, and then how many rows there are.
  public static String of(Batch batch) {
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    GridWriter grid = new GridWriter(batch.schema(), text, Integer.MAX_VALUE);
    int rows = batch.rowCount();
    try {
      grid.write(batch, Math.min(rows, MAX_ROWS));
      grid.finish();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString(UTF_8)
        + (rows > MAX_ROWS ? "the first " + MAX_ROWS + " of " : "")
        + rows
        + (rows == 1 ? " row" : " rows");
  }
}
