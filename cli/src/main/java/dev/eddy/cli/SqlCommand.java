package dev.eddy.cli;

import dev.eddy.Eddy;
import dev.eddy.error.EddyIoException;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "sql",
    description = "Run a SQL statement on files, or start a shell.",
    sortOptions = false,
    customSynopsis = "eddy sql [STATEMENT] [OPTIONS]",
    footer = {
      "%nExamples:",
      "  eddy sql \"SELECT symbol, count(*) FROM 'trades.vortex' GROUP BY ALL\"",
      "  eddy sql --file report.sql --table trades=ticks/ --table firms=firms.csv"
    })
final class SqlCommand implements Action {
  @Parameters(
      paramLabel = "STATEMENT",
      arity = "0..1",
      hideParamSyntax = true,
      description =
          "A query, in which FROM 'path' reads a file, a folder or a glob. The default is standard"
              + " input, or a shell on a terminal.")
  @Nullable String statement;

  @Option(
      names = {"-f", "--file"},
      paramLabel = "FILE",
      description = "Read the statement from this UTF-8 file.")
  @Nullable Path file;

  @Option(
      names = "--table",
      paramLabel = "NAME=PATH",
      description = "Give a file, a folder or a glob a name. May be repeated.")
  List<String> tables = new ArrayList<>();

  @Mixin OutputOptions output = new OutputOptions();

  @Mixin ThreadsOption threads = new ThreadsOption();

  @Mixin InputOptions input = new InputOptions();

  @Override
  public void run(Terminal terminal) throws IOException {
    Eddy.Builder engine = threads.engine();
    output.check();
    Map<String, String> paths = pathsByName();
    String sql = readStatement(terminal);
    try (Eddy eddy = engine.build();
        SqlTables named = new SqlTables(eddy, paths, input)) {
      StatementRunner runner = new StatementRunner(eddy, named, input, output, sql != null);
      if (sql != null) {
        runner.run(sql, terminal);
      } else {
        Shell.runOnConsole(runner);
      }
    }
  }

  private Map<String, String> pathsByName() {
    Map<String, String> paths = new LinkedHashMap<>();
    for (String pair : tables) {
      // A path may have key=value folders.
      int equals = pair.indexOf('=');
      if (equals < 1 || equals == pair.length() - 1) {
        throw new UsageException(
            "--table takes NAME=PATH, such as trades=trades.vortex, and not '" + pair + "'");
      }
      if (paths.put(pair.substring(0, equals), pair.substring(equals + 1)) != null) {
        throw new UsageException("--table is given twice for '" + pair.substring(0, equals) + "'");
      }
    }
    return paths;
  }

  /// Null if the user is there to type statements.
  private @Nullable String readStatement(Terminal terminal) throws IOException {
    if (statement != null && file != null) {
      throw new UsageException("give a statement or --file, and not both");
    }
    if (statement == null && file == null && terminal.isInteractive()) {
      return null;
    }
    String sql = statement != null ? statement : readSaved(terminal);
    if (SqlText.tokens(sql).isEmpty()) {
      throw new UsageException("there is no statement to run\nSee 'eddy sql --help'.");
    }
    return sql;
  }

  private String readSaved(Terminal terminal) throws IOException {
    String source = file == null ? "standard input" : file.toString();
    try {
      return SqlText.decode(
          file == null ? terminal.in().readAllBytes() : Files.readAllBytes(file), source);
    } catch (FileSystemException e) {
      throw e;
    } catch (IOException e) {
      throw new EddyIoException("cannot read " + source + ": " + e.getMessage(), e);
    }
  }
}
