package dev.eddy.csv;

import dev.eddy.TableWriter;
import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import dev.eddy.error.BadQueryException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.DoubleConsumer;
import java.util.function.LongConsumer;
import java.util.stream.Collectors;

/// All that a first pass over the files finds, and the second pass that it makes possible.
final class Survey {
  private final Options options;
  private final List<CsvFile> files = new ArrayList<>();
  private final List<ColumnFormat> formats = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();
  private final long totalBytes;
  private final Schema schema;

  Survey(List<Path> paths, Options options, DoubleConsumer progress) {
    this.options = options;
    totalBytes = paths.stream().mapToLong(path -> TextFile.attributes(path).size()).sum();
    Map<String, ColumnEvidence> evidence = new LinkedHashMap<>();
    Set<String> named = new HashSet<>();
    long bytesDone = 0;
    for (Path path : paths) {
      CsvFile file = new CsvFile(path, options, notes);
      files.add(file);
      for (int i = 0; i < file.names().size(); i++) {
        evidence.computeIfAbsent(file.names().get(i), name -> new ColumnEvidence(name, options));
        if (!file.isUnnamed(i)) {
          named.add(file.names().get(i));
        }
      }
      requireColumns(files.getFirst(), named, file);
      requireColumns(file, named, files.getFirst());
      requireDeclaredColumns(files.getFirst());
      gather(file, evidence, meter(progress, bytesDone));
      bytesDone += file.text().size();
    }
    List<ColumnEvidence> columns =
        evidence.values().stream().filter(c -> named.contains(c.name) || !c.isEmpty()).toList();
    boolean semicolons = files.stream().anyMatch(file -> file.separator() == ';');
    Inference inference = new Inference(columns, semicolons, options, notes);
    Schema.Builder builder = Schema.builder();
    for (ColumnEvidence column : columns) {
      ColumnFormat format = inference.formatOf(column);
      formats.add(format);
      builder.add(format.name(), format.type().nullable());
      if (column.quotedBlank != null && format.type().kind() == DataType.Kind.UTF8) {
        notes.add(
            "%s is read as empty text, but every cell is quoted, so it could be a null. For null, use %s."
                .formatted(
                    column.quotedBlank.in(column.name),
                    options.spell(CsvInput.Option.NULL_TEXT, "")));
      }
    }
    schema = builder.build();
  }

  private static void requireColumns(CsvFile file, Set<String> wanted, CsvFile model) {
    Set<String> present = new HashSet<>(file.names());
    for (String name : model.names()) {
      if (wanted.contains(name) && !present.contains(name)) {
        throw new BadQueryException(
            "%s has no column %s, which %s has. The files of one table need the same columns."
                .formatted(file.text().path(), Sighting.quote(name), model.text().path()));
      }
    }
  }

  private void requireDeclaredColumns(CsvFile file) {
    for (String name : options.types().keySet()) {
      if (!file.names().contains(name)) {
        throw new BadQueryException(
            "%s has no column %s to give a type to. It has %s%s."
                .formatted(
                    file.text().path(),
                    Sighting.quote(name),
                    file.names().stream()
                        .limit(20)
                        .map(Sighting::quote)
                        .collect(Collectors.joining(", ")),
                    file.names().size() > 20 ? " and more" : ""));
      }
    }
  }

  private void gather(CsvFile file, Map<String, ColumnEvidence> evidence, LongConsumer meter) {
    ColumnEvidence[] columns =
        file.names().stream().map(evidence::get).toArray(ColumnEvidence[]::new);
    NumberText number = new NumberText();
    DateText date = new DateText();
    file.read(
        meter,
        notes,
        row -> {
          for (int i = 0; i < columns.length; i++) {
            columns[i].add(row, i, number, date);
          }
        });
  }

  private LongConsumer meter(DoubleConsumer progress, long bytesDone) {
    return bytes -> progress.accept(Math.min(1, (double) (bytesDone + bytes) / totalBytes));
  }

  Schema schema() {
    return schema;
  }

  List<String> notes() {
    return List.copyOf(notes);
  }

  long copyTo(TableWriter writer, DoubleConsumer progress) {
    NumberText number = new NumberText();
    DateText date = new DateText();
    CellWriter[] columns = new CellWriter[formats.size()];
    Arrays.setAll(columns, i -> new CellWriter(formats.get(i), writer, i, options, number, date));
    long rows = 0;
    long bytesDone = 0;
    for (CsvFile file : files) {
      int[] sources = new int[columns.length];
      Arrays.fill(sources, Integer.MAX_VALUE);
      for (int i = 0; i < file.names().size(); i++) {
        int target = schema.indexOf(file.names().get(i));
        if (target >= 0) {
          sources[target] = i;
        }
      }
      file.text().requireUnchanged();
      rows +=
          file.read(
              meter(progress, bytesDone),
              new ArrayList<>(),
              row -> {
                for (int i = 0; i < columns.length; i++) {
                  columns[i].write(row, sources[i]);
                }
                writer.endRow();
              });
      file.text().requireUnchanged();
      bytesDone += file.text().size();
    }
    return rows;
  }
}
