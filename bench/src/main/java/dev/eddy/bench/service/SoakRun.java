package dev.eddy.bench.service;

import com.sun.management.ThreadMXBean;
import dev.eddy.Eddy;
import dev.eddy.Query;
import dev.eddy.Table;
import dev.eddy.bench.service.Errand.Kind;
import java.io.IOException;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.SplittableRandom;

/// One soak, in a JVM that does nothing else. It exits with 1 if there was a collection after
/// warm-up, or if the cache never had to evict.
final class SoakRun {
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
  private static final int WARM_UP_LOOKUPS = 20_000;

  /// The other lookups fall in a sixteenth of the table.
  private static final int ANYWHERE_ONE_IN = 100;

  private final Errand[] errands;
  private final long rowCount;
  private final SplittableRandom random = new SplittableRandom(1);

  private SoakRun(Table table) {
    rowCount = table.rowCount();
    errands = Arrays.stream(Kind.values()).map(kind -> ready(kind, table)).toArray(Errand[]::new);
  }

  private static Errand ready(Kind kind, Table table) {
    Query query = kind.prepare(table::select);
    query.warmUp();
    return new Errand(kind, query, table.rowCount());
  }

  /// Takes a [Ledger]'s file, the number of lookups, and the number of scans.
  public static void main(String[] arguments) throws IOException {
    Path file = Path.of(arguments[0]);
    long lookups = Long.parseLong(arguments[1]);
    int scans = Integer.parseInt(arguments[2]);
    boolean passed;
    try (Eddy eddy = Eddy.builder().cacheLimit(Files.size(file) / 2).build()) {
      SoakRun soak = new SoakRun(eddy.open(file).index("account").preload());
      soak.run(WARM_UP_LOOKUPS, 2);
      long evictions = eddy.stats().evictions();
      // An empty young generation, so that a collection can only come from what follows.
      System.gc();
      long collections = collections();
      long start = System.nanoTime();
      long allocated = THREADS.getTotalThreadAllocatedBytes();
      soak.run(lookups, scans);
      allocated = THREADS.getTotalThreadAllocatedBytes() - allocated;
      long seconds = (System.nanoTime() - start) / 1_000_000_000;
      collections = collections() - collections;
      evictions = eddy.stats().evictions() - evictions;
      System.out.printf(
          "%d lookups and %d scans in %d s: %d collections, %d heap bytes, %d evictions%n%s%n",
          lookups, scans, seconds, collections, allocated, evictions, eddy.capabilities());
      passed = collections == 0 && evictions > 0;
    }
    System.exit(passed ? 0 : 1);
  }

  private static long collections() {
    return ManagementFactory.getGarbageCollectorMXBeans().stream()
        .mapToLong(GarbageCollectorMXBean::getCollectionCount)
        .sum();
  }

  private void run(long lookups, int scans) {
    for (int scan = 0; scan < scans; scan++) {
      errands[Kind.SCAN.ordinal()].run(0);
      for (long left = (lookups + scan) / scans; left > 0; left--) {
        lookUp();
      }
    }
  }

  private void lookUp() {
    long span = random.nextInt(ANYWHERE_ONE_IN) == 0 ? rowCount - 2 * Errand.REACH : rowCount / 16;
    errands[random.nextInt(Kind.SCAN.ordinal())].run(Errand.REACH + random.nextLong(span));
  }
}
