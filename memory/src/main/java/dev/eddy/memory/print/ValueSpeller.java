package dev.eddy.memory.print;

import dev.eddy.data.Column;
import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import dev.eddy.memory.text.TextBuffer;

/// Gives single values of a type as strings, spelled as in the output. One thread only.
public final class ValueSpeller {
  private final ValueFormat format;
  private final TextBuffer text = new TextBuffer();

  public ValueSpeller(DataType type) {
    format = ValueFormat.ofRows(Schema.builder().add("value", type).build()).field(0);
  }

  /// The value is not null.
  public String spell(Column column, int row) {
    format.plain(column, row, text.clear());
    return text.toString();
  }
}
