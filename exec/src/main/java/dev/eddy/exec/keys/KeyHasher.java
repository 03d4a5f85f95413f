package dev.eddy.exec.keys;

import static java.util.Objects.requireNonNull;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.sort.Order;
import dev.eddy.memory.Mask;
import dev.eddy.memory.OwnCompilation;
import dev.eddy.memory.Span;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.memory.hash.Hash;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Blocks;
import dev.eddy.memory.vector.Vector;
import java.lang.invoke.MethodHandles;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Hashes keys by their values alone, so that keys which [KeyIds] takes for equal have the same
/// hash on any thread. One thread at a time.
final class KeyHasher {
  private static final OwnCompilation DIGEST_STRINGS =
      new OwnCompilation(
          MethodHandles.lookup(),
          "digestStrings",
          Vector.class,
          int.class,
          int.class,
          long[].class);

  private final Order[] orders;

  /// For each column that has whole keys, those of the loaded rows.
  private final @Nullable Span[] words;

  private Chunk rows = new Chunk(0);
  private int firstKey;
  private long seed;

  KeyHasher(List<Type> types) {
    orders = types.stream().map(Order::of).toArray(Order[]::new);
    words = new Span[orders.length];
  }

  /// Borrows a chunk that starts with the keys, all flat.
  ///
  /// @param firstKey those before it are left out
  void load(Chunk rows, int firstKey, long seed, Workspace w) {
    this.firstKey = firstKey;
    this.rows = rows;
    this.seed = seed;
    for (int i = firstKey; i < orders.length; i++) {
      words[i] = orders[i].hasWholeKeys() ? orders[i].keys(rows.column(i), w) : null;
    }
  }

  /// Whether the loaded keys are one integer each.
  boolean hasOneInteger() {
    return firstKey == orders.length - 1 && rows.column(firstKey).type().isIntegerBacked();
  }

  /// For keys of one integer, leaves a block of those in its `longs`, with 0 for null.
  void copyIntegers(int from, int count, Blocks block) {
    requireNonNull(words[firstKey]).copyTo(8L * from, block.longs, count);
    Mask valid = rows.column(firstKey).validity();
    if (valid != null) {
      valid.fillWhereClear(from, count, block.longs, 0);
    }
  }

  /// Leaves the hashes of a block of rows in its `longs`. It overwrites `moreLongs`.
  void hash(int from, int count, Blocks block) {
    Arrays.fill(block.longs, 0, count, 0);
    for (int i = firstKey; i < orders.length; i++) {
      Vector column = rows.column(i);
      digest(column, words[i], from, count, block.moreLongs);
      Mask valid = column.validity();
      if (valid != null) {
        valid.fillWhereClear(from, count, block.moreLongs, seed);
      }
      mix(block.longs, block.moreLongs, count, seed);
    }
  }

  private void digest(Vector column, @Nullable Span whole, int from, int count, long[] digests) {
    if (whole != null) {
      whole.copyTo(8L * from, digests, count);
    } else if (column.type().shape() == Shape.VIEWS) {
      try {
        DIGEST_STRINGS.method().invokeExact(this, column, from, count, digests);
      } catch (Throwable e) {
        throw OwnCompilation.rethrow(e);
      }
    } else {
      int width = column.type().width();
      for (int i = 0; i < count; i++) {
        digests[i] = Hash.digest(column.data(), (long) (from + i) * width, width, seed);
      }
    }
  }

  @SuppressWarnings("unused") // It is called through DIGEST_STRINGS.
  private void digestStrings(Vector column, int from, int count, long[] digests) {
    for (int i = 0; i < count; i++) {
      int row = from + i;
      digests[i] =
          Hash.digest(column.byteSpan(row), column.byteOffset(row), column.byteLength(row), seed);
    }
  }

  private static void mix(long[] hashes, long[] digests, int count, long seed) {
    for (int i = 0; i < count; i++) {
      hashes[i] = Hash.ofLong(hashes[i] + digests[i], seed);
    }
  }
}
