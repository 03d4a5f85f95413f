package dev.eddy.testkit.kernels;

import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.memory.BufferPool;
import dev.eddy.memory.Mask;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.kernel.Kernels;
import dev.eddy.memory.vector.Scratch;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/// Kernels for tests, and the spans, masks and row lists that they are given.
public class KernelHarness implements AutoCloseable {
  public final BufferPool pool = new BufferPool(64 << 20);
  public final MemoryAccount memory = pool.account(MemoryAccount.Purpose.CURSORS, "test");
  public final Scratch scratch = new Scratch(memory);
  public final Kernels kernels;

  public KernelHarness(Kernels.Mode mode) {
    assertThat(Boolean.getBoolean("eddy.checked")).as("spans check their own bounds").isTrue();
    kernels = new Kernels(mode);
  }

  public static <T> T pick(List<T> choices, Random random) {
    return choices.get(random.nextInt(choices.size()));
  }

  /// A copy in scratch memory that ends with its content, and starts at an odd address.
  public Span span(byte[] bytes) {
    Span span = scratch.slice(scratch.allocate(bytes.length + 1L), 1, bytes.length);
    span.copyFrom(0, bytes, 0, bytes.length);
    return span;
  }

  public Span span(int width, long... values) {
    byte[] bytes = new byte[width * values.length];
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] = (byte) (values[i / width] >> (8 * Math.min(i % width, 7)));
    }
    return span(bytes);
  }

  public Mask mask(BitSet bits, int length) {
    Mask mask = scratch.mask(length).fill(false);
    bits.stream().forEach(mask::set);
    return mask;
  }

  public static BitSet bits(Mask mask) {
    return BitSet.valueOf(mask.words().toArray(0, 8 * mask.wordCount()));
  }

  /// The rows of `[0, length)` that pass.
  public static BitSet where(int length, IntPredicate test) {
    BitSet bits = new BitSet();
    IntStream.range(0, length).filter(test).forEach(bits::set);
    return bits;
  }

  /// Full, dense, sparse, or set only in one run.
  public static BitSet randomBits(int length, Random random) {
    double density = pick(List.of(1.0, 1.0, 0.9, 0.3, 0.02), random);
    int from = random.nextInt(4) == 0 ? random.nextInt(length + 1) : 0;
    int to = random.nextInt(4) == 0 ? random.nextInt(from, length + 1) : length;
    return where(length, row -> row >= from && row < to && random.nextDouble() < density);
  }

  /// The rows, stored as distances from `base`.
  public Rows rows(int[] rows, int base) {
    return scratch.shift(
        scratch.rows(
            span(4, IntStream.of(rows).mapToLong(row -> row - base).toArray()), rows.length),
        base);
  }

  @Override
  public void close() {
    scratch.release();
    pool.close();
  }
}
