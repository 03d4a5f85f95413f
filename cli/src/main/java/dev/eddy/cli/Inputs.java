package dev.eddy.cli;

import dev.eddy.Eddy;
import dev.eddy.Table;
import dev.eddy.TableWriter;
import dev.eddy.arrow.ArrowInput;
import dev.eddy.csv.CsvInput;
import dev.eddy.exec.files.Listing;
import dev.eddy.parquet.ParquetInput;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/// A command's input files, of any one format, as one table. Owns the engine that reads them.
final class Inputs implements Closeable {
  final Eddy eddy;
  final FileFormat format;
  private final List<Path> files;
  private final InputOptions options;
  private final Map<String, String> types;
  private final Terminal terminal;
  private final List<Runnable> closers = new ArrayList<>();
  private @Nullable ScratchFolder scratch;
  private int stagedFiles;

  /// The files that a query's arguments stand for. One that is no file's name may be a glob, which
  /// the shell was told to leave alone.
  static List<Path> expand(List<String> arguments) {
    List<Path> files = new ArrayList<>();
    for (String argument : arguments) {
      boolean isGlob = Listing.hasWildcards(argument) && !new File(argument).exists();
      for (Path path : isGlob ? glob(argument) : List.of(Path.of(argument))) {
        if (Files.isDirectory(path)) {
          Listing.below(path).forEach(file -> files.add(file.path()));
        } else {
          files.add(path);
        }
      }
    }
    if (files.isEmpty()) {
      throw Listing.nothingIn(String.join(", ", arguments));
    }
    return files;
  }

  private static List<Path> glob(String pattern) {
    try {
      return Listing.glob(pattern);
    } catch (PatternSyntaxException e) {
      throw new UsageException(pattern + " is neither a file nor a glob: " + e.getDescription());
    }
  }

  /// @param writesCsv whether the command has a use for `--null` and `--separator` of its own
  Inputs(
      List<Path> files,
      InputOptions options,
      boolean writesCsv,
      Eddy.Builder engine,
      Terminal terminal)
      throws IOException {
    this.files = files;
    this.options = options;
    this.terminal = terminal;
    types = options.typesByColumn();
    format = FileFormat.ofInput(files.getFirst());
    for (Path file : files) {
      FileFormat other = FileFormat.ofInput(file);
      if (other != format) {
        throw new UsageException(
            "the inputs must be of one format, but %s is %s and %s is %s"
                .formatted(files.getFirst(), format.title, file, other.title));
      }
    }
    if (format != FileFormat.CSV) {
      options.csv.refuseFor(format, writesCsv);
    }
    eddy = engine.build();
  }

  /// The rows as a table to query. Other formats, and casts, are first copied to a temporary file.
  Table table() throws IOException {
    if (format != FileFormat.VORTEX) {
      return eddy.open(stage(rows()));
    }
    return types.isEmpty() ? vortex() : eddy.open(stage(Input.ofVortex(this::vortex, types)));
  }

  /// As [#table], with the files' rows in the order given, and nothing added from their folders.
  Table joined() throws IOException {
    boolean asItIs = format == FileFormat.VORTEX && files.size() == 1 && types.isEmpty();
    return eddy.open(asItIs ? files.getFirst() : stage(rows()));
  }

  /// A shell's glob may match one file, which must keep the columns that its folders give.
  private Table vortex() {
    boolean alone = files.size() == 1 && !Listing.isPartitioned(files.getFirst());
    return alone ? eddy.open(files.getFirst()) : eddy.open(files);
  }

  Input rows() throws IOException {
    if (format == FileFormat.CSV) {
      return csv();
    }
    List<Input> parts = new ArrayList<>();
    for (Path file : files) {
      if (format == FileFormat.VORTEX) {
        parts.add(ofVortex(file));
      } else {
        Input part = format == FileFormat.PARQUET ? parquet(file) : arrow(file);
        parts.add(types.isEmpty() ? part : ofVortex(stage(part)));
      }
    }
    return Input.concat(parts, files);
  }

  private Input ofVortex(Path file) {
    return Input.ofVortex(() -> eddy.open(file), types);
  }

  private Input csv() {
    CsvInput csv;
    try (Progress progress = new Progress(terminal, "Finding types")) {
      CsvInput.Builder builder = options.csv.builder(files);
      try {
        types.forEach(builder::type);
      } catch (IllegalArgumentException e) {
        throw new UsageException(String.valueOf(e.getMessage()));
      }
      csv = builder.progress(progress).open();
    }
    closers.add(csv::close);
    for (String note : csv.notes()) {
      terminal.say("note: " + note);
    }
    return new Input(csv.schema(), csv::copyTo);
  }

  private Input parquet(Path file) {
    // Hardwood would log each file that it opens to standard error.
    Logger.getLogger("").setLevel(Level.OFF);
    ParquetInput parquet = ParquetInput.open(file);
    closers.add(parquet::close);
    return new Input(parquet.schema(), parquet::copyTo);
  }

  private Input arrow(Path file) {
    ArrowInput arrow = ArrowInput.open(file);
    closers.add(arrow::close);
    return new Input(arrow.schema(), arrow::copyTo);
  }

  private Path stage(Input input) throws IOException {
    if (scratch == null) {
      scratch = new ScratchFolder();
    }
    Path file = scratch.resolve("input-" + ++stagedFiles + ".vortex");
    try (Progress progress = new Progress(terminal, "Reading");
        TableWriter writer = eddy.write(file, input.schema()).open()) {
      input.copier().accept(writer, progress);
      writer.commit();
    }
    return file;
  }

  @Override
  public void close() throws IOException {
    try (ScratchFolder _ = scratch;
        eddy) {
      for (Runnable closer : closers) {
        closer.run();
      }
    }
  }
}
