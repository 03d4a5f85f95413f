package dev.eddy.memory.print;

import dev.eddy.data.Batch;
import dev.eddy.data.Schema;
import dev.eddy.memory.text.TextBuffer;
import java.io.IOException;
import java.io.OutputStream;

/// Streams batches as text, through a buffer of its own. Borrows the stream. One thread only.
public abstract class RowWriter {
  private static final int DRAIN_BYTES = 64 * 1024;

  protected final ValueFormat format;
  protected final TextBuffer out = new TextBuffer();
  private final OutputStream stream;

  protected RowWriter(Schema schema, OutputStream stream) {
    this.stream = stream;
    format = ValueFormat.ofRows(schema);
  }

  public final void write(Batch batch) throws IOException {
    write(batch, batch.rowCount());
  }

  /// Writes the first `count` rows.
  public final void write(Batch batch, int count) throws IOException {
    for (int row = 0; row < count; row++) {
      row(batch, row);
      if (out.length() >= DRAIN_BYTES) {
        out.drainTo(stream);
      }
    }
  }

  /// Ends the output, and writes what is left of it.
  public final void finish() throws IOException {
    end();
    out.drainTo(stream);
    stream.flush();
  }

  protected abstract void row(Batch batch, int row);

  protected void end() {}
}
