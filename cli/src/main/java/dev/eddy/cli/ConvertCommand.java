package dev.eddy.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Table;
import dev.eddy.TableWriter;
import dev.eddy.WriteOptions;
import dev.eddy.arrow.ArrowOutput;
import dev.eddy.cli.text.CsvWriter;
import dev.eddy.cli.text.Units;
import dev.eddy.data.Schema;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.zip.GZIPOutputStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "convert",
    description = "Convert between Vortex, CSV, TSV and Arrow, and from Parquet.",
    sortOptions = false,
    customSynopsis = "eddy convert IN... OUT [OPTIONS]",
    footer = {
      "%n--null describes CSV input and output. --separator describes the input if that is CSV,"
          + " and otherwise the output.",
      "%nExamples:",
      "  eddy convert january.csv february.csv.gz sales.vortex --type zip=utf8",
      "  eddy convert users.parquet users.vortex --sort-by tenant,uid --index tenant,uid"
    })
final class ConvertCommand implements Action {
  private static final int BUFFER_BYTES = 64 * 1024;

  @Parameters(
      paramLabel = "IN... OUT",
      hideParamSyntax = true,
      description =
          "Files of one format, folders, globs or URLs; then the output, whose name ends in .vortex,"
              + " .arrow, .csv, .tsv, .csv.gz or .tsv.gz.")
  List<String> files = new ArrayList<>();

  @Option(names = "--force", description = "Replace OUT if it exists.")
  boolean force;

  @Option(names = "--compact", description = "Add zstd: a smaller Vortex file that reads slower.")
  boolean compact;

  @Option(
      names = "--sort-by",
      paramLabel = "COLUMNS",
      description = "Sort a Vortex file's rows by these columns, as in 'symbol, ts DESC'.")
  List<String> sortBy = new ArrayList<>();

  @Option(
      names = "--index",
      paramLabel = "COLUMNS",
      description = "Store an index on these columns in a Vortex file. Repeat it for more indexes.")
  List<String> indexes = new ArrayList<>();

  @Option(
      names = "--metadata",
      paramLabel = "KEY=TEXT",
      description = "Attach a text to a Vortex file.")
  List<String> metadata = new ArrayList<>();

  @Mixin CsvOutput csv = new CsvOutput();

  @Mixin ThreadsOption threads = new ThreadsOption();

  @Mixin InputOptions input = new InputOptions();

  @Override
  public void run(Terminal terminal) throws IOException {
    if (files.size() < 2) {
      throw new UsageException(
          "convert takes one or more inputs and then an output, as in 'eddy convert data.csv data.vortex'");
    }
    try (Remotes remotes = new Remotes()) {
      convert(files.subList(0, files.size() - 1), files.getLast(), remotes, terminal);
    }
  }

  private void convert(List<String> from, String to, Remotes remotes, Terminal terminal)
      throws IOException {
    long start = System.nanoTime();
    boolean uploads = Remotes.isUrl(to);
    if (uploads && !Remotes.isS3(to)) {
      throw new UsageException(
          "cannot write " + Remotes.describe(to) + ": the output is a file, or an s3:// URL");
    }
    Path target = target();
    FileFormat format = FileFormat.ofOutput(target);
    checkFlagsSuit(format);
    InputFiles sources = InputFiles.of(from, input, remotes);
    boolean overwritesInput = uploads && from.contains(to);
    for (Path source : sources.paths()) {
      overwritesInput |= !uploads && Files.exists(target) && Files.isSameFile(source, target);
    }
    if (overwritesInput) {
      throw new UsageException(to + " is also an input, and would be lost. Name another output");
    }
    // The output's own folders give those columns. If each partition stored them, each would have
    // inferred its own type.
    input.noPartitions |=
        sources.sharesFoldersWith(target)
            && input.typesByColumn().keySet().stream().noneMatch(sources::hasFolderKey);
    long rows;
    long bytes;
    try (Eddy eddy = threads.engine().build();
        Inputs inputs = Inputs.of(sources, input, format == FileFormat.CSV, eddy, terminal);
        OutputFile output =
            uploads ? OutputFile.at(to, remotes, force) : OutputFile.at(target, force)) {
      rows =
          format == FileFormat.VORTEX
              ? writeVortex(inputs, output, terminal)
              : export(inputs, format, output, terminal);
      bytes = output.byteSize();
    }
    terminal.say(
        "Wrote "
            + to
            + ": "
            + Units.count(rows, "row")
            + ", "
            + Units.change(sources.byteSize(), bytes)
            + ", in "
            + Units.duration(System.nanoTime() - start));
  }

  private Path target() {
    return Remotes.pathOf(files.getLast());
  }

  private void checkFlagsSuit(FileFormat output) {
    String vortexOnly =
        compact
            ? "--compact"
            : !sortBy.isEmpty()
                ? "--sort-by"
                : !indexes.isEmpty() ? "--index" : !metadata.isEmpty() ? "--metadata" : null;
    if (vortexOnly != null && output != FileFormat.VORTEX) {
      throw new UsageException(vortexOnly + " applies only to Vortex output");
    }
    if (output != FileFormat.CSV) {
      csv.refuse();
    }
  }

  private long writeVortex(Inputs inputs, OutputFile output, Terminal terminal) throws IOException {
    Input rows = inputs.rows();
    try (Progress progress = new Progress(terminal, "Writing");
        TableWriter writer = options(inputs.eddy, output, rows.schema()).open()) {
      rows.copier().accept(writer, progress);
      long count = writer.rowCount();
      writer.commit();
      return count;
    }
  }

  private WriteOptions options(Eddy eddy, OutputFile output, Schema schema) {
    WriteOptions options = eddy.write(output, schema).compact(compact);
    apply("--sort-by", sortBy, list -> ColumnList.split(list, schema).forEach(options::sortBy));
    apply(
        "--index",
        indexes,
        list -> {
          List<String> key = ColumnList.split(list, schema);
          options.index(key.getFirst(), key.stream().skip(1).toArray(String[]::new));
        });
    apply(
        "--metadata",
        metadata,
        pair -> {
          String[] sides = pair.split("=", 2);
          if (sides.length < 2) {
            throw new IllegalArgumentException("it takes KEY=TEXT, and not '" + pair + "'");
          }
          options.metadata(sides[0], sides[1].getBytes(UTF_8));
        });
    return options;
  }

  private static void apply(String flag, List<String> values, Consumer<String> setter) {
    try {
      values.forEach(setter);
    } catch (IllegalArgumentException e) {
      throw new UsageException(flag + ": " + e.getMessage());
    }
  }

  private long export(Inputs inputs, FileFormat format, OutputFile output, Terminal terminal)
      throws IOException {
    CsvWriter.Style style = csv.style(target(), inputs.format, input.csv);
    Table table = inputs.table();
    try (Progress progress = new Progress(terminal, "Writing");
        Cursor cursor = table.select().prepare().cursor()) {
      cursor.execute();
      double total = Math.max(1, table.rowCount());
      OutputStream file =
          output.stream(() -> progress.accept(cursor.stats().rowsReturned() / total));
      try (OutputStream out =
          FileFormat.endsWith(target(), ".gz")
              ? new GZIPOutputStream(file, BUFFER_BYTES)
              : new BufferedOutputStream(file, BUFFER_BYTES)) {
        if (format == FileFormat.ARROW) {
          ArrowOutput.write(cursor, Channels.newChannel(out));
        } else {
          writeCsv(cursor, new CsvWriter(table.schema(), out, style), terminal);
        }
      }
      output.commit();
    }
    return table.rowCount();
  }

  private void writeCsv(Cursor cursor, CsvWriter writer, Terminal terminal) throws IOException {
    while (cursor.next()) {
      writer.write(cursor.batch());
    }
    writer.finish();
    csv.report(writer, terminal);
  }
}
