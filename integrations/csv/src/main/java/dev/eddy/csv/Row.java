package dev.eddy.csv;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import dev.eddy.csv.cell.Cell;
import dev.eddy.error.LimitReachedException;
import java.nio.file.Path;
import java.util.Arrays;

/// The row that the parser is at. Copies each cell into one buffer, which the next row reuses.
final class Row extends AbstractBaseCsvCallbackHandler<Row> {
  static final int MAX_CELLS = 100_000;
  static final int MAX_CHARS = 1 << 26;

  private final Path file;
  private final boolean padded;
  private final Cell cell = new Cell();
  private char[] chars = new char[1024];
  private int[] ends = new int[17];
  private boolean[] quoted = new boolean[16];
  private int size;

  /// @param padded whether spaces around an unquoted cell are layout and not text
  Row(Path file, boolean padded) {
    this.file = file;
    this.padded = padded;
  }

  Path file() {
    return file;
  }

  /// The line on which the row starts.
  long line() {
    return getStartingLineNumber();
  }

  /// The number of cells, which is 0 for an empty line.
  int size() {
    return size;
  }

  int charCount() {
    return ends[size];
  }

  /// A cell, which is empty past the last. The next call reuses the view.
  Cell cell(int index) {
    if (index >= size) {
      return cell.wrap(chars, 0, 0, false);
    }
    cell.wrap(chars, ends[index], ends[index + 1] - ends[index], quoted[index]);
    return padded && !quoted[index] ? cell.trim() : cell;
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
  protected void handleBegin(long line) {
    size = 0;
  }

  @Override
  protected void handleField(int index, char[] source, int offset, int length, boolean inQuotes) {
    int start = ends[index];
    if (index == MAX_CELLS || length > MAX_CHARS - start) {
      throw tooLong();
    }
    if (index == quoted.length) {
      quoted = Arrays.copyOf(quoted, index * 2);
      ends = Arrays.copyOf(ends, index * 2 + 1);
    }
    if (length > chars.length - start) {
      chars = Arrays.copyOf(chars, Math.max(start + length, chars.length * 2));
    }
    System.arraycopy(source, offset, chars, start, length);
    ends[index + 1] = start + length;
    quoted[index] = inQuotes;
    size = index + 1;
  }

  LimitReachedException tooLong() {
    return new LimitReachedException(
        "%s: the row has more than %d cells or %d characters. Is a quote left open?"
            .formatted(Sighting.place(file, line()), MAX_CELLS, MAX_CHARS));
  }

  @Override
  protected Row buildRecord() {
    return this;
  }
}
