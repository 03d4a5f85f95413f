package dev.eddy.csv;

import dev.eddy.csv.Line.Field;
import dev.eddy.csv.cell.Cell;
import dev.eddy.csv.cell.Look;
import dev.eddy.error.CorruptFileException;
import dev.eddy.error.EddyException;
import dev.eddy.error.LimitReachedException;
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

  private final Dialect dialect;
  private final Signs signs;
  private final List<Line> lines = new ArrayList<>();
  private final Look.Finder looks = new Look.Finder();
  private final boolean quotesText;
  private final int width;
  private @Nullable EddyException failure;

  Sample(TextFile file, Dialect dialect, Options options, Signs signs) {
    this.dialect = dialect;
    this.signs = signs;
    try (Rows rows = new Rows(file, dialect, options, signs, _ -> {})) {
      boolean gap = false;
      int chars = 0;
      Row row;
      while (lines.size() < MAX_ROWS
          && (chars < MAX_CHARS || lines.size() < 3)
          && (row = rows.next()) != null) {
        boolean empty = row.firstFilled(0) < 0 && row.quotedCount() == 0;
        if (!empty) {
          lines.add(lineOf(row, gap));
          chars += row.charCount() + row.size();
        }
        gap = empty;
      }
    } catch (CorruptFileException | LimitReachedException e) {
      // A wrong dialect often trips over quotes. The right one fails again when the file is read.
      failure = e;
    }
    quotesText = lines.stream().anyMatch(line -> hasNeedlessQuotes(line, options));
    if (quotesText) {
      dropQuotedBlanks();
    }
    Map<Integer, Long> counts =
        body().collect(Collectors.groupingBy(Line::width, Collectors.counting()));
    width =
        counts.keySet().stream()
            .max(Comparator.<Integer, Long>comparing(counts::get).thenComparing(size -> size))
            .orElse(1);
  }

  private Line lineOf(Row row, boolean afterGap) {
    List<Field> fields = new ArrayList<>();
    for (int i = 0; i < row.size(); i++) {
      Cell cell = row.cell(i);
      String text = (cell.isQuoted() ? cell : cell.trim()).toString();
      fields.add(new Field(text, looks.of(cell), cell.isQuoted()));
    }
    return new Line(row.line(), fields, afterGap);
  }

  /// Leaves aside the quotes that set a cell apart from a null, from the header, from a value if it
  /// is a name, or from the rows of an unquoted file.
  private boolean hasNeedlessQuotes(Line line, Options options) {
    Line top = lines.getFirst();
    boolean needless = false;
    for (int i = 0; i < line.width(); i++) {
      Field field = line.field(i);
      String text = field.text();
      if (text.contains("\t") && (text.contains("\n") || text.contains("\r"))) {
        return false;
      }
      needless |=
          field.quoted()
              && field.isPlain()
              && !options.isNullText(Cell.of(text))
              && (line == top
                  ? field.look() == Look.TEXT && !text.contains(" ")
                  : field.look() != Look.NOTHING && !text.equals(top.field(i).text()));
    }
    return needless;
  }

  /// Where everything is quoted, quotes around nothing say nothing.
  private void dropQuotedBlanks() {
    List<Line> all = List.copyOf(lines);
    lines.clear();
    boolean gap = false;
    for (Line line : all) {
      List<Field> fields =
          line.fields().stream().map(f -> f.text().isBlank() ? Field.ABSENT : f).toList();
      Line kept = new Line(line.number(), fields, gap || line.afterGap());
      gap = kept.filled() == 0;
      if (!gap) {
        lines.add(kept);
      }
    }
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

  /// Whether the file's writer quotes text as a habit. Otherwise, quotes are there for a reason.
  boolean quotesText() {
    return quotesText;
  }

  /// What ended the sample early, if anything did.
  @Nullable EddyException failure() {
    return failure;
  }

  /// Whether each quote encloses a cell or is within one that is quoted.
  boolean isTidy() {
    return failure == null && !signs.strayQuote;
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
