package dev.eddy.bench.live;

import dev.eddy.Durability;
import dev.eddy.bench.CommonOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/// Scoreboard G.
@Command(
    name = "bin/bench live",
    description =
        "Times live tables: ticks beside QuestDB, upserts beside RocksDB, and reads beside a frozen file.")
public final class LiveBenchmark implements Callable<Integer> {
  private static final long ROWS = 40_000_000;
  private static final int KEYS = 2_000_000;

  enum Work {
    TICKS,
    SINGLE,
    SYNCED,
    UPSERTS,
    QUOTES,
    LOOKUPS,
    REOPEN
  }

  private interface Trial<T> {
    T run(Path folder) throws Exception;
  }

  @Parameters(description = "Any of ${COMPLETION-CANDIDATES}. The default is all.")
  private List<Work> chosen = List.of(Work.values());

  @Option(names = "--rounds", description = "How often each writer runs. The median counts.")
  private int rounds = 3;

  @Option(names = "--alone", description = "Leaves out the peers' writers.")
  private boolean alone;

  @Mixin private CommonOptions common = new CommonOptions();

  public static void main(String[] arguments) {
    System.exit(CommonOptions.execute(new LiveBenchmark(), arguments));
  }

  private long scaled(long count) {
    return Math.max(1, (long) ((double) count * common.data(1).scale() / 1000)) * 1000;
  }

  @Override
  public Integer call() throws Exception {
    long rows = scaled(ROWS);
    int keys = (int) scaled(KEYS);
    Reads reads = new Reads(Duration.ofMillis(scaled(15_000)));
    for (Work work : chosen) {
      switch (work) {
        case TICKS ->
            compare(
                "Ticks, commits of 1,000",
                "QuestDB",
                at -> Ingest.eddyTicks(at, rows / 1000, 1000, Durability.WRITTEN),
                at -> Ingest.questTicks(at, rows / 1000, 1000));
        case SINGLE ->
            compare(
                "Ticks, commits of one",
                "QuestDB",
                at -> Ingest.eddyTicks(at, rows, 1, Durability.WRITTEN),
                at -> Ingest.questTicks(at, rows, 1));
        case SYNCED ->
            compare(
                "Synced commits of one",
                "a bare write and sync",
                at -> Ingest.eddyTicks(at, scaled(10_000), 1, Durability.SYNCED),
                at -> Ingest.bareSyncs(at, scaled(10_000)));
        case UPSERTS ->
            compare(
                "Upserts, commits of 100",
                "RocksDB",
                at -> Ingest.eddyUpserts(at, keys, rows),
                at -> Ingest.rocksUpserts(at, keys, rows));
        case QUOTES ->
            inNewFolder(at -> reads.ticks(at, Math.max(rows / 4, 100_000)))
                .forEach(LiveBenchmark::print);
        case REOPEN -> {
          for (long size : new long[] {scaled(ROWS / 10), rows}) {
            System.out.println(this.<String>inNewFolder(at -> Ingest.eddyReopening(at, size)));
          }
        }
        case LOOKUPS -> inNewFolder(at -> reads.users(at, keys)).forEach(LiveBenchmark::print);
      }
    }
    return 0;
  }

  private void compare(
      String work, String peerName, Trial<Ingest.Result> eddy, Trial<Ingest.Result> peer)
      throws Exception {
    List<Ingest.Result> own = new ArrayList<>();
    List<Ingest.Result> theirs = new ArrayList<>();
    for (int round = 0; round < rounds; round++) {
      own.add(inNewFolder(eddy));
      if (!alone) {
        theirs.add(inNewFolder(peer));
      }
    }
    Ingest.Result ours = median(own);
    CommonOptions.print(
        "%s: %,.0f rows a second, %,d MB", work, ours.perSecond(), ours.diskBytes() / 1_000_000);
    if (!alone) {
      Ingest.Result other = median(theirs);
      CommonOptions.print(
          "; %s %,.0f, %,d MB; %.2f×",
          peerName,
          other.perSecond(),
          other.diskBytes() / 1_000_000,
          ours.perSecond() / other.perSecond());
    }
    System.out.println();
  }

  private static Ingest.Result median(List<Ingest.Result> results) {
    return results.stream()
        .sorted(Comparator.comparingDouble(Ingest.Result::perSecond))
        .toList()
        .get(results.size() / 2);
  }

  private static void print(Reads.Result result) {
    CommonOptions.print("%s:", result.name());
    for (int percentile : new int[] {50, 99}) {
      double live = (double) result.live().getValueAtPercentile(percentile) / 1000;
      double frozen = (double) result.frozen().getValueAtPercentile(percentile) / 1000;
      CommonOptions.print(
          " p%d %.2f µs, frozen %.2f, %.2f times.", percentile, live, frozen, live / frozen);
    }
    System.out.println();
  }

  private <T> T inNewFolder(Trial<T> trial) throws Exception {
    Path folder =
        Files.createTempDirectory(Files.createDirectories(common.data(1).folder()), "live");
    try {
      return trial.run(folder.resolve("table"));
    } finally {
      deleteAll(folder);
    }
  }

  static void deleteAll(Path folder) throws IOException {
    try (Stream<Path> paths = Files.walk(folder)) {
      for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(path);
      }
    }
  }
}
