package dev.eddy.cli;

import dev.eddy.Catalog;
import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Query;
import dev.eddy.error.BadQueryException;
import dev.eddy.memory.text.Sql;
import dev.eddy.plan.syntax.FromSyntax;
import dev.eddy.plan.syntax.Statement;
import dev.eddy.plan.syntax.StatementParser;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/// Opens the tables of a statement, runs it and prints its result.
///
/// @param alone whether it is the command's only statement, so that every option must apply to it
record StatementRunner(
    Eddy eddy, SqlTables tables, InputOptions input, OutputOptions output, boolean alone) {

  void run(String text, Terminal terminal) throws IOException {
    SqlText.Explained explained = SqlText.explained(text);
    Statement statement = StatementParser.parse(explained.sql());
    if (statement.parameterCount() > 0) {
      throw new BadQueryException(
          "the command line cannot give a parameter its value. Write the value in place of each ?");
    }
    Map<String, Inputs> used = new LinkedHashMap<>();
    List<Inputs> scans = new ArrayList<>();
    for (FromSyntax.Named table : statement.tables()) {
      for (String name : table.isPath() ? List.of(table.name()) : tables.namesLike(table.name())) {
        if (name.isEmpty()) {
          throw table.place().error("this path is empty");
        }
        if (!used.containsKey(name)) {
          used.put(name, tables.open(name, terminal));
        }
        scans.add(used.get(name));
      }
    }
    boolean readsCsv = scans.stream().anyMatch(inputs -> inputs.format == FileFormat.CSV);
    if (alone && !used.isEmpty()) {
      refuseIdleOptions(used.values(), readsCsv, terminal);
    }
    try (Query query = Inputs.prepare(used.values(), () -> prepare(explained.sql(), used))) {
      long rows = scans.stream().mapToLong(inputs -> inputs.loaded().rowCount()).sum();
      new ResultPrinter(
              terminal,
              output,
              readsCsv ? FileFormat.CSV : FileFormat.VORTEX,
              input.csv,
              "select fewer, or use the format csv")
          .print(
              query,
              explained.explain() == Explain.NO ? output.explain() : explained.explain(),
              rows,
              Cursor::execute);
    }
  }

  private void refuseIdleOptions(Collection<Inputs> used, boolean readsCsv, Terminal terminal)
      throws IOException {
    if (!readsCsv) {
      input.csv.refuseFor(
          used.iterator().next().format, output.format(terminal) == OutputOptions.Format.CSV);
    }
    Inputs.requireTypedColumns(used, input);
  }

  private Query prepare(String sql, Map<String, Inputs> used) {
    Catalog catalog = eddy.catalog();
    used.forEach((name, inputs) -> catalog.add(name, inputs.loaded()));
    try {
      return catalog.prepare(sql);
    } catch (BadQueryException e) {
      if (!String.valueOf(e.getMessage()).startsWith("unknown table")) {
        throw e;
      }
      // The catalog knows only the tables that this statement uses.
      String advice =
          tables.names().isEmpty()
              ? "Put a path in 'single quotes', or name it with --table NAME=PATH"
              : "--table names "
                  + String.join(", ", tables.names().stream().map(Sql::name).toList());
      throw new BadQueryException(e.getMessage() + "\n" + advice, e);
    }
  }
}
