package dev.eddy.csv;

import dev.eddy.csv.CsvInput.Option;
import dev.eddy.csv.Line.Field;
import dev.eddy.csv.cell.Cell;
import dev.eddy.csv.cell.Look;
import dev.eddy.error.BadQueryException;
import dev.eddy.error.LimitReachedException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/// What a file's columns are called, and the line on which its rows start.
final class Header {
  private final Path path;
  private final Options options;
  private final Line first;
  private final boolean present;
  private final boolean rowNames;
  private final long firstDataLine;

  /// What the file says above each column.
  private final List<Field> headings = new ArrayList<>();

  private final List<String> names = new ArrayList<>();

  /// Whether a row of data could not be written just as the header is.
  private final boolean distinctive;

  Header(Path path, Sample sample, Options options, List<String> notes) {
    this.path = path;
    this.options = options;
    TableStart finder = new TableStart(sample, options);
    Long given = options.headerLine();
    int start = given != null || options.rowNames() ? 0 : findStart(sample, finder, notes);
    first = sample.lines().get(start);
    rowNames = options.rowNames() || finder.omitsRowNames(start);
    int levels = given != null ? 1 : finder.levels(start);
    present = given != null ? given > 0 : rowNames || levels > 1 || isNames(finder, start, notes);
    List<Line> rows = sample.lines().subList(start, start + levels);
    firstDataLine = rows.getLast().number() + (present ? 1 : 0);
    if (present && rowNames) {
      headings.add(Field.ABSENT);
    }
    for (int i = 0; i < first.width(); i++) {
      headings.add(!present ? Field.ABSENT : levels > 1 ? joined(rows, i) : first.field(i));
    }
    distinctive = first.fields().stream().anyMatch(f -> !f.quoted() || sample.quotesText());
    name(notes);
  }

  private int findStart(Sample sample, TableStart finder, List<String> notes) {
    int start = finder.firstRow();
    Line top = sample.lines().getFirst();
    String opening = Sighting.place(path, top.number()) + ": " + Cell.quote(top.field(0).text());
    String asHeader = options.spell(Option.HEADER_LINE, top.number());
    if (start < 0) {
      Line next = sample.lines().get(1);
      throw new BadQueryException(
          "%s %s. If it is the header, use %s; if it is a title, give the header's line, as in %s.%s"
              .formatted(
                  opening,
                  top.filled() < sample.width()
                      ? "has fewer cells than the rows below it"
                      : "stands above a row that looks like a header",
                  asHeader,
                  options.spell(Option.HEADER_LINE, next.number()),
                  top.width() + 1 == sample.width()
                      ? " If each row starts with its name, use "
                          + options.spell(Option.ROW_NAMES, true)
                          + "."
                      : ""));
    }
    if (start > 0) {
      notes.add(
          "%s is taken for a title, and the table to start on line %d. If it is the header, use %s."
              .formatted(opening, sample.lines().get(start).number(), asHeader));
    }
    return start;
  }

  private boolean isNames(TableStart finder, int start, List<String> notes) {
    String place = Sighting.place(path, first.number());
    String asHeader = options.spell(Option.HEADER_LINE, first.number());
    return switch (finder.vote(start).verdict()) {
      case NAMES -> true;
      case VALUES -> {
        notes.add(
            "%s: the first row holds values, so the columns are named column1, column2 and so on. If it is a header, use %s."
                .formatted(place, asHeader));
        yield false;
      }
      case DOUBT ->
          throw new BadQueryException(
              "%s: the first row may be a header or hold values. If it is a header, use %s; if not, use %s."
                  .formatted(place, asHeader, options.spell(Option.HEADER_LINE, 0)));
    };
  }

  private static Field joined(List<Line> levels, int column) {
    // Above the index stand the names of the levels, and only the last row names the index.
    boolean index = !levels.getFirst().field(column).isFilled();
    String name =
        levels.stream()
            .skip(index ? levels.size() - 1 : 0)
            .map(level -> level.field(column).text())
            .filter(text -> !text.isEmpty())
            .collect(Collectors.joining("_"));
    return new Field(name, Look.TEXT, false);
  }

  /// Makes the names distinct, and leaves those that the header gives only once as they are.
  private void name(List<String> notes) {
    Set<String> given = headings.stream().map(Field::text).collect(Collectors.toSet());
    Set<String> taken = new HashSet<>();
    Map<String, Integer> lastSuffixes = new HashMap<>();
    for (int i = 0; i < headings.size(); i++) {
      boolean unnamed = !headings.get(i).isFilled();
      String wanted = unnamed ? "column" + (i + 1) : headings.get(i).text();
      if (wanted.length() > Row.LONG_CELL) {
        throw new LimitReachedException(
            "%s: a column's name has more than %d characters. If the row is no header, use %s."
                .formatted(
                    Sighting.place(path, first.number()),
                    Row.LONG_CELL,
                    options.spell(Option.HEADER_LINE, 0)));
      }
      String name = wanted;
      while (taken.contains(name) || (given.contains(name) && (unnamed || !name.equals(wanted)))) {
        name = wanted + "_" + (lastSuffixes.merge(wanted, 1, Integer::sum) + 1);
      }
      if (!unnamed && name.equals(wanted + "_2")) {
        notes.add(
            "%s: the second column named %s is renamed %s."
                .formatted(path, Cell.quote(wanted), Cell.quote(name)));
      }
      taken.add(name);
      names.add(name);
    }
  }

  /// Whether the file names its columns.
  boolean isPresent() {
    return present;
  }

  /// Whether the header has no cell for the first column, as R writes it.
  boolean omitsRowNames() {
    return present && rowNames;
  }

  /// The table's first row, whether of names or of values.
  Line firstRow() {
    return first;
  }

  long firstDataLine() {
    return firstDataLine;
  }

  List<String> names() {
    return names;
  }

  /// The number of cells that a row must have, which leaves out unnamed columns at the end.
  int leastWidth() {
    int width = first.width();
    while (width > 1 && !first.field(width - 1).isFilled()) {
      width--;
    }
    return width + names.size() - first.width();
  }

  boolean isNamed(int column) {
    return headings.get(column).isFilled();
  }

  /// Whether a row is the header again, quotes and all, as where files were joined.
  boolean isRepeatedBy(Row row) {
    if (!present || !distinctive || row.size() != first.width() || row.size() < 2) {
      return false;
    }
    for (int i = 0; i < row.size(); i++) {
      Field name = first.field(i);
      Cell cell = row.cell(i);
      boolean same =
          (cell.isQuoted() ? cell : cell.trim()).is(name.text())
              || (i == 0 && cell.peek(0) == '\ufeff' && cell.is('\ufeff' + name.text()));
      if (!same || (name.isFilled() && cell.isQuoted() != name.quoted())) {
        return false;
      }
    }
    return true;
  }
}
