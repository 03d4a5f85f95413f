package dev.eddy.s3;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.io.ByteSink;
import dev.eddy.testkit.objectstore.FaultyProxy;
import dev.eddy.testkit.objectstore.SeaweedFs;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.services.s3.S3Client;

/// Times scans of a SeaweedFS through a loopback proxy, with and without a delay on each request.
/// `bin/bench s3` runs it. Nothing is cached, and each run opens its table afresh.
class S3Benchmark {
  private static final long ROWS = 32_000_000;
  private static final int FILES = 200;
  private static final int RUNS = 5;
  private static final Map<String, String> SCANS =
      new TreeMap<>(
          Map.of(
              "all columns", "FROM t",
              "one column", "SELECT price FROM t",
              "filtered", "SELECT id, price FROM t WHERE size < 100 AND symbol <> 'S7'",
              "grouped", "SELECT symbol, avg(price), max(size) FROM t GROUP BY ALL"));

  @Test
  void run(@TempDir Path folder) throws Exception {
    try (SeaweedFs server = new SeaweedFs(folder);
        FaultyProxy proxy = new FaultyProxy(server.port);
        S3Client client = SeaweedFs.clientOf(proxy.port()).build()) {
      try (Eddy eddy = Eddy.create()) {
        S3Files direct = S3Files.of(server.client);
        Trades.write(eddy.write(direct.sink(SeaweedFs.url("one.vortex")), Trades.SCHEMA), 0, ROWS);
        for (int i = 0; i < FILES; i++) {
          ByteSink sink = direct.sink(SeaweedFs.url("many/%03d.vortex".formatted(i)));
          Trades.write(eddy.write(sink, Trades.SCHEMA), ROWS * i / FILES, ROWS * (i + 1) / FILES);
        }
      }
      System.out.println(
          "| Table | Threads | Scan | MB | Requests | No delay, ms | 30 ms, ms | Share of speed |");
      for (String key : List.of("one.vortex", "many/")) {
        S3Version version = S3Files.of(client).version(SeaweedFs.url(key));
        for (int threads : new int[] {1, 2}) {
          SCANS.forEach((name, sql) -> compare(proxy, version, threads, name, sql));
        }
      }
    }
  }

  private record Run(long nanos, long bytes) {}

  private static void compare(
      FaultyProxy proxy, S3Version version, int threads, String name, String sql) {
    long[][] nanos = new long[2][RUNS];
    long bytes = 0;
    for (int run = -1; run < RUNS; run++) {
      for (int slow = 0; slow < 2; slow++) {
        Run result = scan(proxy, 30 * slow, version, threads, sql);
        nanos[slow][Math.max(run, 0)] = result.nanos;
        bytes = result.bytes;
      }
    }
    double quick = median(nanos[0]) / 1e6;
    double delayed = median(nanos[1]) / 1e6;
    System.out.printf(
        "| %s | %d | %s | %d | %d | %.0f | %.0f | %.2f |%n",
        version,
        threads,
        name,
        bytes / 1_000_000,
        proxy.requests().size(),
        quick,
        delayed,
        quick / delayed);
  }

  private static Run scan(
      FaultyProxy proxy, int delayMillis, S3Version version, int threads, String sql) {
    proxy.delayMillis = 0;
    try (Eddy eddy = Eddy.builder().cacheLimit(0).parallelism(threads).build();
        Cursor cursor = eddy.catalog().add("t", version.open(eddy)).prepare(sql).cursor()) {
      proxy.delayMillis = delayMillis;
      proxy.resetCounts();
      long start = System.nanoTime();
      for (cursor.execute(); cursor.next(); ) {}
      return new Run(System.nanoTime() - start, cursor.stats().bytesRead());
    }
  }

  private static long median(long[] values) {
    return LongStream.of(values).sorted().toArray()[values.length / 2];
  }
}
