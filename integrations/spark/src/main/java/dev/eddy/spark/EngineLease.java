package dev.eddy.spark;

import dev.eddy.Eddy;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkEnv;

/// The engine that reads or writes one file.
///
/// By default each file has its own, whose memory goes back to the system when the file closes. No
/// task can then starve another, however many run at once. If the user limits the JVM's memory, all
/// share one engine with that limit.
record EngineLease(Eddy engine, boolean owned) implements AutoCloseable {
  static final String MEMORY_LIMIT = "spark.eddy.memoryLimit";

  /// Enough for a writer's buffers, or for the batches of a scan.
  static final long WORKING_BYTES = 1L << 30;

  /// By limit, since a JVM may start one Spark after another. They live as long as the JVM.
  private static final Map<Long, Eddy> SHARED = new ConcurrentHashMap<>();

  /// @param bytes the limit of an engine that is not shared
  static EngineLease take(long bytes) {
    SparkConf conf = SparkEnv.get().conf();
    return conf.contains(MEMORY_LIMIT)
        ? new EngineLease(
            SHARED.computeIfAbsent(conf.getSizeAsBytes(MEMORY_LIMIT), EngineLease::build), false)
        : new EngineLease(build(bytes), true);
  }

  /// It caches no segments, since each table serves one split.
  private static Eddy build(long limit) {
    return Eddy.builder().memoryLimit(limit).cacheLimit(0).build();
  }

  @Override
  public void close() {
    if (owned) {
      engine.close();
    }
  }
}
