package dev.eddy;

import dev.eddy.data.Schema;
import dev.eddy.encodings.encode.Scheme;
import dev.eddy.exec.context.Mechanism;
import dev.eddy.exec.context.TaskContext;
import dev.eddy.exec.live.LiveFolder;
import dev.eddy.exec.live.OpenLiveTable;
import dev.eddy.exec.scan.column.FilePlans;
import dev.eddy.io.file.VortexFile;
import dev.eddy.io.store.Store;
import dev.eddy.memory.BufferPool;
import dev.eddy.memory.kernel.Kernels;
import dev.eddy.plan.node.ColumnScan;
import dev.eddy.plan.node.PlanNode;
import dev.eddy.table.part.FilePart;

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

  /// Has sorts and groups spill as if they had only so much memory.
  public static Eddy.Builder limitOperators(Eddy.Builder builder, long bytes) {
    return builder.operatorLimit(bytes);
  }

  /// Starts each cascade with `scheme` wherever that can hold the values.
  public static WriteOptions force(WriteOptions options, Scheme scheme) {
    return options.force(scheme);
  }

  public static long simdCalls(Cursor cursor) {
    return context(cursor).workspace().kernels().simdCalls();
  }

  public static BufferPool pool(Eddy eddy) {
    return eddy.engine.pool;
  }

  public static TaskContext context(Cursor cursor) {
    return cursor.stats().context;
  }

  /// The file of a table that has only one.
  public static VortexFile file(Table table) {
    return part(table).file();
  }

  private static FilePart part(Table table) {
    return (FilePart) table.open.parts().part(0);
  }

  public static int loweredLayouts(Table table) {
    return FilePlans.of(part(table)).planner().loweredLayouts();
  }

  /// The plan of a query's first column in the only file of `table`.
  public static PlanNode filePlan(Query query, Table table) {
    ColumnScan column =
        (ColumnScan) query.prepared.planOf(query.prepared.plan().scan()).columns().getFirst();
    return query.prepared.shapes.shapeOf(column, part(table)).plan();
  }

  /// How many distinct plans a query's files have needed.
  public static long shapesMade(Query query) {
    return query.prepared.shapes.shapesMade();
  }

  /// How many footers tables of many files have parsed.
  public static long footersRead(Eddy eddy) {
    return eddy.engine.files.footersRead();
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

  /// A live table on any disk.
  public static LiveOptions live(Eddy eddy, Store store, Schema schema) {
    return eddy.live(store, schema);
  }

  /// Has a live table seal tails of this size, by itself or only in [OpenLiveTable#step].
  public static LiveOptions tuned(LiveOptions options, long sealBytes, boolean runsByItself) {
    return options.tuned(sealBytes, runsByItself);
  }

  public static OpenLiveTable open(LiveTable table) {
    return table.open;
  }

  /// The commits so far of the live table on a disk.
  public static Table read(Eddy eddy, Store store) {
    return new Table(LiveFolder.open(eddy.engine, store));
  }
}
