package dev.eddy.csv;

import dev.eddy.data.DataType;
import dev.eddy.error.BadQueryException;
import dev.eddy.memory.Facades;
import dev.eddy.plan.expr.TypeNames;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// The types that a column of a CSV file can be given.
final class TypeText {
  private static final Pattern NAME = Pattern.compile("([\\w ]+)(?:\\((.*)\\))?\\??");

  private TypeText() {}

  static DataType parse(String text) {
    Matcher parts = NAME.matcher(text.strip());
    if (!parts.matches()) {
      throw new IllegalArgumentException(text + " is not a type that a CSV column can have");
    }
    String name = parts.group(1).strip().toUpperCase(Locale.ROOT);
    List<String> arguments =
        parts.group(2) == null ? List.of() : List.of(parts.group(2).strip().split(" *, *"));
    try {
      return Facades.get().wrap(TypeNames.require(name, arguments));
    } catch (BadQueryException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }

  static DataType checked(DataType type) {
    switch (type.kind()) {
      case NULL, STRUCT, LIST, FIXED_SIZE_LIST, MAP, VARIANT, UNSUPPORTED ->
          throw new IllegalArgumentException(type + " is not a type that a CSV column can have");
      case TIMESTAMP -> zoneOf(type);
      default -> {}
    }
    return type;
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
