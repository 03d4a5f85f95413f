package dev.eddy.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.eddy.cli.text.Units;
import dev.eddy.data.Schema;
import dev.eddy.memory.text.Sql;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.UserInterruptException;
import org.jline.terminal.Terminal.Signal;
import org.jline.terminal.TerminalBuilder;

/// Reads statements and dot commands at a terminal, and runs them. Only this class and those named
/// after it load JLine, so other commands do not pay for it.
final class Shell {
  static final List<String> COMMANDS =
      List.of(".help", ".tables", ".schema", ".format", ".maxrows", ".quit");

  private static final int MAX_ROWS = 40;

  private static final String HELP =
      """
      End a statement with a semicolon. FROM 'path' reads a file, a folder or a glob.
      Tab completes. Ctrl-C cancels a statement or clears the line. Ctrl-D leaves.

      EXPLAIN [ANALYZE] ...;   Show the plan; with ANALYZE, its rows and times too
      .tables                  List the named tables, and the paths in use
      .schema [NAME|PATH]      Show the columns of one table, or of all
      .format table|csv|jsonl  Choose how rows are printed
      .maxrows N|all           Choose how many rows of a result are printed
      .quit                    Leave
      """;

  private interface Step {
    void run() throws IOException;
  }

  private final org.jline.terminal.Terminal console;
  private final StatementRunner runner;
  private final Cancellation cancellation = new Cancellation();
  private boolean leaving;

  /// Borrows both.
  Shell(org.jline.terminal.Terminal console, StatementRunner runner) {
    this.console = console;
    this.runner = runner;
    runner.output().maxRows = MAX_ROWS;
  }

  static void runOnConsole(StatementRunner runner) throws IOException {
    // JLine would log to standard error.
    Logger.getLogger("").setLevel(Level.OFF);
    try (org.jline.terminal.Terminal console = consoleBuilder().system(true).dumb(true).build()) {
      new Shell(console, runner).run(ShellHistory.usualFile());
    }
  }

  /// The FFM provider needs no native library. Asking a terminal about graphemes would delay the
  /// first prompt.
  static TerminalBuilder consoleBuilder() {
    return TerminalBuilder.builder().provider("ffm").encoding(UTF_8).graphemeCluster(false);
  }

  /// Returns when the user leaves.
  void run(Path history) {
    LineReader reader =
        LineReaderBuilder.builder()
            .terminal(console)
            .appName("eddy")
            .parser(new ShellParser())
            .completer(new ShellCompleter(runner.tables(), terminal()))
            // Otherwise ! and \ would mean what they do in bash.
            .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
            .option(LineReader.Option.CASE_INSENSITIVE, true)
            .variable(LineReader.SECONDARY_PROMPT_PATTERN, "  ... ")
            .build();
    terminal().say("End a statement with a semicolon. Type .help for more.");
    ShellHistory.attach(reader, history, terminal());
    console.handle(Signal.INT, _ -> cancellation.request());
    while (!leaving) {
      cancellation.reset();
      try {
        enter(reader.readLine("eddy> "));
      } catch (UserInterruptException _) {
        // The line is dropped.
      } catch (EndOfFileException _) {
        leaving = true;
      }
    }
  }

  /// The console at its present width.
  private Terminal terminal() {
    int columns = console.getColumns() > 0 ? console.getColumns() : Terminal.USUAL_COLUMNS;
    PrintStream messages = new PrintStream(console.output(), true, UTF_8);
    return new Terminal(
        InputStream.nullInputStream(), console.output(), messages, columns, columns, cancellation);
  }

  private void enter(String text) {

    if (ShellParser.isCommand(text)) {
      attempt(() -> command(text.strip()));
      return;
    }
    for (String statement : SqlText.split(text)) {
      if (!attempt(() -> timed(statement))) {
        return;
      }
    }
  }

  /// Reports a failure, and returns whether there was none.
  private boolean attempt(Step step) {
    try {
      cancellation.check();
      step.run();
      return true;
    } catch (IOException | RuntimeException | StackOverflowError | OutOfMemoryError e) {
      terminal().say(cancellation.isRequested() ? "Cancelled" : "Error: " + Failures.describe(e));
      return false;
    }
  }

  private void timed(String statement) throws IOException {
    long start = System.nanoTime();
    runner.run(statement, terminal());
    terminal().say("Time: " + Units.duration(System.nanoTime() - start));
  }

  private void command(String line) throws IOException {
    String[] parts = line.replaceFirst("\\s*;$", "").split("\\s+", 2);
    String argument = parts.length > 1 ? parts[1] : "";
    switch (parts[0]) {
      case ".help" -> terminal().print(HELP);
      case ".tables" -> listTables();
      case ".schema" -> showSchemas(SqlText.unquote(argument));
      case ".format" -> runner.output().format = format(argument);
      case ".maxrows" -> runner.output().maxRows = maxRows(argument);
      case ".quit", ".exit" -> leaving = true;
      default -> throw new UsageException("unknown command " + parts[0] + ". Type .help");
    }
  }

  private void listTables() throws IOException {
    SqlTables tables = runner.tables();
    for (String name : allTables()) {
      terminal()
          .print(
              spell(name)
                  + (tables.names().contains(name)
                      ? "  " + Remotes.describe(tables.pathOf(name))
                      : ""));
    }
  }

  private void showSchemas(String table) throws IOException {
    List<String> named = runner.tables().namesLike(table);
    for (String name : table.isEmpty() ? allTables() : named.isEmpty() ? List.of(table) : named) {
      Inputs inputs = runner.tables().open(name, terminal());
      Schema schema = inputs.schema();
      StringBuilder text = new StringBuilder(spell(name));
      for (int i = 0; i < schema.size(); i++) {
        text.append("\n  ").append(Sql.name(schema.name(i))).append(' ').append(schema.type(i));
      }
      terminal().print(text.toString());
    }
  }

  private Collection<String> allTables() {
    Collection<String> all = runner.tables().namesAndPaths();
    if (all.isEmpty()) {
      terminal().say("No table yet. Use FROM 'path', or start with --table NAME=PATH.");
    }
    return all;
  }

  private String spell(String table) {
    return runner.tables().names().contains(table) ? Sql.name(table) : Sql.text(table);
  }

  private static OutputOptions.Format format(String name) {
    try {
      return OutputOptions.Format.valueOf(name.toUpperCase(Locale.ROOT));
    } catch (IllegalArgumentException _) {
      throw new UsageException(".format takes table, csv or jsonl");
    }
  }

  private static long maxRows(String count) {
    if (!count.matches("all|[1-9][0-9]{0,17}")) {
      throw new UsageException(".maxrows takes a number above 0, or all");
    }
    return count.equals("all") ? Long.MAX_VALUE : Long.parseLong(count);
  }
}
