package dev.eddy.csv;

import dev.eddy.csv.Line.Field;
import dev.eddy.csv.cell.Cell;
import dev.eddy.csv.cell.Look;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/// Decides whether a row names the columns. Each of its cells has a vote, by how it compares with
/// the cells below it, so one odd cell does not make a header of a row of values.
final class HeaderVote {
  enum Verdict {
    NAMES,
    VALUES,
    DOUBT
  }

  private static final Pattern YEAR = Pattern.compile("(19|20)\\d\\d");
  private static final Pattern SMALL = Pattern.compile("\\d{1,6}");
  private static final Pattern INTEGER = Pattern.compile("[-+]?\\d+");

  private final Line line;

  /// Without the repeats of a row of words.
  private final List<Line> below;

  private final Sample sample;
  private final Options options;

  /// Cells that are unlike the values below them.
  private int names;

  /// Cells that are like the values below them, and their kinds.
  private int values;

  private final Set<Look> kinds = EnumSet.noneOf(Look.class);

  /// Cells that would be odd in a header, but are no values either.
  private int oddNames;

  /// Values that stand above text, or that may be quoted to show that they are names.
  private int oddValues;

  HeaderVote(Sample sample, int index, Options options) {
    this.sample = sample;
    this.options = options;
    line = sample.lines().get(index);
    below =
        sample.lines().stream()
            .skip(index + 1)
            .filter(row -> line.values() > 0 || !row.fields().equals(line.fields()))
            .toList();
    for (int column = 0; column < line.width(); column++) {
      vote(column);
    }
  }

  /// Whether some cell is text, or a value of another kind, above a column of values.
  boolean headsValues() {
    return names > 0;
  }

  Verdict verdict() {
    if (line.fields().stream().anyMatch(f -> options.types().containsKey(f.text()))) {
      return Verdict.NAMES;
    } else if (line.fields().stream().anyMatch(field -> field.isBare("\\N"))) {
      return Verdict.VALUES;
    } else if (line.values() == 0) {
      return names == 0 && (oddNames > 0 || looksDumped()) ? Verdict.DOUBT : Verdict.NAMES;
    } else if (below.isEmpty() && line.values() == line.width() && line.quoted() == line.width()) {
      return Verdict.DOUBT;
    } else if (holdsYears() || countsColumns() || (names > 0 && names >= 2 * values)) {
      return Verdict.NAMES;
    } else if (names == 0) {
      return (values == 0 && (oddValues > 0 || isScale())) || mayCountColumns() || mayBeSeries()
          ? Verdict.DOUBT
          : Verdict.VALUES;
    }
    return values >= 3 * names && kinds.size() > 1 ? Verdict.VALUES : Verdict.DOUBT;
  }

  private void vote(int column) {
    Field field = line.field(column);
    Look own = field.look();
    Look usual = usualLook(column);
    long filled = count(column, cell -> cell.look() != Look.NOTHING);
    long alike = count(column, cell -> cell.look() == own);
    if (own == Look.NOTHING) {
      voteOnNothing(column, usual, filled);
    } else if (usual.isValue() && usual != own && alike <= 1 + filled / 10) {
      names++;
    } else if (own == Look.TEXT) {
      oddNames += recurs(column, filled) ? 1 : 0;
    } else if (isQuotedAsName(column)) {
      names++;
    } else if ((filled > 0 && alike == 0)
        || (field.quoted() && count(column, Field::quoted) == 0)) {
      oddValues++;
    } else if (!isLabel(column)) {
      values++;
      kinds.add(own);
    }
  }

  private void voteOnNothing(int column, Look usual, long filled) {
    boolean corner = column == 0 && !line.field(0).isFilled();
    if (corner) {
      // A data frame leaves its index unnamed.
      names += line.values() > 0 && filled > 0 && filled == below.size() ? 1 : 0;
    } else if (usual.isValue() && !line.field(column).quoted()) {
      oddNames++;
    }
  }

  /// The look of most of the cells below, or [Look#TEXT].
  private Look usualLook(int column) {
    int[] counts = new int[Look.values().length];
    below.forEach(row -> counts[row.look(column).ordinal()]++);
    int filled = below.size() - counts[Look.NOTHING.ordinal()];
    for (Look look : Look.values()) {
      if (look.isValue() && counts[look.ordinal()] * 2 > filled) {
        return look;
      }
    }
    return Look.TEXT;
  }

  /// Whether a text comes again and again, as a name would not.
  private boolean recurs(int column, long filled) {
    Field field = line.field(column);
    long again = count(column, field::equals);
    return (!field.quoted() || sample.quotesText()) && again >= 2 && again * 10 >= filled;
  }

  /// Whether a value has quotes that it does not need, and that the values below it lack.
  private boolean isQuotedAsName(int column) {
    Field field = line.field(column);
    if (!field.quoted() || field.text().strip().indexOf(sample.dialect().separator()) >= 0) {
      return false;
    }
    return !sample.quotesText()
        || (count(column, cell -> cell.look().isValue()) > 0
            && count(column, cell -> cell.quoted() && cell.look().isValue()) == 0);
  }

  /// Whether a number is as likely a name: a year above other numbers, or an integer above
  /// fractions.
  private boolean isLabel(int column) {
    for (Pattern form : List.of(YEAR, INTEGER)) {
      if (form.matcher(line.field(column).text()).matches()
          && !below.isEmpty()
          && count(column, cell -> form.matcher(cell.text()).matches()) * 10 < below.size()) {
        return count(column, cell -> cell.look() != Look.NOTHING) > 0;
      }
    }
    return false;
  }

  /// As in "country,2023,2024", when the rows below are not like that.
  boolean holdsYears() {
    return isSeriesOfYears()
        && (below.isEmpty()
            || below.stream().filter(this::hasYearUnderYear).count() * 2 < below.size());
  }

  private boolean isSeriesOfYears() {
    int[] years = integers(YEAR);
    boolean series = years.length >= 2 && years.length == line.values();
    for (int i = 1; series && i < years.length; i++) {
      int step = (years[i] - years[i - 1]) * Integer.signum(years[1] - years[0]);
      series = step > 0 && step <= 50;
    }
    return series;
  }

  /// Whether the row is "land,2023,2024" or "id,1,2,3", above numbers of that size which follow no
  /// such pattern.
  private boolean mayBeSeries() {
    int[] numbers = integers(SMALL);
    if (below.isEmpty() || numbers.length != line.values() || numbers.length == line.width()) {
      return false;
    }
    return isSeriesOfYears()
        ? below.stream().anyMatch(row -> integers(row, YEAR).length < integers(row, SMALL).length)
        : numbers.length >= 3
            && numbers[0] <= 1
            && isRun(numbers)
            && !isRun(integers(below.getFirst(), SMALL));
  }

  private boolean hasYearUnderYear(Line row) {
    return IntStream.range(0, line.width())
        .anyMatch(i -> line.look(i).isValue() && YEAR.matcher(row.field(i).text()).matches());
  }

  /// As in ",0,1" and "id,1,2,3", which is how a data frame names columns that have no names.
  private boolean countsColumns() {
    int[] numbers = integers(SMALL);
    if (numbers.length != line.values() || numbers[0] > 1 || !isRun(numbers)) {
      return false;
    }
    boolean afterWords =
        line.fields().stream()
            .limit(line.width() - numbers.length)
            .allMatch(field -> field.text().chars().noneMatch(Character::isDigit));
    return names > 0
        ? afterWords && (numbers.length >= 3 || numbers[0] == 0)
        : mayCountColumns() && values < line.width() - 1;
  }

  /// Whether the row is "0,1,2" and so on, and the next does not just go on counting.
  private boolean mayCountColumns() {
    int[] numbers = integers(SMALL);
    return numbers.length == line.width()
        && numbers.length > 1
        && numbers[0] == 0
        && isRun(numbers)
        && !below.isEmpty()
        && !below.getFirst().field(0).isBare("" + numbers.length);
  }

  /// Whether the row's values are rising integers, as in "nm,400,450,500".
  private boolean isScale() {
    int[] numbers = integers(SMALL);
    return numbers.length >= 3
        && numbers.length == line.values()
        && IntStream.range(1, numbers.length).allMatch(i -> numbers[i] > numbers[i - 1]);
  }

  private static boolean isRun(int[] numbers) {
    return IntStream.range(0, numbers.length).allMatch(i -> numbers[i] == numbers[0] + i);
  }

  private int[] integers(Pattern form) {
    return integers(line, form);
  }

  private static int[] integers(Line row, Pattern form) {
    return row.fields().stream()
        .map(Field::text)
        .filter(form.asMatchPredicate())
        .mapToInt(Integer::parseInt)
        .toArray();
  }

  /// Whether a database wrote the file, as it does without a header unless it is asked for one.
  private boolean looksDumped() {
    return !options.isNullText(Cell.of("\\N"))
        && below.stream().flatMap(row -> row.fields().stream()).anyMatch(f -> f.isBare("\\N"));
  }

  private long count(int column, Predicate<Field> test) {
    long count = 0;
    for (Line row : below) {
      count += test.test(row.field(column)) ? 1 : 0;
    }
    return count;
  }
}
