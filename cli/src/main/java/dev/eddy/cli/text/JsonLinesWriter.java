package dev.eddy.cli.text;

import dev.eddy.data.Batch;
import dev.eddy.data.Schema;
import dev.eddy.memory.print.RowWriter;
import java.io.OutputStream;
import java.util.HashSet;
import java.util.Set;

/// One JSON object on each line.
public final class JsonLinesWriter extends RowWriter {
  public JsonLinesWriter(Schema schema, OutputStream stream) {
    super(withDistinctNames(schema), stream);
  }

  /// Readers of JSON keep one value for each key. So a repeat of `a` becomes `a_1`, as in DuckDB.
  private static Schema withDistinctNames(Schema schema) {
    Set<String> taken = new HashSet<>();
    for (int i = 0; i < schema.size(); i++) {
      taken.add(schema.name(i));
    }
    if (taken.size() == schema.size()) {
      return schema;
    }
    Set<String> seen = new HashSet<>();
    Schema.Builder distinct = Schema.builder();
    for (int i = 0; i < schema.size(); i++) {
      String name = schema.name(i);
      if (!seen.add(name)) {
        int suffix = 1;
        while (!taken.add(name + "_" + suffix)) {
          suffix++;
        }
        name += "_" + suffix;
      }
      distinct.add(name, schema.type(i));
    }
    return distinct.build();
  }

  @Override
  protected void row(Batch batch, int row) {
    format.object(batch, row, out);
    out.add('\n');
  }
}
