package dev.eddy.arrowschema;

import dev.eddy.data.DataType;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/// What pandas' metadata says of columns, for files with no Arrow schema: those of fastparquet, and
/// of pyarrow before 0.15.
public final class PandasColumns {
  private static final Json NONE = new Json(null);
  private static final String PERIOD = "period[";

  private PandasColumns() {}

  static Json parse(Map<String, String> metadata) {
    String text = metadata.get("pandas");
    return text == null ? NONE : Json.parse(text, "its pandas metadata");
  }

  /// The columns that are zoned timestamps, durations or periods.
  public static List<ArrowField> of(Map<String, String> metadata) {
    List<ArrowField> fields = new ArrayList<>();
    for (Json column : parse(metadata).get("columns").elements()) {
      String name =
          column.get(column.get("field_name").value() == null ? "name" : "field_name").text();
      Storage storage = storage(column, name);
      if (storage != null) {
        fields.add(ArrowField.of(name, storage, List.of()));
      }
    }
    return fields;
  }

  private static @Nullable Storage storage(Json column, String name) {
    if (column.get("pandas_type").text().equals("datetimetz")) {
      String zone = zone(column.get("metadata").get("timezone").text());
      return new Storage.Fixed(8, DataType.timestamp(TimeUnit.NANOSECONDS, zone));
    }
    return switch (column.get("numpy_type").text()) {
      case "timedelta64[s]" -> durations(TimeUnit.SECONDS);
      case "timedelta64[ms]" -> durations(TimeUnit.MILLISECONDS);
      case "timedelta64[us]" -> durations(TimeUnit.MICROSECONDS);
      case "timedelta64[ns]" -> durations(TimeUnit.NANOSECONDS);
      case String type when type.startsWith(PERIOD) && type.endsWith("]") ->
          new Storage.Counts(
              8, Period.of(type.substring(PERIOD.length(), type.length() - 1), name));
      default -> null;
    };
  }

  private static Storage durations(TimeUnit unit) {
    return new Storage.Counts(8, new Conversion.Duration(unit));
  }

  /// Some writers give a Python object's text for the zone. The instants are right in any zone.
  private static String zone(String name) {
    try {
      return ZoneId.of(name).getId();
    } catch (DateTimeException e) {
      return "UTC";
    }
  }
}
