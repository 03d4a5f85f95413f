package dev.eddy.csv;

import dev.eddy.csv.CsvInput.Option;
import dev.eddy.csv.Inference.Part;
import dev.eddy.csv.cell.Cell;
import dev.eddy.csv.cell.DateFieldOrder;
import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import dev.eddy.error.BadQueryException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.DoubleConsumer;
import java.util.stream.Collectors;

/// The first pass over the files, which finds the table's columns and how each file writes them.
final class Survey {
  private record Surveyed(CsvFile file, List<ColumnEvidence> columns, Conventions conventions) {}

  private final Options options;
  private final List<Surveyed> files = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();
  private final List<TypedFile> typedFiles;
  private final Schema schema;

  Survey(List<Path> paths, Options options, DoubleConsumer progress) {
    this.options = options;
    Meter meter =
        new Meter(paths.stream().mapToLong(p -> TextFile.attributes(p).size()).sum(), progress);
    Map<String, List<Part>> columns = new LinkedHashMap<>();
    Set<String> used = new HashSet<>();
    for (Path path : paths) {
      Surveyed surveyed = survey(path, meter);
      files.add(surveyed);
      requireLikeHeaders(files.getFirst().file, surveyed.file);
      for (ColumnEvidence cells : surveyed.columns) {
        columns
            .computeIfAbsent(cells.name, _ -> new ArrayList<>())
            .add(new Part(cells, surveyed.conventions));
        if (!surveyed.file.isUnnamed(cells.position) || !cells.isEmpty()) {
          used.add(cells.name);
        }
      }
      meter.endFile(surveyed.file.text().size());
    }
    columns.keySet().retainAll(used);
    requireTypedColumns(columns.keySet());
    Schema.Builder builder = Schema.builder();
    columns.forEach((name, parts) -> builder.add(name, typeOf(name, parts).nullable()));
    schema = builder.build();
    typedFiles = files.stream().map(this::typed).toList();
  }

  private Surveyed survey(Path path, Meter meter) {
    FileSurvey.Result result = FileSurvey.of(path, options, meter);
    notes.addAll(result.notes());
    char separator = result.file().dialect().separator();
    return new Surveyed(
        result.file(), result.columns(), new Conventions(result.columns(), separator, options));
  }

  /// Columns are matched by name, which would set the rows of the two files side by side.
  private void requireLikeHeaders(CsvFile one, CsvFile other) {
    if (one.hasHeader() != other.hasHeader()) {
      throw new BadQueryException(
          "%s starts with names, and %s with values. If every file has a header, use %s; if none has, use %s."
              .formatted(
                  (one.hasHeader() ? one : other).text().path(),
                  (one.hasHeader() ? other : one).text().path(),
                  options.spell(Option.HEADER_LINE, 1),
                  options.spell(Option.HEADER_LINE, 0)));
    }
  }

  private void requireTypedColumns(Set<String> names) {
    for (String name : options.requiredColumns()) {
      if (!names.contains(name)) {
        throw new BadQueryException(
            "%s has no column %s to give a type to. It has %s%s."
                .formatted(
                    files.size() == 1 ? files.getFirst().file.text().path() : "The table",
                    Cell.quote(name),
                    names.stream().limit(20).map(Cell::quote).collect(Collectors.joining(", ")),
                    names.size() > 20 ? " and more" : ""));
      }
    }
  }

  private DataType typeOf(String name, List<Part> parts) {
    DataType type = new Inference(name, parts, options, notes).type();
    for (Part part : parts) {
      Sighting blank = part.cells().quotedBlank;
      if (blank != null && type.kind() == DataType.Kind.UTF8) {
        notes.add(
            "%s is read as empty text, but every cell is quoted, so it could be a null. For null, use %s."
                .formatted(blank.in(name), options.spell(Option.NULL_TEXT, "")));
        break;
      }
    }
    return type;
  }

  private TypedFile typed(Surveyed surveyed) {
    List<ColumnFormat> formats = new ArrayList<>();
    for (ColumnEvidence cells : surveyed.columns) {
      int index = schema.indexOf(cells.name);
      if (index >= 0) {
        DataType type = schema.type(index);
        boolean text = type.kind() == DataType.Kind.UTF8;
        char mark = text ? '.' : surveyed.conventions.requireDecimalMark(cells);
        DateFieldOrder order =
            text ? DateFieldOrder.DMY : surveyed.conventions.requireDateOrder(cells);
        formats.add(new ColumnFormat(cells.name, type, cells.position, mark, order));
      }
    }
    formats.sort(Comparator.comparingInt(format -> schema.indexOf(format.name())));
    return new TypedFile(surveyed.file, formats, options);
  }

  Schema schema() {
    return schema;
  }

  List<TypedFile> files() {
    return typedFiles;
  }

  List<String> notes() {
    return List.copyOf(notes);
  }
}
