package dev.eddy.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import dev.eddy.csv.Dialect.Escapes;
import dev.eddy.csv.cell.Cell;
import dev.eddy.error.CorruptFileException;
import dev.eddy.error.LimitReachedException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CoderResult;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// The row that the parser is at. Copies each cell into one buffer, which the next row reuses.
final class Row extends AbstractBaseCsvCallbackHandler<Row> {
  static final int MAX_CELLS = 100_000;
  static final int MAX_CHARS = 1 << 26;

  /// A longer cell can only be text or binary, so the buffer holds just its start and an ellipsis.
  static final int LONG_CELL = 1 << 16;

  private final Path file;
  private final Dialect dialect;
  private final Options options;
  private final Signs signs;
  private final Cell cell = new Cell();

  /// The whole of each long cell by its index, if they are wanted.
  private @Nullable Map<Integer, byte[]> longCells;

  private char[] chars = new char[1024];
  private int[] ends = new int[17];
  private boolean[] quoted = new boolean[16];
  private int size;
  private int totalChars;
  private boolean hasReplacement;
  private boolean hasRowsInQuotes;

  /// The escaped line ends so far, which the parser does not count.
  private long hiddenLines;

  private long line;

  Row(Path file, Dialect dialect, Options options, Signs signs) {
    this.file = file;
    this.dialect = dialect;
    this.options = options;
    this.signs = signs;
  }

  /// Asks that [#longCell] be given its text.
  void keepLongCells() {
    longCells = new HashMap<>();
  }

  Path file() {
    return file;
  }

  /// The line on which the row starts.
  long line() {
    return line;
  }

  /// The number of cells, which is 0 for an empty line.
  int size() {
    return size;
  }

  int charCount() {
    return ends[size];
  }

  /// Whether the row holds U+FFFD, which is also what bytes that do not decode turn into.
  boolean hasReplacement() {
    return hasReplacement;
  }

  /// A cell, which is empty past the last. The next call reuses the view.
  Cell cell(int index) {
    return index >= size
        ? cell.wrap(chars, 0, 0, false)
        : cell.wrap(chars, ends[index], ends[index + 1] - ends[index], quoted[index]);
  }

  /// The UTF-8 of a cell that [#cell] gives only the start of, or else null.
  byte @Nullable [] longCell(int index) {
    return longCells == null || longCells.isEmpty() ? null : longCells.get(index);
  }

  /// The first cell from `from` on that holds more than spaces, or -1.
  int firstFilled(int from) {
    for (int i = from; i < size; i++) {
      if (cell(i).trim().length() > 0) {
        return i;
      }
    }
    return -1;
  }

  int quotedCount() {
    int count = 0;
    for (int i = 0; i < size; i++) {
      count += quoted[i] ? 1 : 0;
    }
    return count;
  }

  @Override
  protected void handleBegin(long parsedLine) {
    line = parsedLine + hiddenLines;
    size = totalChars = 0;
    hasReplacement = hasRowsInQuotes = false;
    if (longCells != null) {
      longCells.clear();
    }
  }

  @Override
  protected void handleField(int index, char[] source, int offset, int length, boolean inQuotes) {
    if (index == MAX_CELLS || length > MAX_CHARS - totalChars) {
      throw tooLong();
    }
    totalChars += length;
    int from = offset;
    int to = offset + length;
    if (dialect.padded() && !inQuotes) {
      for (; from < to && Cell.isSpace(source[from]); from++) {}
      for (; from < to && Cell.isSpace(source[to - 1]); to--) {}
    }
    boolean literal = inQuotes;
    if (!inQuotes && isEscapedNull(source, from, to)) {
      signs.escapedNull = true;
    } else {
      inspect(source, from, to, inQuotes);
      if (dialect.escapes() != Escapes.NONE) {
        to = EscapeReader.restore(source, from, to, dialect, options.backslashEscapes() != null);
        if (to < 0) {
          throw new CorruptFileException(
              Sighting.place(file, line) + ": a backslash escapes nothing");
        }
        // What was written `\\N` is text.
        literal |= isEscapedNull(source, from, to);
      }
    }
    add(index, source, from, to - from, literal);
  }

  private static boolean isEscapedNull(char[] source, int from, int to) {
    return to - from == 2 && source[from] == '\\' && source[from + 1] == 'N';
  }

  private void inspect(char[] source, int from, int to, boolean inQuotes) {
    boolean lineEnd = false;
    boolean tab = false;
    for (int i = from; i < to; i++) {
      char c = source[i];
      if (c <= '\r' || c == '"') {
        signs.strayQuote |= c == '"' && !inQuotes;
        lineEnd |= c == '\n' || c == '\r';
        tab |= c == '\t';
      } else if (c == '\\') {
        signs.backslash = true;
        signs.unquotedBackslash |= !inQuotes;
        signs.escapedQuote |= !inQuotes && i + 1 < to && source[i + 1] == '"';
      } else if (c >= EscapeReader.LINE_FEED) {
        hasReplacement |= c == '\ufffd';
        hiddenLines += c == EscapeReader.LINE_FEED && dialect.escapes() == Escapes.ALL ? 1 : 0;
      }
    }
    signs.quotedCell |= inQuotes;
    hasRowsInQuotes |= lineEnd && tab;
  }

  private void add(int index, char[] source, int from, int length, boolean inQuotes) {
    if (index == quoted.length) {
      quoted = Arrays.copyOf(quoted, index * 2);
      ends = Arrays.copyOf(ends, index * 2 + 1);
    }
    int start = ends[index];
    int kept = Math.min(length, LONG_CELL + 1);
    if (kept > chars.length - start) {
      chars = Arrays.copyOf(chars, Math.max(start + kept, chars.length * 2));
    }
    System.arraycopy(source, from, chars, start, kept);
    if (kept > LONG_CELL) {
      chars[start + LONG_CELL] = '\u2026';
      if (longCells != null) {
        longCells.put(index, utf8(source, from, length));
      }
    }
    ends[index + 1] = start + kept;
    quoted[index] = inQuotes;
    size = index + 1;
  }

  /// Allocates once, where a String of the text would take up to three times as much.
  private byte[] utf8(char[] source, int from, int length) {
    int size = 0;
    for (int i = from; i < from + length; i++) {
      size += source[i] < 0x80 ? 1 : source[i] < 0x800 || Character.isSurrogate(source[i]) ? 2 : 3;
    }
    byte[] bytes = new byte[size];
    CoderResult result =
        UTF_8
            .newEncoder()
            .encode(CharBuffer.wrap(source, from, length), ByteBuffer.wrap(bytes), true);
    if (result.isError()) {
      throw new CorruptFileException(
          Sighting.place(file, line) + ": a cell has half a surrogate pair");
    }
    return bytes;
  }

  LimitReachedException tooLong() {
    return new LimitReachedException(
        "%s: the row has more than %d cells or %d characters. Is a quote left open?"
            .formatted(Sighting.place(file, line), MAX_CELLS, MAX_CHARS));
  }

  @Override
  protected Row buildRecord() {
    for (int i = 0; hasRowsInQuotes && signs.rowsInQuotes == 0 && i < size; i++) {
      if (!quoted[i] && cell(i).length() > 0 && !options.isNullText(cell(i))) {
        signs.rowsInQuotes = line;
      }
    }
    return this;
  }
}
