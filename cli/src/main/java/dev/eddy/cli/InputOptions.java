package dev.eddy.cli;

import dev.eddy.csv.cell.GivenType;
import dev.eddy.data.DataType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/// How `sql`, `query` and `convert` are to read their files. What is not given is found from the
/// files.
final class InputOptions {
  @Option(
      names = "--type",
      paramLabel = "COLUMN=TYPE",
      description =
          "Give a column or a folder's key a type, such as i64, f64, utf8, date or decimal(15,2).")
  List<String> types = new ArrayList<>();

  @Option(names = "--no-partitions", description = "Take no columns from key=value folders.")
  boolean noPartitions;

  @Mixin CsvOptions csv = new CsvOptions();

  /// The types asked for, by column.
  Map<String, DataType> typesByColumn() {
    Map<String, DataType> byColumn = new LinkedHashMap<>();
    for (String pair : types) {
      int equals = pair.lastIndexOf('=');
      if (equals < 0 || equals == pair.length() - 1) {
        throw new UsageException(
            "--type takes COLUMN=TYPE, such as zip=utf8, and not '" + pair + "'");
      }
      if (byColumn.put(pair.substring(0, equals), parse(pair.substring(equals + 1))) != null) {
        throw new UsageException("--type is given twice for '" + pair.substring(0, equals) + "'");
      }
    }
    return byColumn;
  }

  private static DataType parse(String typeName) {
    try {
      return GivenType.parse(typeName);
    } catch (IllegalArgumentException e) {
      throw new UsageException(String.valueOf(e.getMessage()));
    }
  }
}
