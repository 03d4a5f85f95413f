package dev.eddy.csv;

import dev.eddy.csv.cell.Cell;
import dev.eddy.csv.cell.DateText;
import dev.eddy.csv.cell.NumberText;
import dev.eddy.csv.cell.Words;
import dev.eddy.error.CorruptFileException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The first rows of a file, as one dialect cuts them, without the empty ones.
final class Sample {
  private static final int MAX_ROWS = 500;
  private static final int MAX_CHARS = 1 << 19;

  /// What a cell looks like, before its column has a type.
  enum Look {
    NOTHING,
    TEXT,
    NUMBER,
    TEMPORAL,
    BOOLEAN;

    boolean isValue() {
      return this != NOTHING && this != TEXT;
    }
  }

  /// A row.
  ///
  /// @param cells trimmed, unless quoted
  /// @param afterGap whether an empty row comes just before it
  record Line(long number, List<String> cells, List<Look> looks, int quoted, boolean afterGap) {
    int width() {
      return cells.size();
    }

    long filled() {
      return cells.stream().filter(cell -> !cell.isBlank()).count();
    }

    Look look(int column) {
      return column < width() ? looks.get(column) : Look.NOTHING;
    }

    long values() {
      return looks.stream().filter(Look::isValue).count();
    }

    boolean startsWithHash() {
      return cells.getFirst().startsWith("#");
    }
  }

  private final Dialect dialect;
  private final List<Line> lines = new ArrayList<>();
  private final NumberText number = new NumberText();
  private final DateText date = new DateText();
  private final int width;
  private @Nullable CorruptFileException failure;

  Sample(TextFile file, Dialect dialect, Options options) {
    this.dialect = dialect;
    try (Rows rows = new Rows(file, dialect, options, _ -> {})) {
      boolean gap = false;
      int chars = 0;
      Row row;
      while (lines.size() < MAX_ROWS
          && (chars < MAX_CHARS || lines.size() < 3)
          && (row = rows.next()) != null) {
        boolean empty = row.firstFilled(0) < 0;
        if (!empty) {
          lines.add(lineOf(row, gap));
          chars += row.charCount() + row.size();
        }
        gap = empty;
      }
    } catch (CorruptFileException e) {
      // A wrong dialect often trips over quotes. The right one fails again when the file is read.
      failure = e;
    }
    Map<Integer, Long> counts =
        body().collect(Collectors.groupingBy(Line::width, Collectors.counting()));
    width =
        counts.keySet().stream()
            .max(Comparator.<Integer, Long>comparing(counts::get).thenComparing(size -> size))
            .orElse(1);
  }

  private Line lineOf(Row row, boolean afterGap) {
    List<String> cells = new ArrayList<>();
    List<Look> looks = new ArrayList<>();
    for (int i = 0; i < row.size(); i++) {
      Cell cell = row.cell(i);
      cells.add((cell.isQuoted() ? cell : cell.trim()).toString());
      looks.add(lookOf(cell.trim()));
    }
    return new Line(row.line(), cells, looks, row.quotedCount(), afterGap);
  }

  private Look lookOf(Cell cell) {
    if (number.parse(cell, '.') || number.parse(cell, ',')) {
      return number.isFinite() ? Look.NUMBER : Look.NOTHING;
    } else if (cell.length() == 0 || Words.isMissing(cell)) {
      return Look.NOTHING;
    }
    return date.parse(cell) ? Look.TEMPORAL : Words.isTrueOrFalse(cell) ? Look.BOOLEAN : Look.TEXT;
  }

  /// The rows that cannot be comments, or all of them if there are no others.
  private Stream<Line> body() {
    boolean allHashes = lines.stream().allMatch(Line::startsWithHash);
    return lines.stream().dropWhile(line -> !allHashes && line.startsWithHash());
  }

  Dialect dialect() {
    return dialect;
  }

  List<Line> lines() {
    return lines;
  }

  /// What ended the sample early, if anything did.
  @Nullable CorruptFileException failure() {
    return failure;
  }

  /// The number of cells that most rows have.
  int width() {
    return width;
  }

  /// The share of the rows that have that many.
  double regularity() {
    long rows = body().count() + (failure == null ? 0 : 1);
    return body().filter(line -> line.width() == width).count() / Math.max(1.0, (double) rows);
  }

  /// The share of the cells that hold numbers, dates and the like.
  double valueShare() {
    return body().mapToLong(Line::values).sum() / Math.max(1.0, body().mapToInt(Line::width).sum());
  }
}
