package dev.eddy.csv;

import dev.eddy.csv.cell.Look;
import java.util.List;
import java.util.stream.IntStream;

/// Finds where a table starts among the first rows of a file, and the shape of its header.
final class TableStart {
  /// How far down a header is looked for.
  private static final int DEPTH = 100;

  private final Sample sample;
  private final Options options;
  private final List<Line> lines;
  private final int width;

  TableStart(Sample sample, Options options) {
    this.sample = sample;
    this.options = options;
    lines = sample.lines();
    width = sample.width();
  }

  HeaderVote vote(int index) {
    return new HeaderVote(sample, index, options);
  }

  /// The index of the table's first row, below any titles and comments; -1 if that is in doubt.
  int firstRow() {
    int start = lines.size() > 1 && lines.getFirst().isCodeFence() ? 1 : 0;
    while (start + 1 < lines.size() && isComment(start)) {
      start++;
    }
    return firstRowFrom(start);
  }

  private boolean isComment(int index) {
    Line line = lines.get(index);
    Line next = lines.get(index + 1);
    String text = line.field(0).text();
    // "#id,name" and "# of items,name" are headers, when values follow them.
    return line.startsWithHash()
        && (line.width() != width
            || (width > 1 && line.filled() == 1)
            || ((text.startsWith("# ") || text.startsWith("##"))
                && (next.startsWithHash() || namesValues(index + 1))));
  }

  private int firstRowFrom(int start) {
    if (omitsRowNames(start) || levels(start) > 1) {
      return start;
    }
    int fullest = start;
    long most = lines.get(start).filled();
    for (int i = start; i < Math.min(lines.size(), start + DEPTH); i++) {
      if (lines.get(i).width() <= width + 1 && lines.get(i).filled() > most) {
        fullest = i;
        most = lines.get(i).filled();
      }
    }
    if (fullest == start) {
      return belowFullTitles(start);
    }
    int substantial = start;
    while (lines.get(substantial).filled() * 2 <= most) {
      substantial++;
    }
    if (isHeaderUnderTitles(fullest, fullest == substantial)) {
      return fullest;
    }
    if (substantial == start || isHeaderUnderTitles(substantial, true)) {
      return substantial;
    }
    for (int i = start + 1; i <= substantial; i++) {
      if (lines.get(i).afterGap()) {
        return firstRowFrom(i);
      }
    }
    // Most of a header's names may be missing, but then it is as wide as the values below it.
    Line top = lines.get(start);
    boolean indexed = top.width() - indexWidth(top) == top.filled();
    return top.width() >= width && (indexed || lines.get(fullest).values() > 0) ? start : -1;
  }

  /// In a narrow table, a title such as "Exported,2024-12-06" has as many cells as the header.
  private int belowFullTitles(int start) {
    Line top = lines.get(start);
    boolean titled =
        start + 2 < lines.size()
            && width > 1
            && (lines.get(start + 1).afterGap()
                || top.fields().stream().anyMatch(f -> f.look().isValue() && !f.quoted()))
            && !top.fields().equals(lines.get(start + 1).fields())
            && namesValues(start + 1)
            && vote(start).verdict() != HeaderVote.Verdict.VALUES;
    return titled ? -1 : start;
  }

  private boolean isHeaderUnderTitles(int index, boolean titlesAreShort) {
    Line line = lines.get(index);
    HeaderVote vote = vote(index);
    return (line.values() == 0 || vote.holdsYears())
        && (vote.headsValues() || vote.holdsYears() || (line.afterGap() && titlesAreShort));
  }

  /// Whether a row of words stands above values.
  private boolean namesValues(int index) {
    return lines.get(index).values() == 0 && vote(index).headsValues();
  }

  /// Whether a header has no cell above the first column, which holds the rows' names, as R's
  /// `write.table` has it.
  boolean omitsRowNames(int index) {
    Line header = lines.get(index);
    List<Line> rows = lines.subList(index + 1, lines.size());
    if (rows.isEmpty()
        || header.filled() != header.width()
        || rows.stream().anyMatch(row -> row.width() != header.width() + 1)
        || rows.stream().noneMatch(row -> row.field(header.width()).isFilled())
        || rows.stream().map(row -> row.field(0).text()).distinct().count() < rows.size()) {
      return false;
    }
    if (header.quoted() == header.width() && rows.stream().allMatch(row -> row.field(0).quoted())) {
      // Unless this is a title, and the next row a header.
      return rows.getFirst().quoted() < rows.getFirst().width()
          || rows.getFirst().values() > 0
          || (header.width() > 1 && !namesValues(index + 1));
    }
    char separator = sample.dialect().separator();
    Line next = rows.getFirst();
    if (header.width() == 1 || (header.look(0).isValue() && next.look(0) != Look.TEXT)) {
      return false;
    } else if (separator == '\t') {
      return !namesValues(index + 1) && !vote(index + 1).holdsYears() && !next.afterGap();
    }
    return header.values() == 0
        && next.values() > 0
        && (separator != ',' || cannotBeSplitAtComma(header, rows));
  }

  /// Between commas, the extra cell may as well be the end of "1,5" or of "Lee, Ann".
  private static boolean cannotBeSplitAtComma(Line header, List<Line> rows) {
    boolean numbered =
        header.fields().stream().map(f -> f.text().replaceAll("\\d+$", "")).distinct().count() == 1;
    return rows.stream()
        .allMatch(row ->
            IntStream.range(1, row.width())
                .allMatch(i ->
                    row.look(i) != Look.TEXT
                        && (numbered
                            || !row.field(i - 1).text().matches("-?[\\d.]+")
                            || !row.field(i).text().matches("\\d+|\\d{3}\\.\\d+"))));
  }

  /// How many rows a header has. pandas writes one for each level of its columns' names, with
  /// nothing above the index, and then may give the index's name a row of its own.
  int levels(int index) {
    int corner = indexWidth(lines.get(index));
    if (corner == 0) {
      return 1;
    }
    int end = index;
    while (end < lines.size() && isLevel(lines.get(end), corner)) {
      end++;
    }
    if (end - index < 2 || end == lines.size() || !vote(end - 1).headsValues()) {
      return 1;
    }
    Line next = lines.get(end);
    if (next.values() == 0 && next.filled() == corner && filledFrom(next, corner) == 0) {
      return end - index + 1;
    }
    // Without that row, a level that has a name of its own could be data.
    return lines.subList(index, end).stream().allMatch(line -> indexWidth(line) == corner)
        ? end - index
        : 1;
  }

  private boolean isLevel(Line line, int corner) {
    return line.width() == width
        && filledFrom(line, corner) == width - corner
        && line.values() == 0;
  }

  private static long filledFrom(Line line, int column) {
    return line.fields().stream().skip(column).filter(Line.Field::isFilled).count();
  }

  /// The number of empty cells that a row starts with.
  private static int indexWidth(Line line) {
    return (int) line.fields().stream().takeWhile(field -> !field.isFilled()).count();
  }
}
