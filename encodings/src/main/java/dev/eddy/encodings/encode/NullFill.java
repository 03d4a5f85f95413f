package dev.eddy.encodings.encode;

import dev.eddy.memory.Mask;
import dev.eddy.memory.Span;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.Views;

/// Replaces whatever lies under nulls, so that it costs no space and never reaches a file.
public final class NullFill {
  private NullFill() {}

  /// Overwrites the values under the nulls of `values`: a number repeats its neighbour, which
  /// widens no range and breaks no run. Then drops the nulls if the type has none, as in a field of
  /// a null struct.
  public static void apply(Vector values, Scratch scratch) {
    Mask valid = values.validity();
    if (valid == null) {
      return;
    }
    switch (values.type().shape()) {
      case NULLS, STRUCT -> {}
      case BITS -> values.bits().and(valid);
      case FIXED -> repeatNeighbours(values, valid);
      case VIEWS -> {
        for (int row = nextClear(valid, 0); row < valid.length(); row = nextClear(valid, row + 1)) {
          Views.setEmpty(values.data(), row);
        }
      }
      case LIST, FIXED_LIST -> hideElements(values, valid, scratch);
    }
    if (!values.type().isNullable() || valid.count() == valid.length()) {
      values.setValidity(null);
    }
  }

  /// The first clear bit at or after `from`, or the length.
  public static int nextClear(Mask mask, int from) {
    for (int at = from; at < mask.length(); at = (at | 63) + 1) {
      long clear = ~mask.word(at >>> 6) >>> at;
      if (clear != 0) {
        return Math.min(at + Long.numberOfTrailingZeros(clear), mask.length());
      }
    }
    return mask.length();
  }

  private static void repeatNeighbours(Vector values, Mask valid) {
    Span data = values.data();
    int width = Math.min(values.type().width(), 8);
    long words = values.type().width() / width;
    int first = valid.nextSet(0);
    if (first == valid.length()) {
      data.fill(0, words * width * first, 0);
      return;
    }
    for (int row = nextClear(valid, 0); row < valid.length(); row = nextClear(valid, row + 1)) {
      int source = row < first ? first : row - 1;
      for (int word = 0; word < words; word++) {
        data.setAt(width, row * words + word, data.signedAt(width, source * words + word));
      }
    }
  }

  private static void hideElements(Vector lists, Mask valid, Scratch scratch) {
    Mask shown = scratch.mask(lists.child(0).length()).fill(true);
    for (int row = nextClear(valid, 0); row < valid.length(); row = nextClear(valid, row + 1)) {
      shown.fill(lists.listOffset(row), lists.listOffset(row) + lists.listSize(row), false);
    }
    lists.child(0).addNulls(shown, scratch);
  }
}
