package dev.eddy.encodings.predicate;

import dev.eddy.memory.BufferPool;

/// A set of decimals held in 16 or 32 bytes. Its members have the values' own width and scale.
public final class WideSet extends SpanSet {
  public WideSet(BufferPool pool) {
    super(pool, SpanOrder.WIDE);
  }
}
