package dev.eddy.io.write.file;

import dev.eddy.memory.Mask;
import dev.eddy.memory.Span;
import dev.eddy.memory.vector.Scratch;

/// Estimates how many values a column draws from, by capture and recapture: the share of later
/// values that were seen earlier is about the share of all values that have been seen.
///
/// Each value counts once, so neither runs nor a few popular values mislead it. Codes are i64, and
/// are given out in order of first appearance.
final class Cardinality {
  /// With fewer values seen again, the estimate is noise.
  private static final int MIN_RECAPTURED = 16;

  private Cardinality() {}

  /// From the two halves of the `count` codes that began a dictionary.
  static long ofHalves(Span codes, int count, Scratch scratch) {
    long greatest = 0;
    for (int row = 0; row < count / 2; row++) {
      greatest = Math.max(greatest, codes.getLong(8L * row));
    }
    return of(codes, count / 2, count, (int) greatest + 1, scratch);
  }

  /// From the codes of `[from, to)`, before which `known` values had been seen. Returns
  /// [Long#MAX_VALUE] if too few of those come again.
  static long of(Span codes, int from, int to, int known, Scratch scratch) {
    Mask seen = scratch.mask(known).fill(false);
    int size = known;
    for (int row = from; row < to; row++) {
      int code = (int) codes.getLong(8L * row);
      if (code < known) {
        seen.set(code);
      } else {
        size = Math.max(size, code + 1);
      }
    }
    int recaptured = seen.count();
    if (size == known) {
      return known;
    }
    return recaptured < MIN_RECAPTURED
        ? Long.MAX_VALUE
        : (long) known * (recaptured + size - known) / recaptured;
  }
}
