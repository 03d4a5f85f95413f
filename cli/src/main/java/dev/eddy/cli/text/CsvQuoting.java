package dev.eddy.cli.text;

import dev.eddy.csv.cell.Cell;
import dev.eddy.csv.cell.Look;
import dev.eddy.csv.cell.NumberText;
import dev.eddy.csv.cell.Words;
import dev.eddy.memory.text.TextBuffer;

/// Says which cells a reader of CSV would take for something else, unless they were quoted.
///
/// A cell is the end of a buffer, from `start` on. One thread only.
final class CsvQuoting {
  private static final int BYTE_ORDER_MARK = 0xFEFF;

  private final TextBuffer nullText;
  private final boolean quotesBackslashes;
  private final TextBuffer escapedNull = TextBuffer.of("\\N");
  private final Look.Finder looks = new Look.Finder();
  private final NumberText number = new NumberText();
  private final Cell cell = new Cell();

  /// The start of a cell, which is all that its look depends on.
  private final char[] chars = new char[64];

  CsvQuoting(String nullText) {
    this.nullText = TextBuffer.of(nullText);
    // Beside an unquoted \N, an unquoted backslash is an escape.
    quotesBackslashes = nullText.contains("\\");
  }

  /// Whether a name could pass for a value, a comment, a `sep=` line, or two names. Allocates.
  boolean isOddName(String name, int columns) {
    return looks.of(Cell.of(name)) != Look.TEXT
        || name.startsWith("#")
        || name.startsWith("```")
        || name.regionMatches(true, 0, "sep=", 0, 4)
        || (columns == 1 && name.contains(" "));
  }

  boolean isNullText(TextBuffer text, int start) {
    return text.hasTail(start, nullText);
  }

  /// Whether text would be cut, trimmed or read as null.
  boolean needsQuotes(TextBuffer text, int start) {
    int end = text.length();
    if (start == end || isNullText(text, start) || text.hasTail(start, escapedNull)) {
      return true;
    }
    int last = end - 1;
    while (last > start && (text.at(last) & 0xC0) == 0x80) {
      last--;
    }
    if (isTrimmed(text.codePointAt(start)) || isTrimmed(text.codePointAt(last))) {
      return true;
    }
    for (int i = start; i < end; i++) {
      int c = text.at(i);
      if (c < ' ' || c == '"' || c == ',' || c == ';' || c == '|') {
        return true;
      } else if (c == '\\' && quotesBackslashes) {
        return true;
      }
    }
    return false;
  }

  private static boolean isTrimmed(int codePoint) {
    return codePoint == BYTE_ORDER_MARK
        || Character.isSpaceChar(codePoint)
        || Character.isWhitespace(codePoint);
  }

  /// Whether text is a word such as `NA`, which is null in a column of numbers or dates.
  boolean isMissingWord(TextBuffer text, int start) {
    return Words.isMissing(view(text, start));
  }

  /// Whether text is enough to show a reader that its column holds no numbers, dates or booleans.
  boolean isWords(TextBuffer text, int start) {
    return text.length() > start
        && !Cell.isDigit((char) text.at(start))
        && !isNullText(text, start)
        && looks.of(view(text, start)) == Look.TEXT;
  }

  /// Whether a reader takes a cell for a number, a date or a boolean.
  boolean isValue(TextBuffer text, int start) {
    return looks.of(view(text, start)).isValue();
  }

  /// Whether a number with a decimal point is another number where the mark is a comma.
  boolean looksGrouped(TextBuffer text, int start) {
    return number.parse(view(text, start), ',') && number.grouping() == '.';
  }

  /// Whether text has a tab and a line end, and so could be rows of a TSV file that does not quote.
  static boolean looksLikeRows(TextBuffer text, int start) {
    boolean tab = false;
    boolean lineEnd = false;
    for (int i = start; i < text.length(); i++) {
      tab |= text.at(i) == '\t';
      lineEnd |= text.at(i) == '\n' || text.at(i) == '\r';
    }
    return tab && lineEnd;
  }

  private Cell view(TextBuffer text, int start) {
    int count = 0;
    for (int at = start; at < text.length() && count < chars.length; ) {
      int codePoint = text.codePointAt(at);
      chars[count++] = Character.isBmpCodePoint(codePoint) ? (char) codePoint : '\ufffd';
      at += TextBuffer.sizeOf(codePoint);
    }
    return cell.wrap(chars, 0, count, false);
  }
}
