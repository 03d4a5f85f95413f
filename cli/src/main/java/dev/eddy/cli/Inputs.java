package dev.eddy.cli;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.eddy.Eddy;
import dev.eddy.Query;
import dev.eddy.Table;
import dev.eddy.TableWriter;
import dev.eddy.arrow.ArrowInput;
import dev.eddy.csv.CsvInput;
import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import dev.eddy.internal.Tables;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import dev.eddy.parquet.ParquetInput;
import dev.eddy.table.files.FolderRules;
import dev.eddy.table.files.ListedFile;
import dev.eddy.table.files.Listing;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.DoubleConsumer;
import java.util.function.Function;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.IntStream;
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

  /// A file whose columns can be read apart.
  private record Columnar(Input all, Function<Set<String>, Input> some) {}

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

  /// As [#table()], but of Parquet and Arrow it converts only the columns that a query reads. The
  /// query is first prepared on an empty table of all the columns, so its mistakes show at once.
  Table table(Function<Table, Query> preparing) throws IOException {
    if (format != FileFormat.PARQUET && format != FileFormat.ARROW) {
      return table();
    }
    List<Columnar> files = listed.paths().stream().map(this::openColumnar).toList();
    List<Input> whole = retyped(requireTypedColumns(files.stream().map(Columnar::all).toList()));
    Set<String> wanted;
    try (Table empty = stageAll(whole.stream().map(Input::withoutRows).toList())) {
      wanted = new HashSet<>(Tables.columnsRead(preparing.apply(empty), empty));
    }
    whole.forEach(file -> keepOneColumn(file.schema(), wanted));
    return stageAll(retyped(files.stream().map(file -> file.some.apply(wanted)).toList()));
  }

  /// A file's rows are counted by decoding some column, of which a number is the quickest.
  private static void keepOneColumn(Schema schema, Set<String> wanted) {
    List<Integer> columns = IntStream.range(0, schema.size()).boxed().toList();
    if (columns.stream().map(schema::name).noneMatch(wanted::contains)) {
      columns.stream()
          .min(Comparator.comparing(i -> Type.of(schema.type(i)).shape() != Shape.FIXED))
          .ifPresent(i -> wanted.add(schema.name(i)));
    }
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
    if (format != FileFormat.VORTEX || retyping.isEmpty()) {
      return format == FileFormat.VORTEX;
    }
    List<Schema> schemas = listed.paths().stream().map(file -> vortex(file).schema()).toList();
    retyping.requireColumns(schemas, this::isFolderKey);
    return schemas.stream().noneMatch(retyping::changes);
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
        rules = rules.withType(given.getKey(), Type.of(given.getValue()));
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
    return retyped(requireTypedColumns(paths.stream().map(this::read).toList()));
  }

  /// Returns `stored`, unless `--type` names a column that no file has.
  private List<Input> requireTypedColumns(List<Input> stored) {
    retyping.requireColumns(stored.stream().map(Input::schema).toList(), this::isFolderKey);
    return stored;
  }

  private List<Input> retyped(List<Input> stored) {
    List<Path> paths = listed.paths();
    List<Schema> wanted = new ArrayList<>();
    for (int i = 0; i < paths.size(); i++) {
      wanted.add(retyping.apply(stored.get(i).schema(), paths.get(i)));
    }
    List<Input> parts = new ArrayList<>();
    for (Schema schema : NullTypes.fill(wanted)) {
      parts.add(converted(paths.get(parts.size()), stored.get(parts.size()), schema));
    }
    return parts;
  }

  private Input read(Path file) {
    return format == FileFormat.VORTEX ? vortex(file) : openColumnar(file).all;
  }

  private Columnar openColumnar(Path file) {
    return format == FileFormat.PARQUET ? parquet(file) : arrow(file);
  }

  /// The file is open only while it is being read, so that there can be any number of these.
  private Input vortex(Path file) {
    try (Table table = eddy.open(file)) {
      return new Input(table.schema(), (writer, progress) -> copy(file, file, writer, progress));
    }
  }

  private Input converted(Path file, Input rows, Schema wanted) {
    if (format == FileFormat.VORTEX || wanted.equals(rows.schema())) {
      return new Input(wanted, rows.copier());
    }
    return new Input(
        wanted,
        (writer, progress) -> {
          try {
            Path copy = stage(rows, Progress.ofPart(progress, 0, 2));
            copy(copy, file, writer, Progress.ofPart(progress, 1, 2));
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

  private Columnar parquet(Path file) {
    // Hardwood would log each file that it opens to standard error.
    Logger.getLogger("").setLevel(Level.OFF);
    Map<String, TimeUnit> int96Units = new HashMap<>();
    for (Map.Entry<String, DataType> given : retyping.types().entrySet()) {
      if (given.getValue().kind() == DataType.Kind.TIMESTAMP) {
        int96Units.put(given.getKey(), given.getValue().unit());
      }
    }
    ParquetInput parquet = ParquetInput.open(file, int96Units);
    return new Columnar(rowsOf(parquet), names -> rowsOf(parquet.select(names)));
  }

  private static Input rowsOf(ParquetInput parquet) {
    return new Input(parquet.schema(), parquet::copyTo);
  }

  private static Input rowsOf(ArrowInput arrow) {
    return new Input(arrow.schema(), arrow::copyTo);
  }

  private static Columnar arrow(Path file) {
    ArrowInput arrow = ArrowInput.open(file);
    return new Columnar(rowsOf(arrow), names -> rowsOf(arrow.select(names)));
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
