package dev.eddy.cli;

import dev.eddy.Cursor;
import dev.eddy.CursorStats;
import dev.eddy.Query;
import dev.eddy.cli.text.CsvWriter;
import dev.eddy.cli.text.JsonLinesWriter;
import dev.eddy.cli.text.Units;
import dev.eddy.data.Schema;
import dev.eddy.error.EddyException;
import dev.eddy.memory.print.GridWriter;
import dev.eddy.memory.print.RowWriter;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Consumer;

/// Runs a query, and prints its rows or its plan.
///
/// @param inputFormat with `csvInput`, it decides how CSV is written
/// @param fewerColumns what to advise when columns do not fit the screen
record ResultPrinter(
    Terminal terminal,
    OutputOptions options,
    FileFormat inputFormat,
    CsvOptions csvInput,
    String fewerColumns) {

  /// @param rowsToScan those that an execution has to go through, for the progress bar
  /// @param start starts an execution
  void print(Query query, Explain explain, long rowsToScan, Consumer<Cursor> start)
      throws IOException {
    if (explain == Explain.PLAN) {
      terminal.print(query.explain());
      return;
    }
    long began = System.nanoTime();
    try (Cursor cursor = query.cursor();
        WatchedCursor steps =
            new WatchedCursor(cursor, rowsToScan, terminal, WatchedCursor.QUIET)) {
      if (explain == Explain.ANALYZE) {
        cursor.setProfiling(true);
      }
      start.accept(cursor);
      terminal.cancellation().forwardTo(cursor);
      if (explain == Explain.ANALYZE) {
        while (steps.next()) {
          // Only the counters are wanted.
        }
        terminal.print(cursor.explain());
      } else {
        printRows(cursor, steps, writer(query.schema()));
      }
      if (options.stats) {
        terminal.say(describe(cursor.stats(), System.nanoTime() - began));
      }
    }
  }

  private RowWriter writer(Schema schema) {
    int screen = terminal.outColumns();
    return switch (options.format(terminal)) {
      case TABLE -> new GridWriter(schema, terminal.out(), screen > 0 ? screen : Integer.MAX_VALUE);
      case CSV ->
          new CsvWriter(
              schema, terminal.out(), options.csv.style(Path.of(""), inputFormat, csvInput));
      case JSONL -> new JsonLinesWriter(schema, terminal.out());
    };
  }

  private void printRows(Cursor cursor, WatchedCursor steps, RowWriter writer) throws IOException {
    long printed = 0;
    try {
      while (printed < options.maxRows && steps.next()) {
        int count = (int) Math.min(cursor.batch().rowCount(), options.maxRows - printed);
        writer.write(cursor.batch(), count);
        printed += count;
      }
    } catch (EddyException e) {
      steps.close();
      // The rows before a fault are right. A heading alone would pass for an empty result.
      if (printed > 0) {
        writer.finish();
      }
      throw e;
    }
    steps.close();
    writer.finish();
    while (printed == options.maxRows && steps.next()) {
      // The other rows are only counted.
    }
    if (writer instanceof CsvWriter text) {
      options.csv.report(text, terminal);
    }
    long rows = cursor.stats().rowsReturned();
    String summary = Units.count(rows, "row");
    if (printed < rows) {
      summary += "; " + Units.number(printed) + " shown: see .maxrows";
    }
    if (writer instanceof GridWriter grid && grid.hiddenColumns() > 0) {
      summary +=
          "; no room for " + Units.count(grid.hiddenColumns(), "more column") + ": " + fewerColumns;
    }
    if (printed < rows || (writer instanceof GridWriter && terminal.outColumns() > 0)) {
      terminal.say("(" + summary + ")");
    }
  }

  static String describe(CursorStats stats, long nanos) {
    return String.join(
        ", ",
        Units.count(stats.rowsReturned(), "row") + " in " + Units.duration(nanos),
        Units.count(stats.zonesPruned(), "zone")
            + " pruned ("
            + Units.count(stats.rowsPruned(), "row")
            + ")",
        Units.count(stats.reads(), "read"),
        Units.count(stats.bytesRead(), "byte") + " read");
  }
}
