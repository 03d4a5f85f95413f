package dev.eddy.cli.text;

import dev.eddy.data.Batch;
import dev.eddy.data.Column;
import dev.eddy.data.DataType.Kind;
import dev.eddy.data.Schema;
import dev.eddy.error.BadQueryException;
import dev.eddy.memory.print.RowWriter;
import dev.eddy.memory.print.ValueFormat;
import dev.eddy.memory.text.TextBuffer;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/// A header and rows, quoted as in RFC 4180, that read back as the same rows and nulls. Text keeps
/// its bytes, even those that are not UTF-8.
///
/// Readers skip a row of empty cells, as spreadsheets leave them. So a row of nulls has `""` in a
/// column that is not text, where that is null too. If it has no such column, writing fails.
public final class CsvWriter extends RowWriter {
  /// Text that holds any of these is quoted, since some readers guess which one a file uses.
  public static final String SEPARATORS = ",;|\t";

  /// @param separator one of [#SEPARATORS]
  /// @param nullText what a null is written as, which needs no quotes
  public record Style(char separator, String nullText, Formulas formulas) {}

  private final int columns;
  private final char separator;
  private final TextBuffer nullText;
  private final Formulas formulas;
  private final CsvQuoting quoting;
  private final TextBuffer scratch = new TextBuffer();

  /// The names that have no quotes. A cell like its name gets some, or its row could be the header.
  private final @Nullable TextBuffer[] bareNames;

  /// For each column, whether it is known to hold words, so that `NA` will be read as one of them.
  private final boolean[] hasWords;

  private final boolean[] isUtf8;

  /// A column that is known to hold numbers, dates or the like; or -1.
  private int typedColumn = -1;

  /// Whether the last row was a null in a table of one column, and is still to be written.
  private boolean pendingNull;

  private long rowCount;
  private long escapedCount;

  public CsvWriter(Schema schema, OutputStream stream, Style style) {
    super(schema, stream);
    separator = style.separator();
    nullText = TextBuffer.of(style.nullText());
    formulas = style.formulas();
    quoting = new CsvQuoting(style.nullText());
    columns = schema.size();
    bareNames = new TextBuffer[columns];
    hasWords = new boolean[columns];
    isUtf8 = new boolean[columns];
    boolean quoteAll = false;
    for (int i = 0; i < columns; i++) {
      quoteAll |=
          separator == '\t' && CsvQuoting.looksLikeRows(scratch.clear().add(schema.name(i)), 0);
    }
    for (int i = 0; i < columns; i++) {
      String name = schema.name(i);
      isUtf8[i] = schema.type(i).kind() == Kind.UTF8;
      int start = startField(i);
      out.add(name);
      if (!protectText(start, quoteAll || quoting.isOddName(name, columns))) {
        bareNames[i] = TextBuffer.of(name);
      }
    }
    out.add('\n');
  }

  /// The number of cells and names that got a leading `'`.
  public long escapedCount() {
    return escapedCount;
  }

  @Override
  protected void row(Batch batch, int row) {
    if (row == 0) {
      lookAhead(batch);
    }
    // In one column, an empty line is a null if another row follows.
    out.repeat('\n', pendingNull ? 1 : 0);
    pendingNull = false;
    rowCount++;
    if (nullText.length() > 0 || !isAllNull(batch, row)) {
      values(batch, row, separator == '\t' && columns > 1 && holdsRows(batch, row));
    } else if (columns == 1) {
      pendingNull = true;
    } else {
      nulls();
    }
  }

  @Override
  protected void end() {
    if (pendingNull) {
      pendingNull = false;
      nulls();
    }
  }

  /// Finds out what a reader will make of the columns, as far as this batch shows it.
  private void lookAhead(Batch batch) {
    for (int i = 0; i < columns; i++) {
      Column column = batch.column(i);
      boolean typed = !format.field(i).isFreeText() && column.type().kind() != Kind.UUID;
      for (int row = 0; row < batch.rowCount(); row++) {
        if (typed ? typedColumn >= 0 : !isUtf8[i] || hasWords[i]) {
          break;
        } else if (!column.isNull(row)) {
          int start = out.length();
          format.field(i).plain(column, row, out);
          if (typed) {
            // A column of nothing but "NaN" is read as text.
            typedColumn = quoting.isValue(out, start) ? i : -1;
          } else {
            hasWords[i] = quoting.isWords(out, start);
          }
          out.truncate(start);
        }
      }
    }
  }

  private boolean isAllNull(Batch batch, int row) {
    for (int i = 0; i < columns; i++) {
      if (!batch.column(i).isNull(row)) {
        return false;
      }
    }
    return columns > 0;
  }

  /// Whether a cell could pass for rows of TSV. Quotes around its neighbours show that it is not.
  private boolean holdsRows(Batch batch, int row) {
    boolean found = false;
    for (int i = 0, start = out.length(); i < columns && !found; i++) {
      if (isUtf8[i] && !batch.column(i).isNull(row)) {
        format.field(i).plain(batch.column(i), row, out);
        found = CsvQuoting.looksLikeRows(out, start);
        out.truncate(start);
      }
    }
    return found;
  }

  private void nulls() {
    if (typedColumn < 0) {
      throw new BadQueryException(
          ("row %,d holds only nulls, which CSV cannot tell from a blank line. "
                  + "Give nulls a text with --null, as in --null NULL")
              .formatted(rowCount));
    }
    for (int i = 0; i < columns; i++) {
      startField(i);
      out.repeat('"', i == typedColumn ? 2 : 0);
    }
    out.add('\n');
  }

  private void values(Batch batch, int row, boolean quoteAll) {
    for (int i = 0; i < columns; i++) {
      int start = startField(i);
      Column column = batch.column(i);
      if (column.isNull(row)) {
        out.add(nullText);
        continue;
      }
      ValueFormat field = format.field(i);
      field.plain(column, row, out);
      TextBuffer name = bareNames[i];
      boolean odd = quoteAll || (name != null && out.hasTail(start, name));
      if (field.isFreeText()) {
        protectText(start, odd || (!hasWords[i] && quoting.isMissingWord(out, start)));
        continue;
      }
      // Between semicolons, 1.234 may mean a thousand and more, and 1.2340 cannot.
      out.repeat(
          '0', separator == ';' && field.isNumber() && quoting.looksGrouped(out, start) ? 1 : 0);
      if (odd || quoting.isNullText(out, start)) {
        quote(start, false);
      }
    }
    out.add('\n');
  }

  private int startField(int index) {
    return (index > 0 ? out.add(separator) : out).length();
  }

  /// Escapes and quotes the text that begins at `start` as needed, and returns whether it did.
  private boolean protectText(int start, boolean alwaysQuote) {
    boolean formula = formulas.escapes(out, start);
    escapedCount += formula ? 1 : 0;
    boolean quoted = formula || alwaysQuote || quoting.needsQuotes(out, start);
    if (quoted) {
      quote(start, formula);
    }
    return quoted;
  }

  private void quote(int start, boolean formula) {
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
