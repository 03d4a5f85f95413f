package dev.eddy.bench.lookup;

import static dev.eddy.bench.CommonOptions.print;

import dev.eddy.Cursor;
import dev.eddy.Query;
import dev.eddy.bench.CommonOptions;
import dev.eddy.bench.EddySetup;
import dev.eddy.bench.Race;
import dev.eddy.bench.checksum.BatchSums;
import dev.eddy.bench.checksum.Tally;
import dev.eddy.bench.data.DataFolder;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import org.HdrHistogram.Histogram;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/// Measures the tail of a lookup's latency, and how its throughput grows with a second thread.
@Command(
    name = "bin/bench latency",
    description =
        "Serves lookups at a fixed rate, alone and beside a full scan; then flat out, on one thread"
            + " and on two. It needs two cores.",
    showDefaultValues = true)
public final class LatencyBenchmark implements Callable<Integer> {
  @Parameters(
      arity = "0..1",
      paramLabel = "LOOKUP",
      description = "One of: ${COMPLETION-CANDIDATES}.")
  private Lookup lookup = Lookup.POINT;

  @Option(names = "--rate", description = "Requests a second.")
  private int rate = 5_000;

  @Option(names = "--rounds", description = "Timed turns of each of the four ways.")
  private int rounds = 10;

  @Option(names = "--turn", paramLabel = "MILLIS", description = "How long a turn lasts.")
  private int turnMillis = 1_000;

  @Option(names = "--warm-up", paramLabel = "ROUNDS", description = "Rounds that do not count.")
  private int warmUpRounds = 3;

  @Mixin private CommonOptions common = new CommonOptions();

  public static void main(String[] arguments) {
    System.exit(CommonOptions.execute(new LatencyBenchmark(), arguments));
  }

  @Override
  public Integer call() throws Exception {
    CommonOptions.require(
        rate > 0 && rounds > 0 && turnMillis > 0, "--rate, --rounds and --turn must be positive");
    DataFolder data = common.data();
    try (EddyService service =
            new EddyService(lookup, data.vortex(lookup.subject), new EddySetup(Map.of()));
        ExecutorService otherCore = Executors.newSingleThreadExecutor()) {
      Query everything = service.table.select().prepare();
      everything.warmUp();
      Client client = new Client(service.newServer(), Lookups.request(lookup, data), 0);
      // Made on its own thread, so that the two clients' objects do not share cache lines.
      Client second =
          otherCore
              .submit(
                  () -> new Client(service.newServer(), Lookups.request(lookup, data), 1L << 50))
              .get();
      measure(client, second, everything, otherCore);
    }
    return 0;
  }

  private void measure(Client client, Client second, Query everything, ExecutorService otherCore)
      throws Exception {
    long turnNanos = turnMillis * 1_000_000L;
    long gapNanos = 1_000_000_000L / rate;
    Histogram alone = Client.newHistogram();
    Histogram besideScan = Client.newHistogram();
    long[] one = new long[rounds];
    long[] two = new long[rounds];
    long rowsScanned = 0;
    for (int round = -warmUpRounds; round < rounds; round++) {
      if (round == 0) {
        alone.reset();
        besideScan.reset();
        rowsScanned = 0;
      }
      client.serveAtRate(gapNanos, turnNanos, alone);
      AtomicBoolean stop = new AtomicBoolean();
      Future<Long> scan = otherCore.submit(() -> scanUntil(stop, everything));
      try {
        client.serveAtRate(gapNanos, turnNanos, besideScan);
      } finally {
        stop.set(true);
      }
      rowsScanned += scan.get();
      one[Math.max(round, 0)] = client.serveFlatOut(turnNanos);
      Future<Long> others = otherCore.submit(() -> second.serveFlatOut(turnNanos));
      two[Math.max(round, 0)] = client.serveFlatOut(turnNanos) + others.get();
    }
    print(
        "%s at %d a second on %d core(s), in microseconds from when each request was due%n%n",
        lookup, rate, Runtime.getRuntime().availableProcessors());
    print(
        "%-14s %9s %9s %9s %9s %9s %8s%n", "", "requests", "p50", "p99", "p99.9", "max", "p99/p50");
    printRow("alone", alone);
    printRow("beside a scan", besideScan);
    double seconds = turnMillis / 1e3;
    print("%nThe scan read %.1f million rows a second.%n", rowsScanned / seconds / rounds / 1e6);
    print(
        "Flat out, one thread served %.0f a second, and two %.0f: %.2fx.%n",
        Race.median(one) / seconds,
        Race.median(two) / seconds,
        (double) Race.median(two) / Race.median(one));
  }

  private static long scanUntil(AtomicBoolean stop, Query everything) {
    BatchSums sums = new BatchSums(everything.schema());
    Tally tally = new Tally();
    try (Cursor cursor = everything.cursor()) {
      while (!stop.get()) {
        for (cursor.execute(); !stop.get() && cursor.next(); ) {
          sums.add(cursor.batch(), tally);
        }
      }
    }
    return tally.rows();
  }

  private static void printRow(String name, Histogram nanos) {
    double median = nanos.getValueAtPercentile(50) / 1e3;
    double tail = nanos.getValueAtPercentile(99) / 1e3;
    print(
        "%-14s %9d %9.1f %9.1f %9.1f %9.1f %7.1fx%n",
        name,
        nanos.getTotalCount(),
        median,
        tail,
        nanos.getValueAtPercentile(99.9) / 1e3,
        nanos.getMaxValue() / 1e3,
        tail / median);
  }
}
