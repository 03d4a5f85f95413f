package dev.eddy.csv;

import static java.util.Objects.requireNonNull;

import dev.eddy.csv.CsvInput.Option;
import dev.eddy.csv.cell.DateFieldOrder;
import dev.eddy.error.BadQueryException;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/// How one file writes numbers and dates. A column that leaves its decimal mark or date order open
/// follows the file's other columns, if they agree. Other files have no say.
final class Conventions {
  private final Options options;
  private final boolean semicolons;
  private final boolean pointSeen;
  private final boolean commaSeen;
  private final boolean dayFirstSeen;
  private final boolean monthFirstSeen;

  Conventions(List<ColumnEvidence> columns, char separator, Options options) {
    this.options = options;
    semicolons = separator == ';';
    pointSeen = any(columns, c -> c.holdsOnlyNumbers() && c.numbers.needsPoint != null);
    commaSeen = any(columns, c -> c.holdsOnlyNumbers() && c.numbers.hasDecimalComma);
    dayFirstSeen = any(columns, c -> c.texts == 0 && c.dates.needsDayFirst != null);
    monthFirstSeen = any(columns, c -> c.texts == 0 && c.dates.needsMonthFirst != null);
  }

  private static boolean any(List<ColumnEvidence> columns, Predicate<ColumnEvidence> test) {
    return columns.stream().anyMatch(test);
  }

  /// Whether the separator or an option says that a comma in a cell may be a decimal mark.
  boolean expectsCommas() {
    return semicolons || options.decimalMark() != null;
  }

  /// Whether points and spaces may separate thousands.
  boolean groupsLoosely() {
    return expectsCommas() || commaSeen;
  }

  boolean hasDecimalPoints() {
    return pointSeen;
  }

  /// A column's decimal mark, or null if the file leaves it open.
  @Nullable Character decimalMark(NumberEvidence numbers) {
    if (options.decimalMark() != null) {
      return options.decimalMark();
    } else if (numbers.needsPoint != null) {
      return '.';
    } else if (numbers.needsComma != null) {
      return ',';
    } else if (numbers.open == null || (pointSeen && !commaSeen)) {
      return '.';
    } else if (commaSeen && !pointSeen && (semicolons || !numbers.openWithPoint)) {
      return ',';
    } else if (!semicolons && !numbers.openWithComma && (pointSeen || !commaSeen)) {
      return '.';
    }
    return null;
  }

  char requireDecimalMark(ColumnEvidence column) {
    Character mark = decimalMark(column.numbers);
    if (mark != null) {
      return mark;
    }
    throw doubt(
        requireNonNull(column.numbers.open).in(column.name)
            + " may have a decimal mark or a thousands separator",
        options.spell(Option.DECIMAL_MARK, '.'),
        options.spell(Option.DECIMAL_MARK, ','),
        column);
  }

  DateFieldOrder requireDateOrder(ColumnEvidence column) {
    DateEvidence dates = column.dates;
    if (options.dateOrder() != null) {
      return options.dateOrder();
    } else if (dates.suggestsYearFirst()) {
      throw doubt(
          requireNonNull(dates.needsDayFirst).in(column.name)
              + " may have the day or the year first",
          options.spell(Option.DATE_ORDER, "dmy"),
          options.spell(Option.DATE_ORDER, "ymd"),
          column);
    } else if (dates.needsMonthFirst != null) {
      return DateFieldOrder.MDY;
    } else if (dates.needsDayFirst != null || dates.open == null) {
      return DateFieldOrder.DMY;
    } else if (dayFirstSeen != monthFirstSeen) {
      return dayFirstSeen ? DateFieldOrder.DMY : DateFieldOrder.MDY;
    } else if (dates.dotted) {
      return DateFieldOrder.DMY;
    }
    throw doubt(
        dates.open.in(column.name) + " may have the day or the month first",
        options.spell(Option.DATE_ORDER, "dmy"),
        options.spell(Option.DATE_ORDER, "mdy"),
        column);
  }

  private BadQueryException doubt(String what, String one, String other, ColumnEvidence column) {
    return new BadQueryException(
        "%s. Choose with %s or %s, or keep the text with %s."
            .formatted(what, one, other, options.spell(Option.TYPE, column.name + "=utf8")));
  }
}
