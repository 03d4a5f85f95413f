package dev.eddy.csv;

import dev.eddy.csv.CsvInput.Option;
import dev.eddy.csv.Line.Field;
import dev.eddy.csv.cell.Words;
import dev.eddy.error.CorruptFileException;
import dev.eddy.error.EddyException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongConsumer;

/// The table in one file: which of its rows are data, and whether they fit its header.
final class CsvFile {
  private final TextFile text;
  private final Options options;
  private final Dialect dialect;
  private final Header header;
  private final List<String> names;
  private final Nulls nulls;
  private final boolean quotesText;
  private final boolean quotesEveryCell;
  private final boolean fenced;
  private final int leastWidth;

  /// The number of cells that a row may have. Most rows may end in a separator that the header
  /// lacks; in just one row, that is the sign of a separator within a cell.
  private final int greatestWidth;

  CsvFile(TextFile text, Sample sample, Options options, List<String> notes) {
    this.text = text;
    this.options = options;
    dialect = sample.dialect();
    EddyException failure = sample.failure();
    if (failure != null) {
      throw failure;
    } else if (sample.lines().isEmpty()) {
      throw new CorruptFileException(
          text.path() + (dialect.preamble() > 0 ? " ends before its header" : " is empty"));
    }
    header = new Header(text.path(), sample, options, notes);
    names = header.names();
    quotesText = sample.quotesText();
    Line first = header.firstRow();
    quotesEveryCell = quotesText && first.quoted() >= first.filled() && first.width() > 1;
    nulls = new Nulls(sample, header, options);
    fenced = sample.lines().getFirst().isCodeFence();
    leastWidth = header.leastWidth();
    greatestWidth = options.padShortRows() ? Row.MAX_CELLS : Math.max(names.size(), sample.width());
  }

  TextFile text() {
    return text;
  }

  Dialect dialect() {
    return dialect;
  }

  Nulls nulls() {
    return nulls;
  }

  /// Whether the file quotes cells that need no quotes.
  boolean quotesText() {
    return quotesText;
  }

  /// Whether the first row, read without quoting, has nothing but cells in quotes.
  boolean startsWithQuotes() {
    return header.firstRow().fields().stream()
        .filter(Field::isFilled)
        .allMatch(field -> field.text().startsWith("\"") && field.text().endsWith("\""));
  }

  boolean hasHeader() {
    return header.isPresent();
  }

  List<String> names() {
    return names;
  }

  /// Whether a column may be no more than a stray separator, should it prove to be empty.
  boolean isUnnamed(int column) {
    return hasHeader() ? !header.isNamed(column) : column >= leastWidth;
  }

  /// The first pass, which gives `action` each row of data, but only the start of a long cell.
  void survey(Signs signs, LongConsumer bytesRead, List<String> notes, Consumer<Row> action) {
    try (Rows rows = new Rows(text, dialect, options, signs, bytesRead)) {
      read(rows, notes, action);
    }
  }

  /// The second pass, which gives `action` each row of data and returns their number.
  long copy(LongConsumer bytesRead, Consumer<Row> action) {
    try (Rows rows = new Rows(text, dialect, options, new Signs(), bytesRead)) {
      rows.keepLongCells();
      return read(rows, new ArrayList<>(), action);
    }
  }

  private long read(Rows rows, List<String> notes, Consumer<Row> action) {
    Row blank = new Row(text.path(), dialect, options, new Signs());
    Skipped empty = new Skipped();
    Skipped repeatedHeaders = new Skipped();
    long count = 0;
    long gap = 0;
    long totalsLine = 0;
    for (Row row; (row = rows.next()) != null; ) {
      if (row.line() < header.firstDataLine() || isCodeFence(row)) {
        continue;
      }
      int filled = row.firstFilled(0);
      if (filled < 0 && isEmpty(row)) {
        // In one column, an empty line between values is the only way to write a null.
        gap += names.size() == 1 ? 1 : 0;
        if (row.size() > 1 || names.size() == 1) {
          empty.add(row);
        }
      } else if (filled >= 0 && header.isRepeatedBy(row)) {
        repeatedHeaders.add(row);
      } else {
        for (; gap > 0; gap--, count++, empty.count--) {
          action.accept(blank);
        }
        checkWidth(row);
        totalsLine = filled >= 0 && Words.isTotal(row.cell(filled).trim()) ? row.line() : 0;
        action.accept(row);
        count++;
      }
    }
    String keep = "To keep such rows as nulls, use " + options.spell(Option.KEEP_EMPTY_ROWS, true);
    empty.report(notes, "an empty row", " " + keep + ".");
    repeatedHeaders.report(notes, "a repeat of the header", "");
    if (totalsLine > 0 && count > 1 && names.size() > 1) {
      notes.add(
          "%s: the last row looks like totals, and is kept as data. To leave it out, use %s."
              .formatted(place(totalsLine), options.spell(Option.SKIP_LINE, totalsLine)));
    }
    return count;
  }

  /// Whether a row with nothing but spaces in it is to be left out.
  private boolean isEmpty(Row row) {
    if (row.size() <= 1 && names.size() > 1) {
      return true;
    }
    return !options.keepEmptyRows()
        && (row.quotedCount() == 0 || (quotesEveryCell && row.quotedCount() == row.size()));
  }

  /// As ends a table that was copied from Markdown.
  private boolean isCodeFence(Row row) {
    return row.size() == 1 && (fenced || names.size() > 1) && row.cell(0).is("```");
  }

  private void checkWidth(Row row) {
    boolean tooShort = row.size() < leastWidth && !options.padShortRows() && leastWidth > 1;
    if (tooShort || row.size() > greatestWidth || row.firstFilled(names.size()) >= 0) {
      String cure =
          tooShort
              ? "To fill short rows with nulls, use " + options.spell(Option.PAD_SHORT_ROWS, true)
              : names.size() == 1
                  ? "If the first row is a title, give the header's line, as in "
                      + options.spell(Option.HEADER_LINE, row.line())
                  : row.size() == names.size() + 1 && row.line() == header.firstDataLine()
                      ? "A cell that holds the separator needs quotes. If each row starts with its name, use "
                          + options.spell(Option.ROW_NAMES, true)
                      : "A cell that holds the separator needs quotes";
      throw new CorruptFileException(
          "%s: the row has %d %s, and the table has %d. %s; to leave this row out, use %s."
              .formatted(
                  place(row.line()),
                  row.size(),
                  row.size() == 1 ? "cell" : "cells",
                  tooShort ? leastWidth : names.size(),
                  cure,
                  options.spell(Option.SKIP_LINE, row.line())));
    }
  }

  private String place(long line) {
    return Sighting.place(text.path(), line);
  }

  /// Rows of one kind that were left out.
  private final class Skipped {
    private long count;
    private long firstLine;

    void add(Row row) {
      firstLine = count++ == 0 ? row.line() : firstLine;
    }

    void report(List<String> notes, String what, String advice) {
      if (count > 0) {
        String more = count == 1 ? "" : ", with " + (count - 1) + " more";
        notes.add(place(firstLine) + ": " + what + " is left out" + more + "." + advice);
      }
    }
  }
}
