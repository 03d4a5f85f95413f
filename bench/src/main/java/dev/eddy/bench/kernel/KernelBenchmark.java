package dev.eddy.bench.kernel;

import dev.eddy.memory.BufferPool;
import dev.eddy.memory.Mask;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.kernel.FastLanes;
import dev.eddy.memory.kernel.Kernels;
import dev.eddy.memory.kernel.Simd;
import dev.eddy.memory.vector.Scratch;
import java.util.SplittableRandom;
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

/// Each kernel's twins on one batch of values, in nanoseconds a value, beside a plain copy of them.
///
/// The SIMD twins are readied as in production, by training. `-p polluted=true` first runs
/// [HeapSegmentUser] and [EncodingUser].
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@OperationsPerInvocation(KernelBenchmark.VALUES)
@Warmup(iterations = 6, time = 200, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 5, time = 200, timeUnit = TimeUnit.MILLISECONDS)
@Fork(1)
@State(Scope.Thread)
public class KernelBenchmark {
  static final int VALUES = 4096;
  private static final int BLOCKS = VALUES / FastLanes.BLOCK;
  private static final int BIT_WIDTH = 12;
  private static final int DICTIONARY_SIZE = 11;

  @Param({"false", "true"})
  public boolean simd;

  /// Bytes in a value.
  @Param({"4", "8"})
  public int width;

  @Param("false")
  public boolean polluted;

  private final BufferPool pool = new BufferPool(1 << 20);
  private final MemoryAccount memory = pool.account(MemoryAccount.Purpose.CURSORS, "benchmark");
  private final Scratch scratch = new Scratch(memory);
  private final Span in = scratch.allocate(8L * VALUES);
  private final Span out = scratch.allocate(8L * VALUES + Kernels.SLACK);
  private final Mask mask = scratch.mask(VALUES);
  private final Mask half = scratch.mask(VALUES);
  private final Rows codes = scratch.rows(VALUES);
  private final Rows scattered = scratch.rows(VALUES);
  private final Rows runEnds = scratch.rows(VALUES);
  private Kernels kernels;

  @Setup
  public void prepare() {
    SplittableRandom random = new SplittableRandom(1);
    int runs = 0;
    for (int i = 0; i < VALUES; i++) {
      in.setLong(8L * i, random.nextLong());
      half.put(i, random.nextBoolean());
      codes.set(i, random.nextInt(DICTIONARY_SIZE));
      scattered.set(i, random.nextInt(VALUES));
      if (random.nextInt(4) == 0 || i == VALUES - 1) {
        runEnds.set(runs++, i + 1);
      }
    }
    runEnds.truncate(runs);
    if (polluted) {
      HeapSegmentUser.run();
      EncodingUser.run();
    }
    if (simd) {
      if (!Simd.isUsable()) {
        throw new IllegalStateException("SIMD is " + Simd.describe());
      }
      Simd.warmUp();
    }
    kernels = new Kernels(simd ? Kernels.Mode.ADAPTIVE : Kernels.Mode.SCALAR);
  }

  @TearDown
  public void release() {
    scratch.release();
    pool.close();
  }

  @Benchmark
  public void copy() {
    out.copyFrom(0, in, 0, (long) width * VALUES);
  }

  @Benchmark
  public void unpack() {
    kernels.unpack(width, in, BIT_WIDTH, BLOCKS, 1000, out);
  }

  @Benchmark
  public void unpackAndCompare() {
    kernels.unpackMatch(width, in, BIT_WIDTH, BLOCKS, 1000, 365, mask.words());
  }

  @Benchmark
  public void gatherPacked() {
    kernels.gatherPacked(width, in, BIT_WIDTH, 0, scattered, 1000, out);
  }

  @Benchmark
  public void compare() {
    kernels.match(width, in, false, 0, 1 << 30, mask.fill(true));
  }

  @Benchmark
  public void frameOfReference() {
    kernels.add(width, in, VALUES, 1000, out);
  }

  @Benchmark
  public void widen() {
    kernels.widen(width, in, 2, false, VALUES, out);
  }

  @Benchmark
  public void alp() {
    kernels.alp(width, in, VALUES, 1e3, 1e-5, out);
  }

  @Benchmark
  public void dictionaryLookup() {
    int mark = scratch.mark();
    kernels.lookup(width, in, DICTIONARY_SIZE, codes, out, scratch);
    scratch.rewind(mark);
  }

  @Benchmark
  public void compactByMask() {
    kernels.compact(width, in, half, out);
  }

  @Benchmark
  public void expandRuns() {
    kernels.expandRuns(width, in, runEnds, out);
  }
}
