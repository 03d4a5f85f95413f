package dev.eddy.csv;

import dev.eddy.csv.Dialect.Escapes;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;

/// Hides escaped quotes, separators and line ends from FastCSV, which knows no backslashes.
///
/// Each becomes a Unicode noncharacter, which [#restore] turns back once the cell is cut out.
final class EscapeReader extends Reader {
  private static final char QUOTE = '\ufdd0';
  private static final char SEPARATOR = '\ufdd1';
  private static final char RETURN = '\ufdd2';
  static final char LINE_FEED = '\ufdd3';

  private static final String LETTERS = "0tnrbfvZ";
  private static final String CONTROLS = "\0\t\n\r\b\f\u000b\u001a";

  private final BufferedReader text;
  private final Dialect dialect;
  private boolean started;
  private boolean escaping;

  /// Owns `bytes`.
  EscapeReader(InputStream bytes, Charset encoding, Dialect dialect) {
    text = new BufferedReader(new InputStreamReader(bytes, encoding));
    this.dialect = dialect;
  }

  @Override
  public int read(char[] chars, int offset, int length) throws IOException {
    // FastCSV looks for a byte-order mark only in bytes that it decodes itself.
    if (!started && peek(chars, 0, 0) == '\ufeff') {
      text.read();
    }
    started = true;
    int count = text.read(chars, offset, length);
    boolean all = dialect.escapes() == Escapes.ALL;
    for (int i = offset, end = offset + count; i < end; i++) {
      char c = chars[i];
      if (escaping && (all || c == '"')) {
        chars[i] = hidden(c);
        escaping = c == '\r' && peek(chars, i + 1, end) == '\n';
      } else {
        escaping = c == '\\';
        // Of a CRLF within a value, MySQL escapes only the second half.
        if (c == '\r'
            && all
            && peek(chars, i + 1, end) == '\\'
            && peek(chars, i + 2, end) == '\n') {
          chars[i] = RETURN;
        }
      }
    }
    return count;
  }

  private char hidden(char c) {
    return switch (c) {
      case '"' -> QUOTE;
      case '\r' -> RETURN;
      case '\n' -> LINE_FEED;
      default -> c == dialect.separator() ? SEPARATOR : c;
    };
  }

  /// The character at `index`, which may be just past what was read.
  private int peek(char[] chars, int index, int end) throws IOException {
    if (index < end) {
      return chars[index];
    }
    text.mark(2);
    int c = -1;
    for (int i = end; i <= index; i++) {
      c = text.read();
    }
    text.reset();
    return c;
  }

  /// Undoes the escapes of a cell in place, and returns its new end.
  ///
  /// @param certain whether the file is known to have escapes. If it is not, a backslash that no
  ///   database would have written gives -1
  static int restore(char[] chars, int from, int to, Dialect dialect, boolean certain) {
    boolean all = dialect.escapes() == Escapes.ALL;
    // Only files of unquoted cells between tabs spell a line end or a tab with a letter.
    boolean lettered = !dialect.quotes() && dialect.separator() == '\t';
    int end = from;
    for (int i = from; i < to; i++) {
      char c = chars[i];
      if (c == '\\') {
        char next = i + 1 < to ? chars[i + 1] : 0;
        int letter = LETTERS.indexOf(next);
        if ((next >= QUOTE && next <= LINE_FEED) || (all && next == '\\')) {
          c = chars[++i];
        } else if (all && letter >= 0 && (certain || next == '0' || lettered)) {
          c = CONTROLS.charAt(letter);
          i++;
        } else if (all && !certain) {
          return -1;
        }
      }
      chars[end++] =
          switch (c) {
            case QUOTE -> '"';
            case SEPARATOR -> dialect.separator();
            case RETURN -> '\r';
            case LINE_FEED -> '\n';
            default -> c;
          };
    }
    return end;
  }

  @Override
  public void close() throws IOException {
    text.close();
  }
}
