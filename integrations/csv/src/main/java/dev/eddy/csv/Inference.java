package dev.eddy.csv;

import dev.eddy.csv.CsvInput.Option;
import dev.eddy.csv.cell.Cell;
import dev.eddy.data.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Finds the one type that a column has in all the files that hold it.
///
/// Text loses nothing, so a column whose cells disagree is text, with a note.
final class Inference {
  /// The column in one file.
  record Part(ColumnEvidence cells, Conventions conventions) {}

  private final String name;
  private final List<Part> parts;
  private final Options options;
  private final List<String> notes;

  /// Notes on how values are read, which do not hold if the column turns out to be text.
  private final List<String> readings = new ArrayList<>();

  Inference(String name, List<Part> parts, Options options, List<String> notes) {
    this.name = name;
    this.parts = parts;
    this.options = options;
    this.notes = notes;
  }

  DataType type() {
    DataType declared = options.types().get(name);
    if (declared != null) {
      return declared;
    }
    DataType type = typeOfValues();
    if (type == null) {
      return DataType.utf8();
    }
    notes.addAll(readings);
    Sighting marker = first(c -> c.marker);
    if (marker != null) {
      long others = sum(c -> c.missing) - 1;
      String more = others == 0 ? "" : ", with " + others + " more like it";
      notes.add(marker.in(name) + " is read as null" + more + ".");
    }
    return type;
  }

  /// Null stands for text, here and below.
  private @Nullable DataType typeOfValues() {
    long numbers = sum(c -> c.numbers.count());
    long dates = sum(c -> c.dates.count());
    long most = Math.max(sum(c -> c.booleans), Math.max(numbers, dates));
    long others = sum(c -> c.values() + c.texts) - most;
    boolean quantities =
        parts.stream().anyMatch(part -> part.cells.numbers.hasPlainNumber())
            && parts.stream().noneMatch(part -> part.cells.numbers.hasIdentifiers());
    if (most == 0 || others > most || (most == numbers && !quantities)) {
      return null;
    } else if (most == numbers) {
      return others > 0 ? strayCell(first(c -> c.number), "a number") : numbers();
    } else if (most == dates) {
      return others > 0 ? strayCell(first(c -> c.date), "a date or time") : dates();
    }
    return others > 0 ? strayCell(first(c -> c.bool), "a boolean") : DataType.bool();
  }

  private @Nullable DataType strayCell(@Nullable Sighting usual, String kind) {
    Sighting stray =
        Stream.of(first(c -> c.text), first(c -> c.number), first(c -> c.date), first(c -> c.bool))
            .filter(cell -> cell != null && cell != usual)
            .map(Objects::requireNonNull)
            .findFirst()
            .orElseThrow();
    String asNull =
        stray.isShownWhole()
            ? "To read it as null, use " + options.spell(Option.NULL_TEXT, stray.text()) + "; to"
            : "To";
    boolean aboveAll = usual != null && stray.line() < usual.line() && sum(c -> c.texts) == 1;
    String asHeader =
        aboveAll
            ? " If the row is the header, use "
                + options.spell(Option.HEADER_LINE, stray.line())
                + "."
            : "";
    return text(
        "%s is not %s, so the column is text. %s leave the row out, use %s.%s"
            .formatted(
                stray.in(name),
                kind,
                asNull,
                options.spell(Option.SKIP_LINE, stray.line()),
                asHeader));
  }

  private @Nullable DataType numbers() {
    Sighting currency = first(c -> c.numbers.withCurrency);
    if (currency != null) {
      return text(
          "%s has a currency symbol, so the column is text. To read the numbers, use %s."
              .formatted(currency.in(name), spellType("f64")));
    }
    NumberEvidence.Extent extent = new NumberEvidence.Extent();
    for (Part part : parts) {
      // An open mark is refused later, unless another file makes the column text.
      char mark = Objects.requireNonNullElse(part.conventions.decimalMark(part.cells.numbers), '.');
      if (!areNumbers(part.cells.numbers, mark, part.conventions)) {
        return null;
      }
      extent.add(part.cells.numbers.extent(mark));
    }
    return extent.type();
  }

  /// Whether one file's cells are numbers by that file's conventions.
  private boolean areNumbers(NumberEvidence numbers, char mark, Conventions file) {
    if (numbers.needsPoint != null && numbers.needsComma != null) {
      return !disagree(numbers.needsPoint, numbers.needsComma, "decimal mark");
    }
    if (numbers.areLooselyGroupedIntegers(mark) && !file.groupsLoosely()) {
      return false;
    }
    if (numbers.onlyGroups != null && numbers.areCodes()) {
      notes.add(
          "%s may be an address or a code, so the column is text. To read it as a number, use %s."
              .formatted(numbers.onlyGroups.in(name), spellType("i64")));
      return false;
    }
    Sighting contrary = mark == '.' ? numbers.needsComma : numbers.needsPoint;
    if (contrary != null) {
      notes.add(
          "%s is not a number where the decimal mark is \"%c\", so the column is text."
              .formatted(contrary.in(name), mark));
      return false;
    }
    if (numbers.needsComma != null && !file.expectsCommas()) {
      // In a file that is otherwise written with points, "1,2" is more likely a list.
      if (file.hasDecimalPoints()) {
        notes.add(
            "%s is kept as text, since other columns have decimal points. To read it as a number, use %s."
                .formatted(numbers.needsComma.in(name), spellType("f64")));
        return false;
      }
      readings.add(
          "%s is read with a decimal comma. To keep it as text, use %s."
              .formatted(numbers.needsComma.in(name), spellType("utf8")));
    }
    return true;
  }

  private @Nullable DataType dates() {
    List<DateEvidence> files = parts.stream().map(part -> part.cells.dates).toList();
    if (disagree(first(c -> c.dates.dated), first(c -> c.dates.undated), "having a date")
        || disagree(first(c -> c.dates.zoned), first(c -> c.dates.local), "having a time zone")) {
      return null;
    }
    for (DateEvidence file : files) {
      if (disagree(file.needsDayFirst, file.needsMonthFirst, "the order of day and month")) {
        return null;
      }
    }
    Sighting shortYear = first(c -> c.dates.shortYear);
    if (shortYear != null && options.dateOrder() == null) {
      readings.add(
          "%s is read with its year last, between 1969 and 2068. If the year comes first, use %s."
              .formatted(shortYear.in(name), options.spell(Option.DATE_ORDER, "ymd")));
    }
    return DateEvidence.type(files);
  }

  /// Whether both cells were seen, which makes the column text.
  private boolean disagree(@Nullable Sighting one, @Nullable Sighting other, String point) {
    if (one == null || other == null) {
      return false;
    }
    String where =
        other.file().equals(one.file())
            ? "line " + other.line()
            : Sighting.place(other.file(), other.line());
    notes.add(
        "%s and %s (%s) differ in %s, so the column is text."
            .formatted(one.in(name), Cell.quote(other.text()), where, point));
    return true;
  }

  private @Nullable DataType text(String note) {
    notes.add(note);
    return null;
  }

  private String spellType(String type) {
    return options.spell(Option.TYPE, name + "=" + type);
  }

  private long sum(ToLongFunction<ColumnEvidence> count) {
    return parts.stream().map(Part::cells).mapToLong(count).sum();
  }

  private @Nullable Sighting first(Function<ColumnEvidence, @Nullable Sighting> kind) {
    for (Part part : parts) {
      Sighting cell = kind.apply(part.cells);
      if (cell != null) {
        return cell;
      }
    }
    return null;
  }
}
