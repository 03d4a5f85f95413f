package dev.eddy.bench.lookup;

import static dev.eddy.bench.CommonOptions.print;
import static java.util.Objects.requireNonNull;

import dev.eddy.Cursor;
import dev.eddy.Query;
import dev.eddy.bench.CommonOptions;
import dev.eddy.bench.Race;
import dev.eddy.bench.data.Dice;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import org.HdrHistogram.Histogram;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/// Measures what each of an engine's other users does to the tail of a lookup's latency.
@Command(
    name = "bin/bench neighbours",
    description =
        "Serves key lookups at a fixed rate, alone and beside each of six other users of one"
            + " engine's memory. It needs two cores.",
    showDefaultValues = true)
public final class NeighboursBenchmark implements Callable<Integer> {
  private static final String ALONE = "alone";

  @Option(names = "--keys", description = "Keys in each request.")
  private int keys = 10;

  @Option(names = "--rate", description = "Requests a second.")
  private int rate = 5_000;

  @Option(names = "--rounds", description = "Timed turns beside each neighbour.")
  private int rounds = 9;

  @Option(names = "--turn", paramLabel = "MILLIS", description = "How long a turn lasts.")
  private int turnMillis = 1_000;

  @Option(names = "--warm-up", paramLabel = "ROUNDS", description = "Rounds that do not count.")
  private int warmUpRounds = 8;

  @Option(
      names = "--share-cores",
      description =
          "Lets any thread run on the client's core, the JIT's too. Use it where Linux's taskset is missing.")
  private boolean shareCores;

  private final Dice dice = new Dice(1);

  public static void main(String[] arguments) {
    System.exit(CommonOptions.execute(new NeighboursBenchmark(), arguments));
  }

  @Override
  public Integer call() throws Exception {
    CommonOptions.require(
        keys > 0 && rate > 0 && rounds > 0 && turnMillis > 0,
        "--keys, --rate, --rounds and --turn must be positive");
    Path folder = Path.of(System.getProperty("eddy.bench.data", "."), "neighbours");
    try (Neighbours neighbours = new Neighbours(folder);
        ExecutorService otherCore = Executors.newSingleThreadExecutor()) {
      Query query = neighbours.hot.select("score", "tag").lookup("id").prepare();
      query.warmUp();
      Map<String, Neighbours.Work> ways = new LinkedHashMap<>(Map.of(ALONE, _ -> {}));
      ways.putAll(neighbours.all());
      Cursor cursor = query.cursor();
      // The server draws its own keys, so the request is only a pace.
      Client client = new Client((_, _) -> ask(cursor), new Request(Lookup.RANGE, 1, 0), 0);
      int cores = Runtime.getRuntime().availableProcessors();
      if (!shareCores) {
        // The neighbour's thread starts first, or it would inherit the client's core.
        otherCore.submit(() -> {}).get();
        OwnCore.take();
      }
      report(cores, measure(client, ways, otherCore));
    }
    return 0;
  }

  /// The latencies of each timed turn, by neighbour. Turns are interleaved, so that drift in the
  /// machine's speed touches all alike.
  private Map<String, List<Histogram>> measure(
      Client client, Map<String, Neighbours.Work> ways, ExecutorService otherCore)
      throws Exception {
    Map<String, List<Histogram>> turns = new LinkedHashMap<>();
    for (int round = -warmUpRounds; round < rounds; round++) {
      for (Map.Entry<String, Neighbours.Work> way : ways.entrySet()) {
        Histogram latencies = Client.newHistogram();
        AtomicBoolean going = new AtomicBoolean(true);
        Future<?> neighbour = otherCore.submit(() -> way.getValue().run(going::get));
        try {
          client.serveAtRate(1_000_000_000L / rate, turnMillis * 1_000_000L, latencies);
        } finally {
          going.set(false);
        }
        neighbour.get();
        if (round >= 0) {
          turns.computeIfAbsent(way.getKey(), _ -> new ArrayList<>()).add(latencies);
        }
      }
    }
    return turns;
  }

  private void ask(Cursor cursor) {
    long expected = 0;
    cursor.clearKeys();
    for (int i = 0; i < keys; i++) {
      long id = dice.below(Neighbours.HOT_ROWS);
      cursor.addKey(id);
      expected += Neighbours.score(id);
    }
    for (cursor.execute(); cursor.next(); ) {
      for (int row = 0; row < cursor.batch().rowCount(); row++) {
        expected -= cursor.batch().longs(0).get(row);
      }
    }
    if (expected != 0) {
      throw new IllegalStateException("a lookup gave the wrong rows");
    }
  }

  private void report(int cores, Map<String, List<Histogram>> turns) {
    print(
        "%d keys at %d a second on %d core(s), %s.%n"
            + "Times are in microseconds from when each request was due.%n"
            + "Each figure is the median of %d turns, but for the worst turn's p99.%n%n",
        keys, rate, cores, shareCores ? "all shared" : "one the client's own", rounds);
    print("%-20s %9s %9s %11s %11s%n", "", "p50", "p99", "p99/alone", "worst p99");
    long alone = Race.median(percentiles(requireNonNull(turns.get(ALONE)), 99));
    turns.forEach((name, latencies) -> {
      long[] tails = percentiles(latencies, 99);
      print(
          "%-20s %9.1f %9.1f %10.1fx %11.1f%n",
          name,
          Race.median(percentiles(latencies, 50)) / 1e3,
          Race.median(tails) / 1e3,
          (double) Race.median(tails) / alone,
          Arrays.stream(tails).max().orElseThrow() / 1e3);
    });
  }

  private static long[] percentiles(List<Histogram> turns, double percentile) {
    return turns.stream().mapToLong(turn -> turn.getValueAtPercentile(percentile)).toArray();
  }
}
