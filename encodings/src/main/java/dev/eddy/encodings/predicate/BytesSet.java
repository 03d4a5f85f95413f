package dev.eddy.encodings.predicate;

import dev.eddy.memory.MemoryAccount;

/// A set of text, binary or UUID values.
public final class BytesSet extends SpanSet {
  public BytesSet(MemoryAccount memory) {
    super(memory, SpanOrder.BYTES);
  }
}
