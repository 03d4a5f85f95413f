package dev.eddy.memory.print;

import dev.eddy.data.Batch;
import dev.eddy.data.Column;
import dev.eddy.data.Schema;
import dev.eddy.memory.text.TextBuffer;
import java.io.OutputStream;
import java.util.Arrays;

/// Aligned columns for people to read, under their names and types.
///
/// It holds one page of rows at a time. If a page needs wider columns, the heading is drawn again.
/// To fit the screen it shortens text, never a number or a date, and then leaves out the last
/// columns.
public final class GridWriter extends RowWriter {
  private static final int MAX_CELL_WIDTH = 100;
  private static final int MIN_TEXT_WIDTH = 20;
  private static final int PAGE_CELLS = 16 * 1024;
  private static final int PAGE_BYTES = 4 << 20;
  private static final int GAP = 2;
  private static final TextBuffer RULE = TextBuffer.of("─");

  private final int columns;
  private final int screenWidth;
  private final TextBuffer[] names;
  private final TextBuffer[] types;
  private final TextBuffer scratch = new TextBuffer();

  /// The page's cells, already safe to show: where each ends, and how wide it is.
  private final TextBuffer page = new TextBuffer();

  private final int[] cellEnds;
  private final int[] cellWidths;
  private int cells;

  /// For each column: its widest value yet, the width of its name or type, and what it is given.
  private final int[] widest;

  private final int[] headingWidths;
  private final int[] widths;
  private int shown = -1;

  /// @param screenWidth the most columns in a line
  public GridWriter(Schema schema, OutputStream stream, int screenWidth) {
    super(schema, stream);
    this.screenWidth = screenWidth;
    columns = schema.size();
    names = new TextBuffer[columns];
    types = new TextBuffer[columns];
    headingWidths = new int[columns];
    for (int i = 0; i < columns; i++) {
      names[i] = TextBuffer.of(schema.name(i));
      types[i] = TextBuffer.of(schema.type(i).toString());
      int typeWidth = Math.min(Display.width(schema.type(i).toString()), MIN_TEXT_WIDTH);
      headingWidths[i] = Math.clamp(Display.width(schema.name(i)), typeWidth, MAX_CELL_WIDTH);
    }
    widest = new int[columns];
    widths = new int[columns];
    cellEnds = new int[PAGE_CELLS + columns];
    cellWidths = new int[cellEnds.length];
  }

  /// How many columns did not fit the screen. Call it after [#finish].
  public int hiddenColumns() {
    return columns - shown;
  }

  @Override
  protected void row(Batch batch, int row) {
    for (int i = 0; i < columns; i++, cells++) {
      Column column = batch.column(i);
      ValueFormat field = format.field(i);
      if (column.isNull(row)) {
        scratch.clear().addAscii("NULL");
      } else {
        field.plain(column, row, scratch.clear());
      }
      int limit = field.isFreeText() ? MAX_CELL_WIDTH : Integer.MAX_VALUE;
      cellWidths[cells] = Display.show(scratch, 0, scratch.length(), limit, page);
      cellEnds[cells] = page.length();
      widest[i] = Math.max(widest[i], cellWidths[cells]);
    }
    if (cells >= PAGE_CELLS || page.length() >= PAGE_BYTES) {
      drawPage();
    }
  }

  @Override
  protected void end() {
    drawPage();
  }

  private void drawPage() {
    boolean first = shown < 0;
    if (layOut()) {
      out.repeat('\n', first ? 0 : 1);
      drawHeading();
    }
    for (int cell = 0; cell < cells; cell += columns) {
      for (int i = 0; i < shown; i++) {
        int from = cell + i == 0 ? 0 : cellEnds[cell + i - 1];
        drawCell(i, page, from, cellEnds[cell + i], cellWidths[cell + i]);
      }
      out.add('\n');
    }
    cells = 0;
    page.clear();
  }

  /// Chooses the columns shown and their widths, and says whether anything changed.
  private boolean layOut() {
    int count = 0;
    while (count < columns && (count == 0 || lineWidth(count + 1, MIN_TEXT_WIDTH) <= screenWidth)) {
      // Without a limit there is nothing to work out, however many columns there are.
      count = screenWidth == Integer.MAX_VALUE ? columns : count + 1;
    }
    int textWidth = MAX_CELL_WIDTH;
    while (textWidth > MIN_TEXT_WIDTH && lineWidth(count, textWidth) > screenWidth) {
      textWidth--;
    }
    boolean changed = count != shown;
    shown = count;
    for (int i = 0; i < count; i++) {
      changed |= widths[i] != width(i, textWidth);
      widths[i] = width(i, textWidth);
    }
    Arrays.fill(widths, count, columns, 0);
    return changed;
  }

  private int width(int column, int textWidth) {
    int values =
        format.field(column).isFreeText() ? Math.min(widest[column], textWidth) : widest[column];
    return Math.max(values, Math.min(headingWidths[column], textWidth));
  }

  private long lineWidth(int count, int textWidth) {
    long total = -GAP;
    for (int i = 0; i < count; i++) {
      total += GAP + width(i, textWidth);
    }
    return total;
  }

  private void drawHeading() {
    drawLabels(names);
    drawLabels(types);
    for (int i = 0; i < shown; i++) {
      out.repeat(' ', i == 0 ? 0 : GAP);
      for (int at = 0; at < widths[i]; at++) {
        out.add(RULE);
      }
    }
    out.add('\n');
  }

  private void drawLabels(TextBuffer[] labels) {
    for (int i = 0; i < shown; i++) {
      drawCell(i, labels[i], 0, labels[i].length(), Integer.MAX_VALUE);
    }
    out.add('\n');
  }

  private void drawCell(int column, TextBuffer text, int from, int to, int width) {
    if (width > widths[column]) {
      int shortened = Display.show(text, from, to, widths[column], scratch.clear());
      drawCell(column, scratch, 0, scratch.length(), shortened);
      return;
    }
    int padding = widths[column] - width;
    boolean right = format.field(column).isNumber();
    out.repeat(' ', (column == 0 ? 0 : GAP) + (right ? padding : 0)).add(text, from, to);
    out.repeat(' ', right || column == shown - 1 ? 0 : padding);
  }
}
