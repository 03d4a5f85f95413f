package dev.eddy.bench.kernel;

import dev.eddy.data.Batch;
import dev.eddy.data.LongColumn;
import dev.eddy.memory.BufferPool;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.batch.BatchOwner;
import dev.eddy.memory.batch.BatchViews;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.memory.batch.ChunkView;
import dev.eddy.memory.type.Fields;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/// A caller's loop over `LongColumn.get`, in nanoseconds a value.
///
/// The loop has first seen every width, and nulls, but only rarely. That is the worst case for the
/// JIT, which leaves rare paths as calls unless the accessors prevent it.
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@OperationsPerInvocation(ColumnBenchmark.ROWS)
@Warmup(iterations = 10, time = 300, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 5, time = 200, timeUnit = TimeUnit.MILLISECONDS)
@Fork(1)
@State(Scope.Thread)
public class ColumnBenchmark {
  static final int ROWS = 4096;
  private static final List<Type> TYPES =
      List.of(
          Type.I64, Type.I32, Type.U16, Type.I8, Type.I64.nullable(), Type.I64, Type.U64, Type.U32);

  /// Whether [HeapSegmentUser] and [EncodingUser] run first.
  @Param({"false", "true"})
  public boolean polluted;

  private final BufferPool pool = new BufferPool(1 << 20);
  private final MemoryAccount memory = pool.account(MemoryAccount.Purpose.CURSORS, "benchmark");
  private final Scratch scratch = new Scratch(memory);
  private Batch batch;

  @Setup
  public void prepare() {
    if (polluted) {
      HeapSegmentUser.run();
      EncodingUser.run();
    }
    Chunk chunk = new Chunk(TYPES.size());
    for (int i = 0; i < TYPES.size(); i++) {
      Vector column = scratch.fixed(TYPES.get(i), ROWS);
      column.data().fill(0, column.data().length(), 1);
      chunk.setColumn(
          i, column.setValidity(column.type().isNullable() ? scratch.mask(ROWS).fill(true) : null));
    }
    chunk.setRows(ROWS, 0, null);
    ChunkView view =
        new BatchViews(memory)
            .newView(new Fields(List.of("abcdefgh".split("")), TYPES), BatchOwner.NONE);
    view.bind(chunk, scratch);
    batch = view.batch();
    for (int round = 0; round < 200; round++) {
      for (int i = 0; i < TYPES.size(); i++) {
        sum(batch.longs(i), i < 2 ? ROWS : 4);
      }
    }
  }

  @TearDown
  public void release() {
    scratch.release();
    pool.close();
  }

  @Benchmark
  public long i64() {
    return sum(batch.longs(0), ROWS);
  }

  @Benchmark
  public long i32() {
    return sum(batch.longs(1), ROWS);
  }

  /// One loop over many columns is the first to outgrow what the JIT will inline. In a polluted JVM
  /// it takes seconds to compile.
  @Benchmark
  @OperationsPerInvocation(6 * ROWS)
  @Warmup(iterations = 20, time = 1)
  public long sixColumns() {
    LongColumn a = batch.longs(0);
    LongColumn b = batch.longs(1);
    LongColumn c = batch.longs(4);
    LongColumn d = batch.longs(5);
    LongColumn e = batch.longs(6);
    LongColumn f = batch.longs(7);
    long sum = 0;
    for (int row = 0; row < ROWS; row++) {
      sum += a.get(row) + b.get(row) + c.get(row) + d.get(row) + e.get(row) + f.get(row);
    }
    return sum;
  }

  private static long sum(LongColumn column, int rows) {
    long sum = 0;
    for (int row = 0; row < rows; row++) {
      sum += column.get(row);
    }
    return sum;
  }
}
