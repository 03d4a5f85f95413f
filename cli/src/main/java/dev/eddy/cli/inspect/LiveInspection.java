package dev.eddy.cli.inspect;

import dev.eddy.cli.text.Units;
import dev.eddy.memory.print.Display;
import dev.eddy.table.live.LiveFiles;
import dev.eddy.table.live.LiveSchema;
import dev.eddy.table.live.LiveSummary;
import dev.eddy.table.live.Manifest;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/// What a live table's folder holds, for people to read.
public final class LiveInspection {
  private LiveInspection() {}

  public static String text(String name, LiveSummary table) {
    List<Manifest.Entry> parts = table.manifest().parts();
    LiveSchema schema = table.manifest().schema();
    StringBuilder out =
        new StringBuilder(Display.line(name))
            .append(": a live table of " + Units.count(table.rows(), "row"))
            .append(", with " + Units.count(parts.size(), "file"))
            .append(
                " (" + Units.bytes(parts.stream().mapToLong(Manifest.Entry::byteSize).sum()) + ")")
            .append(" and " + Units.count(table.loggedRows(), "operation") + " in its log\n");
    schema.describe().stream()
        .filter(option -> !option.isEmpty())
        .forEach(option -> out.append(Display.line(option)).append('\n'));
    if (table.position() >= 0) {
      out.append("Position ").append(table.position()).append('\n');
    }
    List<List<String>> rows = new ArrayList<>(List.of(List.of("Column", "Type")));
    for (int i = 0; i < schema.columns().size(); i++) {
      rows.add(
          List.of(
              Display.line(Inspection.label(schema.columns().name(i))),
              Display.line(schema.columns().type(i).toString())));
    }
    Inspection.align(rows, -1, out);
    if (!parts.isEmpty()) {
      Inspection.align(files(table), 1, out);
    }
    return out.toString();
  }

  private static List<List<String>> files(LiveSummary table) {
    boolean partitioned = table.manifest().schema().partitioner() != null;
    List<List<String>> rows =
        new ArrayList<>(
            List.of(List.of("File", "Rows", "Ended", "Size", partitioned ? "Partition ends" : "")));
    for (Manifest.Entry part : table.manifest().parts()) {
      rows.add(
          List.of(
              LiveFiles.part(part.number()),
              Units.number(part.rowCount()),
              Units.number(table.endedRows().get(rows.size() - 1)),
              Units.bytes(part.byteSize()),
              partitioned ? Instant.ofEpochSecond(part.partition()).toString() : ""));
    }
    return rows;
  }
}
