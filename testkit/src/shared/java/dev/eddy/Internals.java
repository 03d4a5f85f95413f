package dev.eddy;

import dev.eddy.encodings.encode.Scheme;
import dev.eddy.exec.Mechanism;
import dev.eddy.exec.Worker;
import dev.eddy.io.file.VortexFile;
import dev.eddy.memory.kernel.Kernels;
import dev.eddy.plan.Planner;
import dev.eddy.plan.QueryPlan;
import dev.eddy.plan.SingleFile;

/// Reaches what the API keeps to itself, for tests in other packages.
public final class Internals {
  private Internals() {}

  /// Forces the SIMD twins, cold or not. Cursors then fail if the JVM has no Vector API.
  public static Eddy.Builder forceSimd(Eddy.Builder builder) {
    return builder.kernels(Kernels.Mode.SIMD);
  }

  public static Eddy.Builder without(Eddy.Builder builder, Mechanism mechanism) {
    return builder.without(mechanism);
  }

  /// Starts each cascade with `scheme` wherever that can hold the values.
  public static WriteOptions force(WriteOptions options, Scheme scheme) {
    return options.force(scheme);
  }

  public static long simdCalls(Cursor cursor) {
    return worker(cursor).workspace().kernels().simdCalls();
  }

  public static Worker worker(Cursor cursor) {
    return cursor.stats().worker;
  }

  public static VortexFile file(Table table) {
    return ((SingleFile) table.data).file();
  }

  public static Planner planner(Table table) {
    return ((SingleFile) table.data).planner();
  }

  /// How many footers tables of many files have parsed.
  public static long footersRead(Eddy eddy) {
    return eddy.engine.catalog.footersRead();
  }

  /// How many descriptors tables of many files have opened.
  public static long filesOpened(Eddy eddy) {
    return eddy.engine.readers.descriptors().opens();
  }

  /// Queues a task on the thread that opens those descriptors.
  public static void runOnOpener(Eddy eddy, Runnable task) {
    eddy.engine.readers.descriptors().post(task);
  }

  public static void awaitOpener(Eddy eddy) {
    eddy.engine.readers.descriptors().drain();
  }

  public static QueryPlan plan(Query query) {
    return query.version().plan();
  }
}
