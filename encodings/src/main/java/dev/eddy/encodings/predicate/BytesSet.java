package dev.eddy.encodings.predicate;

import dev.eddy.memory.BufferPool;

/// A set of text, binary or UUID values.
public final class BytesSet extends SpanSet {
  public BytesSet(BufferPool pool) {
    super(pool, SpanOrder.BYTES);
  }
}
