package dev.eddy.bench.live;

import static java.util.Objects.requireNonNull;

import com.sun.management.ThreadMXBean;
import com.sun.management.UnixOperatingSystemMXBean;
import dev.eddy.Appender;
import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.LiveTable;
import dev.eddy.bench.CommonOptions;
import dev.eddy.bench.Disagreement;
import java.io.File;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/// Upserts 100,000 rows a second beside lookups and scans, and fails unless what the table holds
/// stays flat.
@Command(
    name = "bin/bench live-soak",
    description =
        "Upserts beside lookups and scans in a 64 MB heap, and checks that nothing grows.")
public final class LiveSoak implements Callable<Integer> {
  private static final int PERIODS = 10;
  private static final List<String> GAUGES =
      List.of("off-heap kB", "disk kB", "descriptors", "files");

  @Option(names = "--seconds", description = "How long to run.")
  private int seconds = 1200;

  @Option(names = "--keys", description = "The rows of the table.")
  private int keys = 2_000_000;

  @Option(names = "--memory", description = "The engine's limit, in MiB.")
  private long memory = 1024;

  private final ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
  private final SplittableRandom random = new SplittableRandom(4);
  private volatile boolean stopped;
  private volatile long requests;

  public static void main(String[] arguments) {
    System.exit(CommonOptions.execute(new LiveSoak(), arguments));
  }

  @Override
  public Integer call() throws Exception {
    Path folder = Files.createTempDirectory("live-soak");
    try (Eddy eddy = Eddy.builder().memoryLimit(memory << 20).build();
        LiveTable table = UserFeed.table(eddy, folder).open();
        Appender in = table.appender();
        ExecutorService pool =
            Executors.newSingleThreadExecutor(task -> new Thread(task, "reader"))) {
      UserFeed feed = new UserFeed(keys);
      for (long done = 0; done < 2L * keys; done += 1000) {
        feed.commit(in, 1000);
      }
      Future<?> reader = pool.submit(() -> read(table));
      try (PacedWriter _ = new PacedWriter(() -> feed.commit(in, PacedWriter.ROWS))) {
        watch(eddy, table, folder);
      } finally {
        stopped = true;
        reader.get();
      }
    } finally {
      LiveBenchmark.deleteAll(folder);
    }
    return 0;
  }

  private void read(LiveTable table) {
    Cursor lookup = table.select().lookup("id").prepare().cursor();
    Cursor scan = table.select("count(*)", "max(f0)").prepare().cursor();
    for (long done = 0; !stopped; requests = ++done) {
      long id = UserFeed.id(random.nextInt(keys));
      boolean scans = done % 5000 == 0;
      Cursor cursor = scans ? scan : lookup.clearKeys().addKey(id);
      if (!cursor.execute().next()
          || cursor.batch().longs(0).get(0) != (scans ? keys : id)
          || cursor.next()) {
        throw new Disagreement(
            scans ? "a scan counted the wrong number of keys" : "a key had no row");
      }
      if (done % 20 == 0) {
        LockSupport.parkNanos(1_000_000);
      }
    }
  }

  private long[] allocated() {
    Set<Thread> all = Thread.getAllStackTraces().keySet();
    return Stream.of("writer", "reader", "eddy-live")
        .mapToLong(name ->
            all.stream()
                .filter(thread -> thread.getName().equals(name))
                .mapToLong(thread -> threads.getThreadAllocatedBytes(thread.threadId()))
                .sum())
        .toArray();
  }

  private void watch(Eddy eddy, LiveTable table, Path folder) throws InterruptedException {
    long[] early = new long[GAUGES.size()];
    long[] late = new long[GAUGES.size()];
    for (int period = 0; period < PERIODS; period++) {
      long[] before = allocated();
      LiveTable.Stats start = table.stats();
      long served = requests;
      long[] peaks = peaks(eddy, table, folder);
      long[] after = allocated();
      LiveTable.Stats end = table.stats();
      CommonOptions.print(
          "Peak %s %s; %d seals, %d merges, %,d requests; heap bytes: writer %,d, reader %,d, background %,d%n",
          GAUGES,
          Arrays.toString(peaks),
          end.seals() - start.seals(),
          end.compactions() - start.compactions(),
          requests - served,
          after[0] - before[0],
          after[1] - before[1],
          after[2] - before[2]);
      long[] half = period < PERIODS / 2 ? early : late;
      Arrays.setAll(half, i -> Math.max(half[i], peaks[i]));
    }
    for (int i = 0; i < early.length; i++) {
      if (late[i] > early[i] + early[i] / 4 + 3) {
        throw new Disagreement(
            "the %s grew from %d to %d".formatted(GAUGES.get(i), early[i], late[i]));
      }
    }
  }

  private long[] peaks(Eddy eddy, LiveTable table, Path folder) throws InterruptedException {
    UnixOperatingSystemMXBean system =
        (UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
    long[] peaks = new long[GAUGES.size()];
    for (long end = System.nanoTime() + seconds * 1_000_000_000L / PERIODS;
        System.nanoTime() < end;
        Thread.sleep(50)) {
      long disk =
          Arrays.stream(requireNonNull(folder.toFile().listFiles())).mapToLong(File::length).sum();
      long[] now = {
        eddy.memoryUsed() / 1000,
        disk / 1000,
        system.getOpenFileDescriptorCount(),
        table.stats().files()
      };
      Arrays.setAll(peaks, i -> Math.max(peaks[i], now[i]));
    }
    return peaks;
  }
}
