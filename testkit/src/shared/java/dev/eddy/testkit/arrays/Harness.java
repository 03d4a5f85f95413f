package dev.eddy.testkit.arrays;

import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.encodings.Encodings;
import dev.eddy.encodings.array.EncodedArray;
import dev.eddy.encodings.array.SerializedArray;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.BufferPool;
import dev.eddy.memory.Limits;
import dev.eddy.memory.Mask;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.kernel.Kernels;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/// A workspace for tests, and the arrays, masks and row lists that they give it.
public final class Harness implements AutoCloseable {
  public final BufferPool pool = new BufferPool(64 << 20);
  public final MemoryAccount memory = pool.account(MemoryAccount.Purpose.CURSORS, "test");
  public final Scratch scratch = new Scratch(memory);
  public final Workspace workspace;

  public Harness(Kernels.Mode mode) {
    assertThat(Boolean.getBoolean("eddy.checked")).as("spans check their own bounds").isTrue();
    workspace = new Workspace(scratch, new Kernels(mode));
  }

  /// A copy in scratch memory that ends with its content, and starts at an odd address.
  public Span span(byte[] bytes) {
    Span span = scratch.slice(scratch.allocate(bytes.length + 1L), 1, bytes.length);
    span.copyFrom(0, bytes, 0, bytes.length);
    return span;
  }

  public Span span(int width, long... values) {
    Bytes bytes = new Bytes();
    LongStream.of(values).forEach(value -> bytes.fixed(width, value));
    return span(bytes.toArray());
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
    double density = Values.pick(List.of(1.0, 1.0, 0.9, 0.3, 0.02), random);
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

  /// Parses a segment, and points the workspace at it.
  public EncodedArray parse(byte[] segment, List<String> ids, Type type, int length) {
    return new SerializedArray(
            workspace.reading(span(segment)).bytes(), null, ids, Limits.DEFAULT, Encodings::parse)
        .parse(type, length);
  }

  public EncodedArray parse(ArrayTree tree, Type type, int length) {
    List<String> ids = new ArrayList<>();
    return parse(tree.serialize(ids, new Random(0)), ids, type, length);
  }

  @Override
  public void close() {
    scratch.release();
    pool.close();
  }
}
