package dev.eddy.csv;

import java.nio.file.Path;

/// A cell that is kept for a message.
record Sighting(Path file, long line, String text) {
  private static final int SHOWN = 40;

  static Sighting of(Row row, CharSequence text) {
    return new Sighting(row.file(), row.line(), text.toString());
  }

  /// Whether a message shows the text as it is, so that it can be given back as an option.
  boolean isShownWhole() {
    return quote(text).equals('"' + text + '"');
  }

  /// The start of a message about this cell.
  String in(String column) {
    return place(file, line) + ", column " + quote(column) + ": " + quote(text);
  }

  static String place(Path file, long line) {
    return file + ", line " + line;
  }

  /// Users' text, short and on one line, with nothing in it that a terminal would obey.
  static String quote(String text) {
    StringBuilder shown = new StringBuilder("\"");
    text.codePoints()
        .limit(SHOWN)
        .forEach(c -> shown.appendCodePoint(Character.isISOControl(c) ? '\ufffd' : c));
    return shown.append(text.codePointCount(0, text.length()) > SHOWN ? "...\"" : "\"").toString();
  }
}
