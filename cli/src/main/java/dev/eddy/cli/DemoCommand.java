package dev.eddy.cli;

import com.sun.management.ThreadMXBean;
import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Query;
import dev.eddy.Table;
import dev.eddy.TableWriter;
import dev.eddy.cli.text.Units;
import dev.eddy.memory.print.GridWriter;
import dev.eddy.memory.print.RowWriter;
import java.io.IOException;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.IntConsumer;
import picocli.CommandLine.Command;

@Command(
    name = "demo",
    description = "Write a few million made-up trades, then time a scan and a lookup.")
final class DemoCommand implements Action {
  private static final int ROWS = 3_000_000;
  private static final int ROWS_SHOWN = 3;
  private static final int MAX_ROUNDS = 12;
  private static final int SCANS = 300;
  private static final int LOOKUPS = 10_000;
  private static final String FILTER =
      "ts BETWEEN TIMESTAMP '2024-01-01 14:00:00' AND TIMESTAMP '2024-01-01 14:30:00'"
          + " AND symbol = 'ACME' AND size >= 1500";

  @Override
  public void run(Terminal terminal) throws IOException {
    try (ScratchFolder folder = new ScratchFolder();
        Eddy eddy = Eddy.create()) {
      Path file = folder.resolve("trades.vortex");
      write(eddy, file, terminal);
      Table trades = eddy.open(file);
      scan(trades, terminal);
      lookUp(trades, terminal);
      terminal.print(
          "\nNow try your own data:\n  eddy convert data.csv data.vortex\n  eddy query data.vortex --limit 10");
    }
  }

  private static void write(Eddy eddy, Path file, Terminal terminal) throws IOException {
    terminal.print("1. Write " + Units.number(ROWS) + " trades: " + Trades.SCHEMA);
    long start = System.nanoTime();
    try (Progress progress = new Progress(terminal, "Writing");
        TableWriter writer = eddy.write(file, Trades.SCHEMA).open()) {
      Trades.write(writer, ROWS, progress);
      writer.commit();
    }
    terminal.print(
        "\n"
            + Units.change((long) ROWS * Trades.ROW_BYTES, Files.size(file))
            + ", in "
            + Units.duration(System.nanoTime() - start));
  }

  private static void scan(Table trades, Terminal terminal) throws IOException {
    terminal.print("\n2. Scan half an hour of one symbol's large trades");
    Query query = trades.select("ts", "price").where(FILTER).prepare();
    terminal.print("\n" + query.explain());
    try (Cursor cursor = query.cursor()) {
      long start = System.nanoTime();
      drain(cursor.execute());
      String cold = ResultPrinter.describe(cursor.stats(), System.nanoTime() - start);
      try (Cursor first =
          trades.select("ts", "price").where(FILTER).limit(ROWS_SHOWN).prepare().cursor()) {
        show(query, first.execute(), terminal);
      }
      terminal.print("\nCold: " + cold);
      terminal.print("Warm: " + measure(SCANS, "scan", _ -> drain(cursor.execute())));
    }
  }

  private static void lookUp(Table trades, Terminal terminal) throws IOException {
    terminal.print("\n3. Look up single trades by their id");
    Query query = trades.select("id", "symbol", "price").where("id = ?").prepare();
    terminal.print("\n" + query.explain());
    try (Cursor cursor = query.cursor()) {
      show(query, cursor.setLong(0, ROWS / 3).execute(), terminal);
      IntConsumer lookup = run -> drain(cursor.setLong(0, run * 2_654_435_761L % ROWS).execute());
      terminal.print("\nWarm: " + measure(LOOKUPS, "lookup", lookup));
    }
  }

  private static void show(Query query, Cursor cursor, Terminal terminal) throws IOException {
    terminal.print("");
    RowWriter grid = new GridWriter(query.schema(), terminal.out(), Integer.MAX_VALUE);
    while (cursor.next()) {
      grid.write(cursor.batch());
    }
    grid.finish();
  }

  private static void drain(Cursor cursor) {
    while (cursor.next()) {
      // Each batch is decoded whether or not it is read.
    }
  }

  /// Gives the time and all threads' heap bytes of the first round of runs in which the JIT is
  /// idle. It allocates a little whenever it compiles.
  private static String measure(int runs, String noun, IntConsumer execution) {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long nanos = 0;
    long bytes = 0;
    CompilationMXBean jit = ManagementFactory.getCompilationMXBean();
    boolean compiling = true;
    for (int round = 0; round < MAX_ROUNDS && (compiling || round < 2); round++) {
      long compiledBefore = jit == null ? 0 : jit.getTotalCompilationTime();
      long bytesBefore = threads.getTotalThreadAllocatedBytes();
      long start = System.nanoTime();
      for (int run = 0; run < runs; run++) {
        execution.accept(run);
      }
      nanos = System.nanoTime() - start;
      bytes = threads.getTotalThreadAllocatedBytes() - bytesBefore;
      compiling = jit != null && jit.getTotalCompilationTime() != compiledBefore;
    }
    return Units.duration(nanos / runs)
        + " a "
        + noun
        + ", and "
        + Units.count(bytes, "heap byte")
        + " allocated in all "
        + Units.count(runs, noun)
        + (compiling ? ", with the JIT still compiling" : "");
  }
}
