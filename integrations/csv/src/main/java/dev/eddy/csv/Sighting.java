package dev.eddy.csv;

import dev.eddy.csv.cell.Cell;
import java.nio.file.Path;

/// A cell that is kept for a message.
record Sighting(Path file, long line, String text) {
  static Sighting of(Row row, CharSequence text) {
    // A cell may be huge. This much is longer than what is shown, even in surrogate pairs.
    int kept = Math.min(text.length(), 2 * Cell.SHOWN + 1);
    return new Sighting(row.file(), row.line(), text.subSequence(0, kept).toString());
  }

  /// Whether a message shows the text as it is, so that it can be given back as an option.
  boolean isShownWhole() {
    return Cell.quote(text).equals('"' + text + '"');
  }

  /// The start of a message about this cell.
  String in(String column) {
    return place(file, line) + ", column " + Cell.quote(column) + ": " + Cell.quote(text);
  }

  static String place(Path file, long line) {
    return file + ", line " + line;
  }
}
