package dev.eddy.csv;

import dev.eddy.csv.CsvInput.Option;
import dev.eddy.data.DataType;
import dev.eddy.error.BadQueryException;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;

/// Turns the evidence of whole files into a format for each column.
///
/// A column that leaves its decimal mark or date order open follows the others, if they agree. Text
/// loses nothing, so a column whose cells disagree is text, with a note.
final class Inference {
  private final Options options;
  private final List<String> notes;
  private final boolean semicolons;
  private final boolean pointSeen;
  private final boolean commaSeen;
  private final boolean dayFirstSeen;
  private final boolean monthFirstSeen;

  /// @param semicolons whether a file is separated as it is where the decimal mark is a comma
  Inference(List<ColumnEvidence> columns, boolean semicolons, Options options, List<String> notes) {
    this.options = options;
    this.notes = notes;
    this.semicolons = semicolons;
    pointSeen = any(columns, c -> c.holdsOnlyNumbers() && c.numbers.needsPoint != null);
    commaSeen = any(columns, c -> c.holdsOnlyNumbers() && c.numbers.hasDecimalComma);
    dayFirstSeen = any(columns, c -> c.texts == 0 && c.dates.needsDayFirst != null);
    monthFirstSeen = any(columns, c -> c.texts == 0 && c.dates.needsMonthFirst != null);
  }

  private static boolean any(List<ColumnEvidence> columns, Predicate<ColumnEvidence> test) {
    return columns.stream().anyMatch(test);
  }

  ColumnFormat formatOf(ColumnEvidence column) {
    DataType declared = column.declared;
    if (declared != null) {
      return new ColumnFormat(column.name, declared, decimalMark(column), dateOrder(column));
    }
    long numbers = column.numbers.count();
    long dates = column.dates.count();
    long most = Math.max(column.booleans, Math.max(numbers, dates));
    long others = column.values() + column.texts - most;
    if (most == 0 || others > most || (most == numbers && !column.numbers.areQuantities())) {
      return text(column);
    }
    if (others > 0) {
      return strayCell(column, most);
    }
    ColumnFormat format =
        most == numbers
            ? numbers(column)
            : most == dates ? dates(column) : ColumnFormat.of(column.name, DataType.bool());
    Sighting marker = column.marker;
    if (marker != null && format.type().kind() != DataType.Kind.UTF8) {
      String more = column.missing == 1 ? "" : ", with " + (column.missing - 1) + " more like it";
      notes.add(marker.in(column.name) + " is read as null" + more + ".");
    }
    return format;
  }

  private ColumnFormat strayCell(ColumnEvidence column, long most) {
    Sighting usual =
        most == column.numbers.count()
            ? column.number
            : most == column.dates.count() ? column.date : column.bool;
    Sighting stray =
        Stream.of(column.text, column.number, column.date, column.bool)
            .filter(cell -> cell != null && cell != usual)
            .map(Objects::requireNonNull)
            .findFirst()
            .orElseThrow();
    String kind =
        usual == column.number ? "a number" : usual == column.date ? "a date or time" : "a boolean";
    String asNull =
        stray.isShownWhole()
            ? "To read it as null, use " + options.spell(Option.NULL_TEXT, stray.text()) + "; to"
            : "To";
    boolean aboveAll = usual != null && stray.line() < usual.line() && column.texts == 1;
    String asHeader =
        aboveAll
            ? " If the row is the header, use "
                + options.spell(Option.HEADER_LINE, stray.line())
                + "."
            : "";
    notes.add(
        "%s is not %s, so the column is text. %s leave the row out, use %s.%s"
            .formatted(
                stray.in(column.name),
                kind,
                asNull,
                options.spell(Option.SKIP_LINE, stray.line()),
                asHeader));
    return text(column);
  }

  private ColumnFormat numbers(ColumnEvidence column) {
    NumberEvidence numbers = column.numbers;
    if (numbers.withCurrency != null) {
      notes.add(
          "%s has a currency symbol, so the column is text. To read the numbers, use %s."
              .formatted(numbers.withCurrency.in(column.name), spellType(column, "f64")));
      return text(column);
    }
    if (numbers.needsPoint != null && numbers.needsComma != null) {
      return disagreement(column, numbers.needsPoint, numbers.needsComma, "decimal mark");
    }
    char mark = decimalMark(column);
    Sighting contrary = mark == '.' ? numbers.needsComma : numbers.needsPoint;
    if (contrary != null) {
      notes.add(
          "%s is not a number where the decimal mark is \"%c\", so the column is text."
              .formatted(contrary.in(column.name), mark));
      return text(column);
    }
    boolean continental = semicolons || commaSeen || options.decimalMark() != null;
    DataType type = numbers.type(mark);
    if (type == null || (numbers.areLooselyGroupedIntegers(mark) && !continental)) {
      return text(column);
    }
    if (numbers.needsComma != null && !semicolons && options.decimalMark() == null) {
      // In a file that is otherwise written with points, "1,2" is more likely a list.
      notes.add(
          numbers.needsComma.in(column.name)
              + (pointSeen
                  ? " is kept as text, since other columns have decimal points. To read it as a number, use "
                      + spellType(column, "f64")
                  : " is read with a decimal comma. To keep it as text, use "
                      + spellType(column, "utf8"))
              + ".");
      if (pointSeen) {
        return text(column);
      }
    }
    return new ColumnFormat(column.name, type, mark, DateOrder.DMY);
  }

  private char decimalMark(ColumnEvidence column) {
    NumberEvidence numbers = column.numbers;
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
    throw new BadQueryException(
        "%s may have a decimal mark or a thousands separator. Choose with %s or %s, or keep the text with %s."
            .formatted(
                numbers.open.in(column.name),
                options.spell(Option.DECIMAL_MARK, '.'),
                options.spell(Option.DECIMAL_MARK, ','),
                spellType(column, "utf8")));
  }

  private ColumnFormat dates(ColumnEvidence column) {
    DateEvidence dates = column.dates;
    if (dates.dated != null && dates.undated != null) {
      return disagreement(column, dates.dated, dates.undated, "having a date");
    } else if (dates.zoned != null && dates.local != null) {
      return disagreement(column, dates.zoned, dates.local, "having a time zone");
    } else if (dates.needsDayFirst != null && dates.needsMonthFirst != null) {
      return disagreement(
          column, dates.needsDayFirst, dates.needsMonthFirst, "the order of day and month");
    }
    DataType type = dates.type();
    if (type == null) {
      return text(column);
    }
    DateOrder order = dateOrder(column);
    if (dates.shortYear != null && options.dateOrder() == null) {
      notes.add(
          "%s is read with its year last, between 1969 and 2068. If the year comes first, use %s."
              .formatted(dates.shortYear.in(column.name), options.spell(Option.DATE_ORDER, "ymd")));
    }
    return new ColumnFormat(column.name, type, '.', order);
  }

  private DateOrder dateOrder(ColumnEvidence column) {
    DateEvidence dates = column.dates;
    if (options.dateOrder() != null) {
      return options.dateOrder();
    } else if (dates.needsMonthFirst != null) {
      return DateOrder.MDY;
    } else if (dates.needsDayFirst != null || dates.open == null) {
      return DateOrder.DMY;
    } else if (dayFirstSeen != monthFirstSeen) {
      return dayFirstSeen ? DateOrder.DMY : DateOrder.MDY;
    } else if (dates.dotted) {
      return DateOrder.DMY;
    }
    throw new BadQueryException(
        "%s may have the day or the month first. Choose with %s or %s, or keep the text with %s."
            .formatted(
                dates.open.in(column.name),
                options.spell(Option.DATE_ORDER, "dmy"),
                options.spell(Option.DATE_ORDER, "mdy"),
                spellType(column, "utf8")));
  }

  private ColumnFormat disagreement(
      ColumnEvidence column, Sighting one, Sighting other, String point) {
    String where =
        other.file().equals(one.file())
            ? "line " + other.line()
            : Sighting.place(other.file(), other.line());
    notes.add(
        "%s and %s (%s) differ in %s, so the column is text."
            .formatted(one.in(column.name), Sighting.quote(other.text()), where, point));
    return text(column);
  }

  private String spellType(ColumnEvidence column, String type) {
    return options.spell(Option.TYPE, column.name + "=" + type);
  }

  private static ColumnFormat text(ColumnEvidence column) {
    return ColumnFormat.of(column.name, DataType.utf8());
  }
}
