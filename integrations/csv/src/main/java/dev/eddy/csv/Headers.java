package dev.eddy.csv;

import dev.eddy.csv.Sample.Line;
import dev.eddy.csv.Sample.Look;
import java.util.List;

/// Finds where a table starts among the first rows of a file, and whether it starts with names.
final class Headers {
  /// How far down a header is looked for.
  private static final int DEPTH = 100;

  private final List<Line> lines;
  private final int width;

  Headers(Sample sample) {
    lines = sample.lines();
    width = sample.width();
  }

  /// The index of the table's first row, below any titles and comments; -1 if that is in doubt.
  int firstRow() {
    int start = 0;
    while (start + 1 < lines.size() && isComment(start)) {
      start++;
    }
    return firstRowFrom(start);
  }

  private boolean isComment(int index) {
    Line line = lines.get(index);
    Line next = lines.get(index + 1);
    String text = line.cells().getFirst();
    // "#id,name" and "# of items,name" are headers, when values follow them.
    return line.startsWithHash()
        && (line.width() != width
            || (width > 1 && line.filled() == 1)
            || ((text.startsWith("# ") || text.startsWith("##"))
                && (next.startsWithHash() || (next.values() == 0 && headsValues(index + 1)))));
  }

  private int firstRowFrom(int start) {
    int fullest = start;
    for (int i = start; i < Math.min(lines.size(), start + DEPTH); i++) {
      boolean fits = lines.get(i).width() <= width + 1;
      fullest = fits && lines.get(i).filled() > lines.get(fullest).filled() ? i : fullest;
    }
    if (fullest == start) {
      return start;
    }
    int substantial = start;
    while (lines.get(substantial).filled() * 2 <= lines.get(fullest).filled()) {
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
    return lines.get(start).width() >= width && lines.get(fullest).values() > 0 ? start : -1;
  }

  private boolean isHeaderUnderTitles(int index, boolean titlesAreShort) {
    Line line = lines.get(index);
    return (line.values() == 0 || namesYears(index))
        && (headsValues(index) || (line.afterGap() && titlesAreShort));
  }

  /// Whether the table's first row names the columns, and does not hold values.
  boolean isHeader(int index) {
    return lines.get(index).values() == 0 || headsValues(index) || namesYears(index);
  }

  /// Whether some cell of a row stands above values of a kind that it is not.
  boolean headsValues(int index) {
    Line line = lines.get(index);
    for (int column = 0; column < line.width(); column++) {
      int[] counts = new int[Look.values().length];
      for (Line below : lines.subList(index + 1, lines.size())) {
        counts[below.look(column).ordinal()]++;
      }
      int filled = lines.size() - index - 1 - counts[Look.NOTHING.ordinal()];
      Look own = line.look(column);
      for (Look look : Look.values()) {
        if (look.isValue() && own != Look.NOTHING && own != look) {
          if (counts[look.ordinal()] * 2 > filled && counts[own.ordinal()] <= 1 + filled / 10) {
            return true;
          }
        }
      }
    }
    return false;
  }

  /// As in "country,2023,2024", when the next row is not like that.
  private boolean namesYears(int index) {
    return holdsYears(lines.get(index))
        && (index + 1 == lines.size() || !holdsYears(lines.get(index + 1)));
  }

  private static boolean holdsYears(Line line) {
    long years = line.cells().stream().filter(c -> c.matches("(19|20)\\d\\d")).distinct().count();
    return years >= 2 && years == line.values();
  }
}
