package dev.eddy.cli.text;

import dev.eddy.data.Batch;
import dev.eddy.data.Column;
import dev.eddy.data.Schema;
import java.io.OutputStream;

/// A header and rows, quoted as in RFC 4180. Text that could pass for a null is quoted, so that an
/// empty string is `""`. Text keeps its bytes, even those that are not UTF-8.
public final class CsvWriter extends RowWriter {
  /// Text that holds any of these is quoted, since some readers guess which one a file uses.
  public static final String SEPARATORS = ",;|\t";

  private static final String FORMULA_STARTS = "=+-@\t\r";
  private static final int BYTE_ORDER_MARK = 0xFEFF;

  private final int columns;
  private final char separator;
  private final TextBuffer nullText;
  private final boolean escapeFormulas;
  private final TextBuffer scratch = new TextBuffer();

  /// @param separator one of [#SEPARATORS]
  /// @param nullText what a null is written as, which needs no quotes
  /// @param escapeFormulas whether to put `'` before text that a spreadsheet would run
  public record Style(char separator, String nullText, boolean escapeFormulas) {}

  public CsvWriter(Schema schema, OutputStream stream, Style style) {
    super(schema, stream);
    separator = style.separator();
    nullText = TextBuffer.of(style.nullText());
    escapeFormulas = style.escapeFormulas();
    columns = schema.size();
    for (int i = 0; i < columns; i++) {
      int start = startField(i);
      out.add(schema.name(i));
      protect(start);
    }
    out.add('\n');
  }

  @Override
  void row(Batch batch, int row) {
    for (int i = 0; i < columns; i++) {
      int start = startField(i);
      Column column = batch.column(i);
      if (column.isNull(row)) {
        out.add(nullText);
      } else {
        ValueFormat field = format.field(i);
        field.plain(column, row, out);
        if (field.isFreeText()) {
          protect(start);
        }
      }
    }
    out.add('\n');
  }

  private int startField(int index) {
    return (index > 0 ? out.add(separator) : out).length();
  }

  /// Quotes the field that begins at `start`, if a reader could take it for anything else.
  private void protect(int start) {
    boolean formula = escapeFormulas && isFormula(start);
    if (formula || needsQuotes(start)) {
      out.moveTail(start, scratch);
      out.add('"').repeat('\'', formula ? 1 : 0);
      int copied = 0;
      for (int i = 0; i < scratch.length(); i++) {
        if (scratch.at(i) == '"') {
          out.add(scratch, copied, i + 1);
          copied = i;
        }
      }
      out.add(scratch, copied, scratch.length()).add('"');
    }
  }

  private boolean isFormula(int start) {
    int first = start;
    while (first < out.length() && (out.at(first) == ' ' || out.at(first) == '\n')) {
      first++;
    }
    return first < out.length() && FORMULA_STARTS.indexOf(out.at(first)) >= 0;
  }

  private boolean needsQuotes(int start) {
    int end = out.length();
    if (start == end
        || out.hasTail(start, nullText)
        || out.at(start) == ' '
        || out.at(end - 1) == ' '
        || out.codePointAt(start) == BYTE_ORDER_MARK) {
      return true;
    }
    for (int i = start; i < end; i++) {
      int c = out.at(i);
      if (c < ' ' || c == '"' || c == ',' || c == ';' || c == '|') {
        return true;
      }
    }
    return false;
  }
}
