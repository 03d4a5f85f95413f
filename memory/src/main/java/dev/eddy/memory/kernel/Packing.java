package dev.eddy.memory.kernel;

import dev.eddy.memory.Span;
import java.util.List;
import java.util.stream.IntStream;

/// The writer's kernels for values of one width, copied for each by [Template]. They have no SIMD
/// twins, borrow their spans for the call, and allocate nothing.
public interface Packing {
  /// The copy for values of 1, 2, 4 or 8 bytes.
  static Packing of(int width) {
    return Copies.BY_WIDTH.get(Integer.numberOfTrailingZeros(width));
  }

  /// Made together on first use, so that a JVM that only reads never loads them.
  final class Copies {
    private static final List<Packing> BY_WIDTH =
        IntStream.of(1, 2, 4, 8)
            .mapToObj(width -> Template.instantiate("ScalarPacking", Packing.class, width))
            .toList();

    private Copies() {}
  }

  /// Writes the low bytes of `count` i64 values from `from`, less `reference` and ANDed with
  /// `keep`.
  void narrow(Span longs, int from, int count, long reference, long keep, Span out);

  /// Packs one [FastLanes] block, whose values fit `bitWidth` bits, to the bytes from `at`.
  void pack(Span block, int bitWidth, Span out, long at);

  /// Finds the least and greatest of the values in `[from, to)`, which is not empty. Each is first
  /// XORed with `bias`, and if negative with `flip`, to make a key that orders as a signed integer.
  /// Returns the row of the least in the low half, and of the greatest in the high half.
  long extremes(Span values, int from, int to, long bias, long flip);
}
