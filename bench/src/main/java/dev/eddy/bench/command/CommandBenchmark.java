package dev.eddy.bench.command;

import static dev.eddy.bench.CommonOptions.print;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.eddy.Eddy;
import dev.eddy.bench.CommonOptions;
import dev.eddy.bench.Contender;
import dev.eddy.bench.Race;
import dev.eddy.bench.board.Chart;
import dev.eddy.bench.checksum.Tally;
import dev.eddy.bench.data.DataFolder;
import dev.eddy.bench.data.DuckDb;
import dev.eddy.bench.data.Subject;
import dev.eddy.bench.scan.Scan;
import dev.eddy.bench.scan.Scans;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/// Scoreboard H: what a person at a terminal waits for.
@Command(
    name = "bin/bench cli",
    description = "Times bin/eddy on lineitem, in turn with DuckDB, pyarrow and vortex-data.")
public final class CommandBenchmark implements Callable<Integer> {
  private static final String DUCKDB =
      """
      import duckdb, sys
      for row in duckdb.sql(sys.argv[1]).fetchall(): print(*row, sep=",")
      """;

  private static final String PYARROW_AND_VORTEX =
      """
      import pyarrow.parquet, sys, vortex
      vortex.io.write(pyarrow.parquet.read_table(sys.argv[1]), sys.argv[2])
      """;

  private final String eddy = System.getProperty("eddy.bench.command", "bin/eddy");
  private final String python = System.getProperty("eddy.bench.python", "python3");
  private final List<Chart.Bar> bars = new ArrayList<>();

  @Option(names = "--rounds", description = "Timed runs of each program: ${DEFAULT-VALUE}.")
  private int rounds = 5;

  @Option(
      names = "--out",
      paramLabel = "FOLDER",
      description = "Where the chart goes: ${DEFAULT-VALUE}.")
  private Path out = Path.of(System.getProperty("eddy.bench.results", "target/results"));

  @Mixin private CommonOptions common = new CommonOptions();

  /// A process, whose answer is the rows that it prints, or those of the file that it writes.
  private record Program(List<String> command, int headings, @Nullable Path written)
      implements Contender {
    @Override
    public void run(Tally tally) throws IOException {
      long start = System.nanoTime();
      Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      if (process.onExit().join().exitValue() != 0) {
        throw new IOException(command + " failed: " + output);
      }
      tally.setOwnNanos(System.nanoTime() - start);
      if (written == null) {
        output.lines().skip(headings).forEach(line -> add(line.split(",", -1), tally));
        return;
      }
      try (Eddy reader = Eddy.create()) {
        tally.addRows(reader.open(written).rowCount());
      }
      Files.delete(written);
    }

    private static void add(String[] cells, Tally tally) {
      tally.addRows(1);
      for (int i = 0; i < cells.length; i++) {
        boolean isNumber = cells[i].matches("[0-9.]+");
        Object value = isNumber ? new BigDecimal(cells[i]).stripTrailingZeros() : cells[i];
        tally.addSum(i, value.hashCode());
      }
    }
  }

  public static void main(String[] arguments) {
    System.exit(CommonOptions.execute(new CommandBenchmark(), arguments));
  }

  @Override
  public Integer call() throws IOException, SQLException {
    CommonOptions.require(rounds > 0, "--rounds must be positive");
    DataFolder data = common.data();
    Path parquet = data.parquet(Subject.LINEITEM);
    String table = "read_parquet(" + DuckDb.quote(parquet) + ")";
    Scan sum = new Scan("sum", Scan.Use.AGGREGATES, List.of("sum(l_extendedprice)"));
    Path copy = data.folder().resolve("converted.vortex");
    print(
        "Scale %s, on %d core(s). Times are seconds: medians of %d runs in turn.%n%n"
            + "| Work | Peer | Its time | Eddy's | In the peer's time (target) |%n"
            + "|---|---|--:|--:|--:|%n",
        data.scale(), Runtime.getRuntime().availableProcessors(), rounds);
    race(
        "Q1 on Vortex",
        "DuckDB, on Parquet",
        duckDb(Scans.Q1.sql(table)),
        query(Scans.Q1, data.vortex(Subject.LINEITEM)),
        3);
    race("The sum of a Parquet column", "DuckDB", duckDb(sum.sql(table)), query(sum, parquet), 8);
    race(
        "Parquet to Vortex",
        "pyarrow and vortex-data",
        new Program(
            List.of(python, "-c", PYARROW_AND_VORTEX, parquet.toString(), copy.toString()),
            0,
            copy),
        new Program(
            List.of(eddy, "convert", "--force", parquet.toString(), copy.toString()), 0, copy),
        1);
    Path chart = Files.createDirectories(out).resolve("scoreboard-h.svg");
    Files.writeString(chart, Chart.of("H. The command line", bars));
    print("%nThe chart is %s%n", chart);
    return 0;
  }

  private Program duckDb(String sql) {
    return new Program(List.of(python, "-c", DUCKDB, sql), 0, null);
  }

  private Program query(Scan scan, Path file) {
    return new Program(scan.commandLine(eddy, file), 1, null);
  }

  /// Each program first runs once untimed, which builds Eddy and fills the page cache.
  private void race(String work, String peerName, Program peer, Program ours, int target)
      throws IOException, SQLException {
    List<Race.Result> results =
        Race.run(
            List.of(new Race.Entrant("the peer", peer, 1), new Race.Entrant("eddy", ours, 1)),
            new Race.Pace(Duration.ZERO, Duration.ZERO, rounds));
    double ratio = results.getFirst().speed(results.getLast());
    bars.add(new Chart.Bar(work, peerName, 1 / ratio, 1.0 / target));
    print(
        "| %s | %s | %.2f | %.2f | %.1f× (at most %d×%s) |%n",
        work,
        peerName,
        (double) results.getFirst().nanos() / 1e9,
        (double) results.getLast().nanos() / 1e9,
        ratio,
        target,
        ratio <= target ? "" : ", missed");
  }
}
