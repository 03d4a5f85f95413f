package dev.eddy.memory.kernel;

import dev.eddy.memory.Span;

/// A flyweight over pairs of lists, where the two of a pair have one size. It borrows its spans.
public final class ListPairs {
  /// The elements of a list are summed in groups of this many bytes, as the widest vector holds.
  static final int GROUP_BYTES = 64;

  /// The elements of each side.
  Span x = new Span();

  Span y = x;

  /// For each pair, as i32 values: where its lists start among those elements, and their size.
  Span xStarts = x;

  Span yStarts = x;
  Span sizes = x;

  public ListPairs wrap(Span x, Span xStarts, Span y, Span yStarts, Span sizes) {
    this.x = x;
    this.xStarts = xStarts;
    this.y = y;
    this.yStarts = yStarts;
    this.sizes = sizes;
    return this;
  }
}
