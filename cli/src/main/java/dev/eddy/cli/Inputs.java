package dev.eddy.cli;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import dev.eddy.Eddy;
import dev.eddy.Partitioning;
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
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.DoubleConsumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Input files of any one format, as one table. Borrows the engine, and owns the tables that it
/// opens.
///
/// The engine alone matches columns by name and reads folders. So files of another format are first
/// copied to temporary Vortex files, which stand in for them.
final class Inputs implements Closeable {
  final Eddy eddy;
  final FileFormat format;
  private final InputFiles listed;
  private final InputOptions options;
  private final Retyping retyping;

  /// Whether these are the command's only files, so that each `--type` must name a column of
  /// theirs.
  private final boolean alone;

  private Terminal terminal;
  private @Nullable ScratchFolder scratch;
  private int stagedFiles;
  private @Nullable Table loaded;
  private @Nullable Schema columns;
  private @Nullable Outline outline;

  /// The columns of Parquet or Arrow that have been converted, or null before any have.
  private @Nullable Set<String> converted;

  /// The files that hold those columns.
  private List<ListedFile> copies = List.of();

  /// A file whose columns can be read apart.
  private record Columnar(Input all, Function<Set<String>, Input> some) {}

  /// Parquet or Arrow files before their rows are read.
  ///
  /// @param schemas those of the files, with the types that were given
  /// @param empties copies that have every column and no row
  private record Outline(List<Columnar> files, List<Schema> schemas, List<ListedFile> empties) {}

  private Inputs(
      InputFiles listed, InputOptions options, boolean alone, Eddy eddy, Terminal terminal) {
    this.listed = listed;
    this.options = options;
    this.alone = alone;
    this.eddy = eddy;
    this.terminal = terminal;
    format = listed.format();
    retyping = new Retyping(options.typesByColumn());
  }

  /// A command's only table, which every option must suit.
  ///
  /// @param writesCsv whether the command has a use for `--null` and `--separator` of its own
  static Inputs of(
      InputFiles listed, InputOptions options, boolean writesCsv, Eddy eddy, Terminal terminal) {
    Inputs inputs = new Inputs(listed, options, true, eddy, terminal);
    if (inputs.format != FileFormat.CSV) {
      options.csv.refuseFor(inputs.format, writesCsv);
    }
    return inputs;
  }

  /// One of several tables. It takes those of the options that suit it.
  static Inputs amongOthers(InputFiles listed, InputOptions options, Eddy eddy, Terminal terminal) {
    return new Inputs(listed, options, false, eddy, terminal);
  }

  /// Fails if `--type` names a column that none of the tables has.
  static void requireTypedColumns(Collection<Inputs> tables, InputOptions options)
      throws IOException {
    List<Schema> schemas = new ArrayList<>();
    for (Inputs inputs : tables) {
      schemas.add(inputs.schema());
    }
    new Retyping(options.typesByColumn()).requireColumns(schemas, _ -> false);
  }

  /// Prepares a query on the [#loaded] tables. Of Parquet and Arrow, it converts only the columns
  /// that the query reads.
  ///
  /// The query is first prepared on tables without rows, so its mistakes show at once. It is
  /// checked again after each conversion, since another plan may read other columns.
  static Query prepare(Collection<Inputs> tables, Supplier<Query> preparing) throws IOException {
    for (Inputs inputs : tables) {
      inputs.start();
    }
    while (true) {
      Query query = preparing.get();
      Map<Inputs, Set<String>> lacking = new LinkedHashMap<>();
      for (Inputs inputs : tables) {
        if (inputs.outline != null) {
          Set<String> read = Tables.columnsRead(query, inputs.loaded());
          if (inputs.converted == null || !inputs.converted.containsAll(read)) {
            lacking.put(inputs, read);
          }
        }
      }
      if (lacking.isEmpty()) {
        return query;
      }
      query.close();
      for (Map.Entry<Inputs, Set<String>> each : lacking.entrySet()) {
        each.getKey().convert(each.getValue());
      }
    }
  }

  /// The table as far as it has been read, for [#prepare]. Columns not yet converted are null.
  Table loaded() {
    return requireNonNull(loaded);
  }

  Schema schema() throws IOException {
    start();
    return requireNonNull(columns);
  }

  /// Whether [#schema] would answer without reading every row.
  boolean hasQuickSchema() {
    return loaded != null || isColumnar() || (format == FileFormat.VORTEX && retyping.isEmpty());
  }

  /// Whether a new listing has the same files, none of which has changed.
  boolean isCurrent(InputFiles now) {
    if (now.remote() != null || listed.remote() != null) {
      return now.remote() != null
          && listed.remote() != null
          && now.remote().version().equals(listed.remote().version());
    }
    return !now.isLive()
        && now.paths().equals(listed.paths())
        && IntStream.range(0, now.files().size())
            .allMatch(
                i -> now.files().get(i).stamp().isUntouchedSince(listed.files().get(i).stamp()));
  }

  /// Shows later progress here. A shell's screen may have been resized.
  Inputs reportingTo(Terminal terminal) {
    this.terminal = terminal;
    return this;
  }

  private boolean isColumnar() {
    return format == FileFormat.PARQUET || format == FileFormat.ARROW;
  }

  /// Opens the table, unless it is open. Parquet and Arrow have no rows yet.
  private void start() throws IOException {
    if (loaded != null) {
      return;
    }
    if (isColumnar()) {
      List<Columnar> files = listed.paths().stream().map(this::openColumnar).toList();
      List<Input> whole = retyped(requireTypedColumns(files.stream().map(Columnar::all).toList()));
      List<ListedFile> empties = stageAll(whole.stream().map(Input::withoutRows).toList());
      own(empties);
      outline = new Outline(files, whole.stream().map(Input::schema).toList(), empties);
    } else {
      table();
    }
    columns = loaded().schema();
  }

  /// Opens the table again, with these columns and those that it had.
  private void convert(Set<String> names) throws IOException {
    Outline whole = requireNonNull(outline);
    Set<String> wanted = new HashSet<>(names);
    wanted.addAll(converted == null ? Set.of() : converted);
    whole.schemas.forEach(schema -> keepOneColumn(schema, wanted));
    List<Input> parts = retyped(whole.files.stream().map(file -> file.some.apply(wanted)).toList());
    List<ListedFile> fresh = stageAll(parts);
    // SQL may name a column that it does not read, or count on its position. So all must be there.
    boolean complete = parts.stream().map(Input::schema).toList().equals(whole.schemas);
    Table table =
        open(complete ? fresh : Stream.concat(whole.empties.stream(), fresh.stream()).toList());
    List<ListedFile> replaced = copies;
    loaded().close();
    loaded = table;
    converted = wanted;
    copies = fresh;
    for (ListedFile copy : replaced) {
      Files.delete(copy.stamp().path());
    }
  }

  /// A file's rows are counted by decoding some column, of which a number is the quickest.
  private static void keepOneColumn(Schema schema, Set<String> wanted) {
    List<Integer> all = IntStream.range(0, schema.size()).boxed().toList();
    if (all.stream().map(schema::name).noneMatch(wanted::contains)) {
      all.stream()
          .min(Comparator.comparing(i -> Type.of(schema.type(i)).shape() != Shape.FIXED))
          .ifPresent(i -> wanted.add(schema.name(i)));
    }
  }

  /// Every row and column, in place of [#prepare]. Call it once.
  Table table() throws IOException {
    return own(isReadInPlace() ? listed.files() : stageAll(parts()));
  }

  /// The same rows, to be copied once.
  Input rows() throws IOException {
    if (isReadInPlace()) {
      return Input.of(table());
    }
    List<Input> parts = parts();
    return needsNoMatching(parts) ? Input.concat(parts) : Input.of(own(stageAll(parts)));
  }

  private Table own(List<ListedFile> files) {
    loaded = open(files);
    return loaded;
  }

  private boolean isReadInPlace() {
    if (format != FileFormat.VORTEX || retyping.isEmpty()) {
      return format == FileFormat.VORTEX;
    }
    List<Schema> schemas = listed.paths().stream().map(file -> vortex(file).schema()).toList();
    requireTypedIn(schemas);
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
    if (listed.remote() != null) {
      return listed
          .remote()
          .opener()
          .apply(eddy, options.noPartitions ? Partitioning.none() : Partitioning.inferred());
    }
    if (listed.isLive() && files.equals(listed.files())) {
      return eddy.open(files.getFirst().path());
    }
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

  private List<ListedFile> stageAll(List<Input> parts) throws IOException {
    try (Progress progress = new Progress(terminal, "Reading")) {
      if (needsNoMatching(parts)) {
        return List.of(listed.files().getFirst().copiedTo(stage(Input.concat(parts), progress)));
      }
      List<ListedFile> staged = new ArrayList<>();
      for (int i = 0; i < parts.size(); i++) {
        Path copy = stage(parts.get(i), Progress.ofPart(progress, i, parts.size()));
        staged.add(listed.files().get(i).copiedTo(copy));
      }
      return staged;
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
    requireTypedIn(stored.stream().map(Input::schema).toList());
    return stored;
  }

  private void requireTypedIn(List<Schema> schemas) {
    if (alone) {
      retyping.requireColumns(schemas, this::isFolderKey);
    }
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
          if (!alone || isFolderKey(name)) {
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
    } catch (IOException | RuntimeException e) {
      // A shell goes on after a failure.
      Files.deleteIfExists(file);
      throw e;
    }
    return file;
  }

  @Override
  public void close() throws IOException {
    try (ScratchFolder _ = scratch) {
      if (loaded != null) {
        loaded.close();
      }
    }
  }
}
