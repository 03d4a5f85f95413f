package dev.eddy.cli;

import dev.eddy.Eddy;
import dev.eddy.Query;
import dev.eddy.Select;
import dev.eddy.Table;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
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
  @Parameters(
      paramLabel = "FILE",
      arity = "1..*",
      hideParamSyntax = true,
      description =
          "Vortex, CSV, TSV, Parquet or Arrow files of one format, folders of them, globs, or s3:// and"
              + " https:// URLs.")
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

  @Mixin OutputOptions output = new OutputOptions();

  @Mixin ThreadsOption threads = new ThreadsOption();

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
    output.check();
    boolean writesCsv = output.format(terminal) == OutputOptions.Format.CSV;
    try (Remotes remotes = new Remotes();
        Eddy eddy = engine.build();
        Inputs inputs =
            Inputs.of(InputFiles.of(files, input, remotes), input, writesCsv, eddy, terminal);
        Query query = Inputs.prepare(List.of(inputs), () -> prepare(inputs.loaded()))) {
      long scanned = Math.min(range.end(), inputs.loaded().rowCount()) - range.begin();
      new ResultPrinter(terminal, output, inputs.format, input.csv, "use --select, or --format csv")
          .print(
              query,
              output.explain(),
              scanned,
              cursor -> cursor.execute(range.begin(), range.end()));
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
}
