package dev.eddy.csv.cell;

import dev.eddy.TableWriter;
import dev.eddy.data.DataType;
import dev.eddy.error.BadQueryException;
import dev.eddy.memory.text.TypeNames;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// A type that the user gave to a column, which has one meaning whatever the file's format: a value
/// fits it exactly or is refused. One thread only.
public final class GivenType {
  private static final Pattern NAME = Pattern.compile("([\\w ]+)(?:\\((.*)\\))?\\??");

  private final String name;
  private final DataType type;
  private final NumberText number = new NumberText();
  private final DateText date = new DateText();
  private final ValueWriter dayFirst;
  private final ValueWriter monthFirst;

  /// The order of the first date that could be read in only one.
  private @Nullable DateFieldOrder order;

  /// @param name the column's, for messages
  /// @throws IllegalArgumentException if the type is nested, or its zone is unknown
  public GivenType(String name, DataType type) {
    this.name = name;
    this.type = checked(type);
    dayFirst = new ValueWriter(type, '.', DateFieldOrder.DMY, number, date);
    monthFirst = new ValueWriter(type, '.', DateFieldOrder.MDY, number, date);
  }

  /// The type with a name that `DataType.toString` prints or that `CAST` accepts.
  ///
  /// @throws IllegalArgumentException if there is none, or it is nested
  public static DataType parse(String typeName) {
    Matcher parts = NAME.matcher(typeName.strip());
    if (!parts.matches()) {
      throw cannotBeGiven(typeName);
    }
    String name = parts.group(1).strip().toUpperCase(Locale.ROOT);
    List<String> arguments =
        parts.group(2) == null
            ? List.of()
            : Stream.of(parts.group(2).split(",", -1))
                .map(argument -> argument.strip().replaceFirst("^(['\"])(.*)\\1$", "$2"))
                .toList();
    try {
      return checked(TypeNames.require(name, arguments));
    } catch (BadQueryException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }

  /// Returns the type, if text can be read as it.
  public static DataType checked(DataType type) {
    switch (type.kind()) {
      case NULL, STRUCT, LIST, FIXED_SIZE_LIST, MAP, VARIANT, UNSUPPORTED ->
          throw cannotBeGiven(type);
      case TIMESTAMP -> zoneOf(type);
      default -> {}
    }
    return type;
  }

  private static IllegalArgumentException cannotBeGiven(Object type) {
    return new IllegalArgumentException(type + " is not a type that a column can be given");
  }

  /// Sets a column of the writer's row to what `text` means in a CSV cell, with a decimal point.
  /// Outside text columns, a blank or a word such as `N/A` is null.
  ///
  /// @throws IllegalArgumentException if the type cannot hold it, or it can be read in two ways
  public void write(String text, TableWriter writer, int column) {
    Cell cell = Cell.of(text);
    ValueWriter values = dayFirst;
    switch (type.kind()) {
      case UTF8, BINARY, UUID, TIME -> {}
      case DATE, TIMESTAMP ->
          values = orderOf(cell.trim()) == DateFieldOrder.MDY ? monthFirst : values;
      default -> {
        if (number.parse(cell.trim(), ',') && number.isMarked() && number.parse(cell, '.')) {
          throw refusal(cell, "may have a decimal mark or a thousands separator");
        }
      }
    }
    if (!values.write(cell, writer, column)) {
      throw refusal(cell, "is not a value of " + type.toString().replace("?", ""));
    }
  }

  private DateFieldOrder orderOf(Cell cell) {
    if (!date.parse(cell) || !date.orderIsOpen()) {
      return DateFieldOrder.DMY;
    }
    long day = date.epochDay(DateFieldOrder.DMY);
    long swapped = date.epochDay(DateFieldOrder.MDY);
    if (day == swapped) {
      return DateFieldOrder.DMY;
    }
    boolean dotted = date.isDotted() && !date.hasShortYear();
    if (day != DateText.INVALID && swapped != DateText.INVALID && !dotted) {
      throw refusal(cell, "may have the day or the month first");
    }
    DateFieldOrder own = day == DateText.INVALID ? DateFieldOrder.MDY : DateFieldOrder.DMY;
    if (order != null && order != own) {
      throw refusal(cell, "differs from the dates before it in the order of day and month");
    }
    order = own;
    return own;
  }

  private IllegalArgumentException refusal(Cell cell, String reason) {
    return new IllegalArgumentException(
        "column %s: %s %s".formatted(Cell.quote(name), Cell.quote(cell), reason));
  }

  /// The zone of a timestamp that has one.
  static @Nullable ZoneId zoneOf(DataType type) {
    String zone = type.kind() == DataType.Kind.TIMESTAMP ? type.zone() : null;
    try {
      return zone == null ? null : ZoneId.of(zone);
    } catch (DateTimeException e) {
      throw new IllegalArgumentException(zone + " is not a time zone", e);
    }
  }
}
