package dev.eddy.encodings.predicate;

import dev.eddy.memory.MemoryAccount;

/// A set of decimals held in 16 or 32 bytes. Its members have the values' own width and scale.
public final class WideSet extends SpanSet {
  public WideSet(MemoryAccount memory) {
    super(memory, SpanOrder.WIDE);
  }
}
