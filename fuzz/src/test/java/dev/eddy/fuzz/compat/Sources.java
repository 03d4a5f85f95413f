package dev.eddy.fuzz.compat;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/// Hands the source tables to Python, as one JSON file each.
final class Sources {
  private Sources() {}

  /// Writes the columns that `release` can write into `folder`.
  static void export(String release, Path folder) throws IOException {
    ObjectMapper json = new ObjectMapper().enable(JsonGenerator.Feature.WRITE_BIGDECIMAL_AS_PLAIN);
    Files.createDirectories(folder);
    for (SourceTable table : SourceTable.values()) {
      List<Map<String, Object>> columns =
          table.columns(release).stream().map(column -> describe(column, table.rowCount)).toList();
      json.writeValue(folder.resolve(table + ".json").toFile(), columns);
    }
  }

  private static Map<String, Object> describe(SourceColumn column, int rowCount) {
    return Map.of(
        "name", column.name(),
        "type", column.type(),
        "since", column.since(),
        "values", IntStream.range(0, rowCount).mapToObj(column::at).toList());
  }
}
