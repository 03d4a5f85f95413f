package dev.eddy.bench;

import com.sun.management.OperatingSystemMXBean;
import com.sun.management.ThreadMXBean;
import dev.eddy.Eddy;
import dev.eddy.Table;
import dev.eddy.TableWriter;
import dev.eddy.WriteOptions;
import dev.eddy.bench.checksum.ArrowSums;
import dev.eddy.bench.checksum.Tally;
import dev.eddy.bench.data.LineitemColumns;
import dev.eddy.bench.data.LineitemFile;
import dev.eddy.bench.data.Reference;
import dev.vortex.api.ScanOptions;
import io.trino.tpch.Distributions;
import io.trino.tpch.LineItem;
import io.trino.tpch.LineItemGenerator;
import io.trino.tpch.TextPool;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.apache.arrow.vector.VectorSchemaRoot;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/// Writes TPC-H's `lineitem` with each writer in turn, from the same Arrow batches in memory.
@Command(
    name = "bin/bench write",
    description = "Writes TPC-H lineitem with Eddy and with the Rust reference, side by side.",
    showDefaultValues = true)
public final class WriteBenchmark implements Callable<Integer> {
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  private static final OperatingSystemMXBean SYSTEM =
      (OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();

  /// The generator's usual pool of text has 300 MB, which would defeat a test of a small heap.
  private static final int SMALL_TEXT_POOL_BYTES = 8 << 20;

  @Option(names = "--scale", description = "TPC-H's scale factor.")
  private double scale = 1;

  @Option(names = "--rounds", description = "Timed runs of each writer, after one to warm up.")
  private int rounds = 5;

  @Option(
      names = "--stream",
      description =
          "Has Eddy alone write rows as they are generated, once, to show that it needs little heap.")
  private boolean stream;

  @Option(
      names = "--data",
      paramLabel = "FOLDER",
      description = "Where files are written, and then deleted.")
  private Path data = Path.of(System.getProperty("eddy.bench.data", "target/data"));

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Shows this.")
  boolean help;

  private interface Job {
    void write(Path file) throws IOException;
  }

  private record Side(
      String name, Job job, long[] nanos, long[] cpuNanos, long[] heapBytes, long[] fileBytes) {
    Side(String name, Job job, int rounds) {
      this(name, job, new long[rounds], new long[rounds], new long[rounds], new long[rounds]);
    }
  }

  public static void main(String[] arguments) {
    System.exit(new CommandLine(new WriteBenchmark()).execute(arguments));
  }

  @Override
  public Integer call() throws IOException {
    if (!(scale > 0) || rounds < 1) {
      System.err.println("--scale and --rounds must be positive");
      return 2;
    }
    Path file = Files.createTempFile(Files.createDirectories(data), "written", ".vortex");
    try (Eddy eddy = Eddy.create()) {
      if (stream) {
        stream(eddy, file);
      } else {
        compare(eddy, file);
      }
    } finally {
      Files.deleteIfExists(file);
    }
    return 0;
  }

  private void stream(Eddy eddy, Path file) throws IOException {
    Distributions distributions = Distributions.getDefaultDistributions();
    long mostOffHeap = 0;
    try (TableWriter writer = eddy.write(file, LineitemColumns.SCHEMA).open()) {
      for (LineItem item :
          new LineItemGenerator(
              scale, 1, 1, distributions, new TextPool(SMALL_TEXT_POOL_BYTES, distributions))) {
        LineitemColumns.addRow(writer, item);
        mostOffHeap = Math.max(mostOffHeap, eddy.memoryUsed());
      }
      writer.commit();
    }
    try (Table table = eddy.open(file)) {
      System.out.printf(
          Locale.ROOT,
          "%d rows in %.1f MB, with a heap of at most %.0f MB and %.1f MB off-heap between rows%n",
          table.rowCount(),
          Files.size(file) / 1e6,
          Runtime.getRuntime().maxMemory() / 1e6,
          mostOffHeap / 1e6);
    }
  }

  private void compare(Eddy eddy, Path file) throws IOException {
    List<VectorSchemaRoot> batches = new ArrayList<>();
    try {
      LineitemFile.batches(scale).forEachRemaining(batches::add);
      List<Side> sides =
          List.of(
              new Side(
                  "vortex-jni",
                  target -> LineitemFile.write(target, batches.iterator(), _ -> {}),
                  rounds),
              new Side(
                  "eddy",
                  target -> write(eddy.write(target, LineitemColumns.SCHEMA), batches),
                  rounds),
              new Side(
                  "eddy compact",
                  target ->
                      write(eddy.write(target, LineitemColumns.SCHEMA).compact(true), batches),
                  rounds));
      for (Side side : sides) {
        run(side, 0, file);
        checkContent(file, batches);
      }
      for (int round = 0; round < rounds; round++) {
        for (Side side : sides) {
          run(side, round, file);
        }
      }
      print(sides);
    } finally {
      batches.forEach(VectorSchemaRoot::close);
    }
  }

  private static void write(WriteOptions options, List<VectorSchemaRoot> batches) {
    try (TableWriter writer = options.open()) {
      for (VectorSchemaRoot batch : batches) {
        writer.append(batch.getRowCount(), LineitemColumns.of(batch));
      }
      writer.commit();
    }
  }

  private static void run(Side side, int round, Path file) throws IOException {
    Files.deleteIfExists(file);
    long allocatedBefore = THREADS.getTotalThreadAllocatedBytes();
    long cpuBefore = SYSTEM.getProcessCpuTime();
    long start = System.nanoTime();
    side.job().write(file);
    side.nanos()[round] = System.nanoTime() - start;
    side.cpuNanos()[round] = SYSTEM.getProcessCpuTime() - cpuBefore;
    side.heapBytes()[round] = THREADS.getTotalThreadAllocatedBytes() - allocatedBefore;
    side.fileBytes()[round] = Files.size(file);
  }

  /// Has the reference scan the file, and compares what it finds with the batches.
  private static void checkContent(Path file, List<VectorSchemaRoot> batches) throws IOException {
    Tally expected = new Tally();
    batches.forEach(batch -> ArrowSums.add(batch, 0, batch.getRowCount(), expected));
    Tally found = new Tally();
    Reference.scan(
        Reference.open(file),
        ScanOptions.builder().build(),
        batch -> ArrowSums.add(batch, 0, batch.getRowCount(), found));
    if (found.rows() != expected.rows() || found.checksum() != expected.checksum()) {
      throw new Disagreement("a written file does not hold the rows that it was given");
    }
  }

  private void print(List<Side> sides) {
    System.out.printf(
        Locale.ROOT,
        "medians of %d interleaved runs on %d core(s)%n%n%-13s %8s %8s %8s %8s %8s%n",
        rounds,
        Runtime.getRuntime().availableProcessors(),
        "writer",
        "ms",
        "speed",
        "CPU ms",
        "file MB",
        "heap MB");
    for (Side side : sides) {
      long nanos = Race.median(side.nanos());
      System.out.printf(
          Locale.ROOT,
          "%-13s %8.0f %7.2fx %8.0f %8.1f %8.1f%n",
          side.name(),
          nanos / 1e6,
          (double) Race.median(sides.getFirst().nanos()) / nanos,
          Race.median(side.cpuNanos()) / 1e6,
          Race.median(side.fileBytes()) / 1e6,
          Race.median(side.heapBytes()) / 1e6);
    }
  }
}
