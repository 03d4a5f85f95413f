package dev.eddy.cli;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.eddy.Eddy;
import dev.eddy.Table;
import dev.eddy.TableWriter;
import dev.eddy.arrow.ArrowInput;
import dev.eddy.csv.CsvInput;
import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import dev.eddy.exec.files.FolderRules;
import dev.eddy.exec.files.ListedFile;
import dev.eddy.exec.files.Listing;
import dev.eddy.exec.files.Tables;
import dev.eddy.memory.Facades;
import dev.eddy.parquet.ParquetInput;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.DoubleConsumer;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/// A command's input files, of any one format, as one table. Owns the engine that reads them.
///
/// The engine alone matches columns by name and reads folders. So files of another format are first
/// copied to temporary Vortex files, which stand in for them.
final class Inputs implements Closeable {
  final Eddy eddy;
  final FileFormat format;
  private final InputFiles listed;
  private final InputOptions options;
  private final Retyping retyping;
  private final Terminal terminal;
  private @Nullable ScratchFolder scratch;
  private int stagedFiles;

  /// @param writesCsv whether the command has a use for `--null` and `--separator` of its own
  Inputs(
      InputFiles listed,
      InputOptions options,
      boolean writesCsv,
      Eddy.Builder engine,
      Terminal terminal) {
    this.listed = listed;
    this.options = options;
    this.terminal = terminal;
    format = listed.format();
    retyping = new Retyping(options.typesByColumn());
    if (format != FileFormat.CSV) {
      options.csv.refuseFor(format, writesCsv);
    }
    eddy = engine.build();
  }

  /// The rows as a table to query.
  Table table() throws IOException {
    return isReadInPlace() ? open(listed.files()) : stageAll(parts());
  }

  /// The same rows, to be copied once.
  Input rows() throws IOException {
    if (isReadInPlace()) {
      return Input.of(table());
    }
    List<Input> parts = parts();
    return needsNoMatching(parts) ? Input.concat(parts) : Input.of(stageAll(parts));
  }

  private boolean isReadInPlace() {
    if (format != FileFormat.VORTEX) {
      return false;
    }
    return retyping.isEmpty() || vortexSchemas().stream().noneMatch(retyping::changes);
  }

  private boolean hasFolderColumns() {
    return !options.noPartitions && listed.isPartitioned();
  }

  private boolean isFolderKey(String name) {
    return !options.noPartitions && listed.hasFolderKey(name);
  }

  private boolean needsNoMatching(List<Input> parts) {
    return !hasFolderColumns() && parts.stream().map(Input::schema).distinct().count() == 1;
  }

  private Table open(List<ListedFile> files) {
    if (files.size() == 1 && !hasFolderColumns()) {
      return eddy.open(files.getFirst().stamp().path());
    }
    FolderRules rules = options.noPartitions ? FolderRules.IGNORED : FolderRules.INFERRED;
    for (Map.Entry<String, DataType> given : retyping.types().entrySet()) {
      if (isFolderKey(given.getKey())) {
        rules = rules.withType(given.getKey(), Facades.get().unwrap(given.getValue()));
      }
    }
    return Tables.open(eddy, Listing.describe(listed.paths()), files, rules);
  }

  private Table stageAll(List<Input> parts) throws IOException {
    try (Progress progress = new Progress(terminal, "Reading")) {
      if (needsNoMatching(parts)) {
        return eddy.open(stage(Input.concat(parts), progress));
      }
      List<ListedFile> copies = new ArrayList<>();
      for (int i = 0; i < parts.size(); i++) {
        Path copy = stage(parts.get(i), Progress.ofPart(progress, i, parts.size()));
        copies.add(listed.files().get(i).copiedTo(copy));
      }
      return open(copies);
    }
  }

  /// Each file's rows, with the types that were given.
  private List<Input> parts() {
    List<Path> paths = listed.paths();
    if (format == FileFormat.CSV) {
      return csv(paths);
    }
    List<Input> parts = new ArrayList<>();
    if (format == FileFormat.VORTEX) {
      List<Schema> schemas = vortexSchemas();
      for (int i = 0; i < paths.size(); i++) {
        parts.add(retyped(paths.get(i), schemas.get(i)));
      }
      return parts;
    }
    for (Path path : paths) {
      parts.add(format == FileFormat.PARQUET ? parquet(path) : arrow(path));
    }
    retyping.requireColumns(parts.stream().map(Input::schema).toList(), this::isFolderKey);
    for (int i = 0; i < paths.size(); i++) {
      parts.set(i, retyped(paths.get(i), parts.get(i)));
    }
    return parts;
  }

  private List<Schema> vortexSchemas() {
    List<Schema> schemas = new ArrayList<>();
    for (Path path : listed.paths()) {
      try (Table table = eddy.open(path)) {
        schemas.add(table.schema());
      }
    }
    retyping.requireColumns(schemas, this::isFolderKey);
    return schemas;
  }

  /// The file is open only while it is being copied, so that there can be any number of these.
  private Input retyped(Path vortex, Schema schema) {
    return new Input(
        retyping.apply(schema, vortex),
        (writer, progress) -> copy(vortex, vortex, writer, progress));
  }

  private Input retyped(Path path, Input rows) {
    if (!retyping.changes(rows.schema())) {
      return rows;
    }
    return new Input(
        retyping.apply(rows.schema(), path),
        (writer, progress) -> {
          try {
            Path copy = stage(rows, Progress.ofPart(progress, 0, 2));
            copy(copy, path, writer, Progress.ofPart(progress, 1, 2));
            Files.delete(copy);
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        });
  }

  private void copy(Path vortex, Path origin, TableWriter writer, DoubleConsumer progress) {
    try (Table table = eddy.open(vortex)) {
      retyping.copy(table, origin, writer, progress);
    }
  }

  private List<Input> csv(List<Path> paths) {
    CsvInput.Builder builder = options.csv.builder(paths);
    retyping
        .types()
        .forEach((name, type) -> {
          if (isFolderKey(name)) {
            builder.typeIfPresent(name, type);
          } else {
            builder.type(name, type);
          }
        });
    CsvInput csv;
    try (Progress progress = new Progress(terminal, "Finding types")) {
      csv = builder.progress(progress).open();
    }
    for (String note : csv.notes()) {
      terminal.say("note: " + note);
    }
    return csv.byFile().stream().map(file -> new Input(file.schema(), file::copyTo)).toList();
  }

  private Input parquet(Path file) {
    // Hardwood would log each file that it opens to standard error.
    Logger.getLogger("").setLevel(Level.OFF);
    Map<String, TimeUnit> int96Units = new HashMap<>();
    for (Map.Entry<String, DataType> given : retyping.types().entrySet()) {
      if (given.getValue().kind() == DataType.Kind.TIMESTAMP) {
        int96Units.put(given.getKey(), given.getValue().unit());
      }
    }
    ParquetInput parquet = ParquetInput.open(file, int96Units);
    return new Input(parquet.schema(), parquet::copyTo);
  }

  private static Input arrow(Path file) {
    ArrowInput arrow = ArrowInput.open(file);
    return new Input(arrow.schema(), arrow::copyTo);
  }

  /// Writes through a channel, since a temporary file need not be synced to the disk.
  private Path stage(Input input, DoubleConsumer progress) throws IOException {
    if (scratch == null) {
      scratch = new ScratchFolder();
    }
    Path file = scratch.resolve("input-" + ++stagedFiles + ".vortex");
    try (FileChannel channel = FileChannel.open(file, CREATE_NEW, WRITE);
        TableWriter writer = eddy.write(channel, input.schema()).open()) {
      input.copier().accept(writer, progress);
      writer.commit();
    }
    return file;
  }

  @Override
  public void close() throws IOException {
    try (ScratchFolder _ = scratch) {
      eddy.close();
    }
  }
}
