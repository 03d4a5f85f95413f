package dev.eddy.csv;

import dev.eddy.csv.CsvInput.Option;
import dev.eddy.csv.Sample.Line;
import dev.eddy.csv.cell.Cell;
import dev.eddy.csv.cell.Words;
import dev.eddy.error.BadQueryException;
import dev.eddy.error.CorruptFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongConsumer;

/// The table in one file: where it starts, what its columns are called, and which rows are data.
final class CsvFile {
  private final TextFile text;
  private final Options options;
  private final Dialect dialect;
  private final List<String> headings;
  private final List<String> names;
  private final long firstDataLine;
  private final boolean quotesEveryCell;

  /// The number of cells that a row must have, which leaves out unnamed columns at the end.
  private final int leastWidth;

  /// The number that a row may have. Most rows may end in a separator that the header lacks; in
  /// just one row, that is the sign of a separator within a cell.
  private final int greatestWidth;

  CsvFile(Path path, Options options, List<String> notes) {
    this.options = options;
    text = new TextFile(path, options, notes);
    Sample sample = Dialects.sample(text, options);
    dialect = sample.dialect();
    if (sample.lines().isEmpty()) {
      throw sample.failure() != null
          ? sample.failure()
          : new CorruptFileException(
              path + (dialect.preamble() > 0 ? " ends before its header" : " is empty"));
    }
    Headers headers = new Headers(sample);
    Long headerLine = options.headerLine();
    int start = headerLine != null ? 0 : findStart(sample, headers, notes);
    Line first = sample.lines().get(start);
    boolean named = headerLine != null ? headerLine > 0 : headers.isHeader(start);
    if (!named && headerLine == null) {
      notes.add(
          "%s: the first row holds values, so the columns are named column1, column2 and so on. If it is a header, use %s."
              .formatted(place(first.number()), options.spell(Option.HEADER_LINE, first.number())));
    }
    headings = named ? first.cells() : List.of();
    names = namesFor(headings, first.width(), notes);
    firstDataLine = first.number() + (named ? 1 : 0);
    quotesEveryCell = first.quoted() >= first.filled() && first.quoted() > 1;
    int width = first.width();
    while (width > 1 && first.cells().get(width - 1).isBlank()) {
      width--;
    }
    leastWidth = width;
    greatestWidth = options.padShortRows() ? Row.MAX_CELLS : Math.max(names.size(), sample.width());
  }

  private int findStart(Sample sample, Headers headers, List<String> notes) {
    int start = headers.firstRow();
    Line top = sample.lines().getFirst();
    String opening = place(top.number()) + ": " + Cell.quote(top.cells().getFirst());
    String asHeader = options.spell(Option.HEADER_LINE, top.number());
    if (start < 0) {
      throw new BadQueryException(
          "%s has fewer cells than the rows below it. If it is the header, use %s; if it is a title, give the header's line, as in %s."
              .formatted(
                  opening,
                  asHeader,
                  options.spell(Option.HEADER_LINE, sample.lines().get(1).number())));
    }
    if (start > 0) {
      notes.add(
          "%s is taken for a title, and the table to start on line %d. If it is the header, use %s."
              .formatted(opening, sample.lines().get(start).number(), asHeader));
    }
    return start;
  }

  /// Distinct names, which leave those that the header gives only once as they are.
  private List<String> namesFor(List<String> headings, int width, List<String> notes) {
    Set<String> given = new HashSet<>(headings);
    Set<String> taken = new HashSet<>();
    Map<String, Integer> lastSuffixes = new HashMap<>();
    List<String> distinct = new ArrayList<>();
    for (int i = 0; i < width; i++) {
      boolean unnamed = i >= headings.size() || headings.get(i).isBlank();
      String wanted = unnamed ? "column" + (i + 1) : headings.get(i);
      String name = wanted;
      while (taken.contains(name) || (given.contains(name) && (unnamed || !name.equals(wanted)))) {
        name = wanted + "_" + (lastSuffixes.merge(wanted, 1, Integer::sum) + 1);
      }
      if (!unnamed && name.equals(wanted + "_2")) {
        notes.add(
            "%s: the second column named %s is renamed %s."
                .formatted(text.path(), Cell.quote(wanted), Cell.quote(name)));
      }
      taken.add(name);
      distinct.add(name);
    }
    return distinct;
  }

  TextFile text() {
    return text;
  }

  char separator() {
    return dialect.separator();
  }

  boolean hasHeader() {
    return !headings.isEmpty();
  }

  List<String> names() {
    return names;
  }

  /// Whether a column may be no more than a stray separator, should it prove to be empty.
  boolean isUnnamed(int column) {
    return headings.isEmpty() ? column >= leastWidth : headings.get(column).isBlank();
  }

  /// Passes each row of data to `action`, and returns their number.
  long read(LongConsumer bytesRead, List<String> notes, Consumer<Row> action) {
    Row nulls = new Row(text.path(), false);
    Skipped empty = new Skipped();
    Skipped repeatedHeaders = new Skipped();
    long count = 0;
    long gap = 0;
    long totalsLine = 0;
    try (Rows rows = new Rows(text, dialect, options, bytesRead)) {
      for (Row row; (row = rows.next()) != null; ) {
        if (row.line() < firstDataLine || isCodeFence(row)) {
          continue;
        }
        int filled = row.firstFilled(0);
        if (filled < 0 && isEmpty(row)) {
          // In one column, an empty line between values is the only way to write a null.
          gap += names.size() == 1 ? 1 : 0;
          if (row.size() > 1 || names.size() == 1) {
            empty.add(row);
          }
        } else if (filled >= 0 && repeatsHeader(row)) {
          repeatedHeaders.add(row);
        } else {
          for (; gap > 0; gap--, count++, empty.count--) {
            action.accept(nulls);
          }
          checkWidth(row);
          totalsLine = filled >= 0 && Words.isTotal(row.cell(filled).trim()) ? row.line() : 0;
          action.accept(row);
          count++;
        }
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
    return !options.keepEmptyRows() && (quotesEveryCell || row.quotedCount() == 0);
  }

  /// As ends a table that was copied from Markdown.
  private boolean isCodeFence(Row row) {
    return row.size() == 1 && names.size() > 1 && row.cell(0).is("```");
  }

  private boolean repeatsHeader(Row row) {
    if (row.size() != headings.size() || row.size() < 2) {
      return false;
    }
    for (int i = 0; i < row.size(); i++) {
      if (!row.cell(i).trim().is(headings.get(i))) {
        return false;
      }
    }
    return true;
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
