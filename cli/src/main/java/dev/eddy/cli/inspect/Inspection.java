package dev.eddy.cli.inspect;

import dev.eddy.cli.text.Units;
import dev.eddy.io.file.VortexFile;
import dev.eddy.io.index.FileKeys;
import dev.eddy.io.index.StoredIndex;
import dev.eddy.memory.print.Display;
import dev.eddy.memory.type.Fields;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// What a Vortex file holds and how it is stored, for people to read.
///
/// @param damage the first sign of corruption, which the text shows in its place
public record Inspection(String text, @Nullable String damage) {
  private static final int MAX_NAME_WIDTH = 40;
  private static final int MAX_TYPE_WIDTH = 30;
  private static final int BAR_WIDTH = 16;

  public static Inspection of(VortexFile file) {
    Survey survey = file.readMetadata(_ -> new Survey(file));
    StringBuilder out = new StringBuilder();
    summary(file, survey, out);
    if (survey.columns.isEmpty()) {
      out.append("\nType: ").append(Display.line(file.type().toString())).append('\n');
    } else {
      columns(file.type().fields(), survey, out);
    }
    keys(file, out);
    encodings(survey, out);
    survey.outline.drawChildren("", false, out.append("\nLayout\n"));
    return new Inspection(out.toString(), survey.damage);
  }

  static String label(String name) {
    return name.isBlank() ? '"' + name + '"' : name;
  }

  private static void summary(VortexFile file, Survey survey, StringBuilder out) {
    long indexBytes =
        file.keys().indexes().stream().mapToLong(index -> byteSize(file, index)).sum();
    long rest = Math.max(0, file.byteSize() - survey.dataBytes - survey.zoneMapBytes - indexBytes);
    out.append(Display.line(file.name()))
        .append(": " + Units.count(file.rowCount(), "row"))
        .append(", " + Units.count(survey.columns.size(), "column"))
        .append(", " + Units.bytes(file.byteSize()))
        .append(" (data " + Units.bytes(survey.dataBytes))
        .append(", zone maps " + Units.bytes(survey.zoneMapBytes))
        .append(indexBytes == 0 ? "" : ", indexes " + Units.bytes(indexBytes))
        .append(", other " + Units.bytes(rest) + ")\n");
  }

  private static void columns(Fields fields, Survey survey, StringBuilder out) {
    long largest = 1;
    for (Survey.ColumnUse use : survey.columns) {
      largest = Math.max(largest, use.bytes);
    }
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("Column", "Type", "Size", "", "Encodings"));
    StringBuilder inFull = new StringBuilder();
    for (int i = 0; i < fields.size(); i++) {
      Survey.ColumnUse use = survey.columns.get(i);
      String name = label(fields.name(i));
      String type = fields.type(i).toString();
      List<String> encodings = new ArrayList<>(use.encodings);
      if (use.unreadable) {
        encodings.add("(unreadable: see the layout)");
      }
      rows.add(
          List.of(
              Display.line(name, MAX_NAME_WIDTH),
              Display.line(type, MAX_TYPE_WIDTH),
              use.bytes == 0 ? "-" : Units.bytes(use.bytes),
              Units.bar((double) use.bytes / largest, BAR_WIDTH),
              Display.line(String.join(", ", encodings))));
      if (Display.width(name) > MAX_NAME_WIDTH || Display.width(type) > MAX_TYPE_WIDTH) {
        inFull.append(Display.line(name + ": " + type)).append('\n');
      }
    }
    align(rows, 2, out);
    if (!inFull.isEmpty()) {
      out.append("\nLong names and types in full\n").append(inFull);
    }
  }

  private static long byteSize(VortexFile file, FileKeys.Index description) {
    StoredIndex index = file.index(description);
    return IntStream.range(0, index.segmentCount()).mapToLong(i -> index.segment(i).length()).sum();
  }

  /// Its order, its indexes and the keys of its user's metadata.
  private static void keys(VortexFile file, StringBuilder out) {
    Fields columns = file.columns();
    List<String> lines = new ArrayList<>();
    if (!file.keys().order().isEmpty()) {
      List<String> order = file.keys().order().stream().map(key -> key.describe(columns)).toList();
      lines.add("Sorted by " + String.join(", ", order));
    }
    for (FileKeys.Index index : file.keys().indexes()) {
      lines.add(
          "Index on %s: %s, %s, %s"
              .formatted(
                  index.describe(columns),
                  Units.count(index.keyCount(), "key"),
                  index.distinct() ? "all distinct" : "some repeated",
                  Units.bytes(byteSize(file, index))));
    }
    if (!file.userMetadataKeys().isEmpty()) {
      lines.add("Metadata: " + String.join(", ", file.userMetadataKeys()));
    }
    out.append(lines.isEmpty() ? "" : "\n");
    lines.forEach(line -> out.append(Display.line(line)).append('\n'));
  }

  private static void encodings(Survey survey, StringBuilder out) {
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("Encoding", "Segments"));
    for (Map.Entry<String, Integer> use : new TreeMap<>(survey.encodings).entrySet()) {
      rows.add(List.of(Display.line(use.getKey()), Units.number(use.getValue())));
    }
    if (rows.size() > 1) {
      align(rows, 1, out);
    }
  }

  /// Draws a blank line and then the rows, with one column set to the right.
  static void align(List<List<String>> rows, int rightAligned, StringBuilder out) {
    int[] widths = new int[rows.getFirst().size()];
    for (List<String> row : rows) {
      for (int i = 0; i < widths.length; i++) {
        widths[i] = Math.max(widths[i], Display.width(row.get(i)));
      }
    }
    out.append('\n');
    for (List<String> row : rows) {
      StringBuilder line = new StringBuilder();
      for (int i = 0; i < widths.length; i++) {
        String padding = " ".repeat(widths[i] - Display.width(row.get(i)));
        line.append(i == rightAligned ? padding + row.get(i) : row.get(i) + padding).append("  ");
      }
      out.append(line.toString().stripTrailing()).append('\n');
    }
  }
}
