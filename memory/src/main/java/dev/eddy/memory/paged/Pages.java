package dev.eddy.memory.paged;

import dev.eddy.memory.GrowableBuffer;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Span;
import java.util.Arrays;

/// Owns a list of pooled buffers. Their descriptors outlive [#release], so growing to the same size
/// again makes no garbage. One thread at a time may change it; any may then read it.
public final class Pages {
  /// The size of a full page. It is small enough to find room in a fragmented pool, and to be
  /// cleared or rehashed in a fraction of a millisecond.
  public static final int PAGE_BYTES = 256 << 10;

  private static final int MAX_LARGE_PAGE_BYTES = 8 << 20;

  private static final GrowableBuffer[] NO_BUFFERS = {};
  private static final Span[] NO_SPANS = {};

  private final MemoryAccount memory;
  private GrowableBuffer[] buffers = NO_BUFFERS;

  /// The span of each buffer, which saves a load on every access.
  private Span[] spans = NO_SPANS;

  private int count;

  Pages(MemoryAccount memory) {
    this.memory = memory;
  }

  /// The size of a full page of state that rows visit in any order, which is far quicker within one
  /// page: see [PageOrder]. It is a small part of the memory limit, so that it too finds room.
  public static int largePageBytes(MemoryAccount memory) {
    return Math.clamp(
        Long.highestOneBit(memory.pool().limit() / 64), PAGE_BYTES, MAX_LARGE_PAGE_BYTES);
  }

  int count() {
    return count;
  }

  Span get(int page) {
    return spans[page];
  }

  /// Adds a page of at least `bytes` bytes, not zeroed, and returns its number.
  int add(long bytes) {
    if (count == buffers.length) {
      addDescriptors();
    }
    buffers[count].reserve(bytes);
    return count++;
  }

  private void addDescriptors() {
    buffers = Arrays.copyOf(buffers, Math.max(1, 2 * count));
    spans = Arrays.copyOf(spans, buffers.length);
    for (int page = count; page < buffers.length; page++) {
      buffers[page] = new GrowableBuffer(memory);
      spans[page] = buffers[page].span();
    }
  }

  /// Moves the first page to a buffer of at least `bytes` bytes. Its span follows it.
  void growFirst(long bytes) {
    if (count == 0) {
      add(bytes);
    } else {
      buffers[0].reserve(bytes);
    }
  }

  void release() {
    while (count > 0) {
      buffers[--count].release();
    }
  }
}
