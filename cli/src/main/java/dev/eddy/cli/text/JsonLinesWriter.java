package dev.eddy.cli.text;

import dev.eddy.data.Batch;
import dev.eddy.data.Schema;
import java.io.OutputStream;

/// One JSON object on each line.
public final class JsonLinesWriter extends RowWriter {
  public JsonLinesWriter(Schema schema, OutputStream stream) {
    super(schema, stream);
  }

  @Override
  void row(Batch batch, int row) {
    format.object(batch, row, out);
    out.add('\n');
  }
}
