package dev.eddy.parquet;

import dev.eddy.arrowschema.ArrowField;
import dev.eddy.arrowschema.Conversion;
import dev.eddy.arrowschema.Json;
import dev.eddy.arrowschema.Storage;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/// What Spark, and Hive from 3.1, record about the dates and times that they write.
///
/// @param int96Zone the zone of INT96 values if they are instants; null if nothing says that they
///   are
/// @param legacyDates whether dates and 64-bit instants count in the [LegacyCalendar]
/// @param legacyInt96 whether INT96 values do
record SparkMetadata(
    @Nullable String int96Zone, boolean legacyDates, boolean legacyInt96, ZoneId calendarZone) {
  private static final String VERSION = "org.apache.spark.version";
  private static final String SCHEMA = "org.apache.spark.sql.parquet.row.metadata";

  static SparkMetadata of(Map<String, String> metadata) {
    if (!metadata.containsKey(VERSION) && !metadata.containsKey(SCHEMA)) {
      boolean legacy = "false".equals(metadata.get("writer.date.proleptic"));
      return new SparkMetadata(metadata.get("writer.time.zone"), legacy, legacy, ZoneOffset.UTC);
    }
    // Releases that give no version are older than those that do.
    String version = metadata.getOrDefault(VERSION, "2.");
    boolean before3 = version.startsWith("1.") || version.startsWith("2.");
    return new SparkMetadata(
        "UTC",
        before3 || metadata.containsKey("org.apache.spark.legacyDateTime"),
        before3
            || version.startsWith("3.0.")
            || metadata.containsKey("org.apache.spark.legacyINT96"),
        // Spark reads a file that names no zone in its session's, and Eddy's is UTC.
        ZoneId.of(metadata.getOrDefault("org.apache.spark.timeZone", "UTC"), ZoneId.SHORT_IDS));
  }

  /// Spark's schema, as far as it says more than Parquet's: where the intervals of days to seconds
  /// are, which it stores as bare microseconds.
  static List<ArrowField> columns(Map<String, String> metadata) {
    String schema = metadata.getOrDefault(SCHEMA, "");
    // Spark 1 wrote a schema that is not JSON, and had no such intervals.
    return schema.contains("\"interval ")
        ? field("", Json.parse(schema, "its Spark schema")).children()
        : List.of();
  }

  private static ArrowField field(String name, Json type) {
    if (type.value() instanceof String text
        && text.matches("interval (day|hour|minute|second).*")) {
      Conversion micros = new Conversion.Duration(TimeUnit.MICROSECONDS);
      return ArrowField.of(name, new Storage.Counts(8, micros), List.of());
    }
    return group(
        name,
        switch (type.get("type").text()) {
          case "array" -> List.of(field("", type.get("elementType")));
          case "map" ->
              List.of(
                  group(
                      "",
                      List.of(field("", type.get("keyType")), field("", type.get("valueType")))));
          default ->
              type.get("fields").elements().stream()
                  .map(field -> field(field.get("name").text(), field.get("type")))
                  .toList();
        });
  }

  private static ArrowField group(String name, List<ArrowField> children) {
    return ArrowField.of(name, new Storage.Structs(null), children);
  }
}
