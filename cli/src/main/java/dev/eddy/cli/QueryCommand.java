package dev.eddy.cli;

import dev.eddy.Cursor;
import dev.eddy.CursorStats;
import dev.eddy.Eddy;
import dev.eddy.Query;
import dev.eddy.Select;
import dev.eddy.Table;
import dev.eddy.cli.text.CsvWriter;
import dev.eddy.cli.text.GridWriter;
import dev.eddy.cli.text.JsonLinesWriter;
import dev.eddy.cli.text.RowWriter;
import dev.eddy.cli.text.Units;
import dev.eddy.data.Schema;
import dev.eddy.error.EddyException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "query",
    description = "Print the rows of files, filtered, grouped and sorted.",
    sortOptions = false,
    customSynopsis = "eddy query FILE... [OPTIONS]",
    footer = {
      "%nExample:",
      "  eddy query trades.vortex --select 'ts,price * size AS value' --where \"symbol = 'ACME'\""
    })
final class QueryCommand implements Action {
  enum Format {
    TABLE,
    CSV,
    JSONL
  }

  @Parameters(
      paramLabel = "FILE",
      arity = "1..*",
      hideParamSyntax = true,
      description =
          "Vortex, CSV, TSV, Parquet or Arrow files of one format, folders of them, or globs.")
  List<String> files = new ArrayList<>();

  @Option(
      names = "--select",
      paramLabel = "a,b",
      description = "Columns or SQL expressions, between commas. The default is every column.")
  List<String> select = new ArrayList<>();

  @Option(names = "--where", paramLabel = "SQL", description = "Keep the rows where this is true.")
  List<String> where = new ArrayList<>();

  @Option(
      names = "--rows",
      paramLabel = "BEGIN:END",
      description = "Read only these rows, counted from 0 before the filter. END is excluded.")
  String rows = ":";

  @Option(
      names = "--group-by",
      paramLabel = "a,b",
      description = "One row for each distinct value of these columns, aliases or expressions.")
  List<String> groupBy = new ArrayList<>();

  @Option(
      names = "--having",
      paramLabel = "SQL",
      description = "Keep the groups where this is true.")
  List<String> having = new ArrayList<>();

  @Option(
      names = "--order-by",
      paramLabel = "a,b",
      description = "Sort by these, each with an optional DESC. Nulls come last.")
  List<String> orderBy = new ArrayList<>();

  @Option(names = "--limit", paramLabel = "N", description = "Stop after N rows.")
  long limit = Long.MAX_VALUE;

  @Option(
      names = "--offset",
      paramLabel = "N",
      description = "Skip the first N rows of the result.")
  long offset;

  @Option(
      names = "--format",
      paramLabel = "table|csv|jsonl",
      description = "The default is table on a terminal, and csv in a pipe.")
  @Nullable Format format;

  @Mixin CsvOutput csv = new CsvOutput();

  @Mixin ThreadsOption threads = new ThreadsOption();

  @Option(names = "--explain", description = "Print the plan in place of the rows.")
  boolean explain;

  @Option(names = "--stats", description = "Report zones pruned, reads, bytes and time.")
  boolean stats;

  @Mixin InputOptions input = new InputOptions();

  @Override
  public void run(Terminal terminal) throws IOException {
    Eddy.Builder engine = threads.engine();
    if (limit < 0) {
      throw new UsageException("--limit cannot be negative");
    }
    if (offset < 0) {
      throw new UsageException("--offset cannot be negative");
    }
    RowRange range = RowRange.parse(rows);
    if (format != null && format != Format.CSV) {
      csv.refuse();
    }
    Format output = format != null ? format : terminal.outColumns() > 0 ? Format.TABLE : Format.CSV;
    try (Inputs inputs =
        new Inputs(InputFiles.of(files), input, output == Format.CSV, engine, terminal)) {
      Table table = inputs.table(this::prepare);
      long start = System.nanoTime();
      Query query = prepare(table);
      if (explain) {
        terminal.print(query.explain());
        if (!stats) {
          return;
        }
      }
      long scanned = Math.min(range.end(), table.rowCount()) - range.begin();
      try (Cursor cursor = query.cursor();
          WatchedCursor steps = new WatchedCursor(cursor, scanned, terminal, WatchedCursor.QUIET)) {
        cursor.execute(range.begin(), range.end());
        if (explain) {
          while (steps.next()) {
            // Only the counters are wanted.
          }
        } else {
          print(cursor, steps, writer(output, query.schema(), inputs, terminal), terminal);
        }
        if (stats) {
          terminal.say(describe(cursor.stats(), System.nanoTime() - start));
        }
      }
    }
  }

  private Query prepare(Table table) {
    Select query =
        table
            .select(items(select, table))
            .groupBy(items(groupBy, table))
            .orderBy(items(orderBy, table))
            .limit(limit);
    for (String condition : where) {
      query = query.where(condition);
    }
    for (String condition : having) {
      query = query.having(condition);
    }
    return (offset == 0 ? query : query.offset(offset)).prepare();
  }

  private static String[] items(List<String> lists, Table table) {
    List<String> items = new ArrayList<>();
    for (String list : lists) {
      items.addAll(ColumnList.split(list, table.schema()));
    }
    return items.toArray(new String[0]);
  }

  private RowWriter writer(Format output, Schema schema, Inputs inputs, Terminal terminal) {
    int screen = terminal.outColumns();
    return switch (output) {
      case TABLE -> new GridWriter(schema, terminal.out(), screen > 0 ? screen : Integer.MAX_VALUE);
      case CSV ->
          new CsvWriter(schema, terminal.out(), csv.style(Path.of(""), inputs.format, input.csv));
      case JSONL -> new JsonLinesWriter(schema, terminal.out());
    };
  }

  private void print(Cursor cursor, WatchedCursor steps, RowWriter writer, Terminal terminal)
      throws IOException {
    boolean anyRows = false;
    try {
      for (; steps.next(); anyRows = true) {
        writer.write(cursor.batch());
      }
    } catch (EddyException e) {
      steps.close();
      // The rows before a fault are right. A heading alone would pass for an empty result.
      if (anyRows) {
        writer.finish();
      }
      throw e;
    }
    writer.finish();
    if (writer instanceof CsvWriter text) {
      csv.report(text, terminal);
    }
    if (writer instanceof GridWriter grid && terminal.outColumns() > 0) {
      String hidden =
          grid.hiddenColumns() == 0
              ? ""
              : "; no room for "
                  + Units.count(grid.hiddenColumns(), "more column")
                  + ": use --select, or --format csv";
      terminal.say("(" + Units.count(cursor.stats().rowsReturned(), "row") + hidden + ")");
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
