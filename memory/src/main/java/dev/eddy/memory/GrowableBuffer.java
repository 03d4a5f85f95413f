package dev.eddy.memory;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/// Owns one pooled buffer, which it swaps for a larger one on demand. One thread at a time.
///
/// It can be used again after [#release].
public final class GrowableBuffer {
  private final MemoryAccount memory;
  private final Span span = new Span();
  private @Nullable Buffer buffer;

  public GrowableBuffer(MemoryAccount memory) {
    this.memory = memory;
  }

  /// Always the same object, which follows the bytes when they move.
  public Span span() {
    return span;
  }

  /// Makes room for `bytes` bytes, keeping the content, and returns [#span].
  public Span reserve(long bytes) {
    Buffer old = buffer;
    if (old != null && bytes <= old.capacity()) {
      return span;
    }
    Buffer grown = memory.allocate(old == null ? bytes : Math.max(bytes, old.capacity() * 3 / 2));
    grown.view(span, 0, grown.capacity());
    buffer = grown;
    if (old != null) {
      span.copyFrom(0, old.slab(), old.offset(), old.capacity());
      old.release();
    }
    return span;
  }

  public long capacity() {
    return span.length();
  }

  /// Promises that the bytes stay as they are until [#release], so that they can be lent.
  public void freeze() {
    if (buffer != null) {
      buffer.allowLoans();
    }
  }

  public void release() {
    if (buffer != null) {
      span.wrap(MemorySegment.NULL, 0, 0);
      buffer.release();
      buffer = null;
    }
  }
}
