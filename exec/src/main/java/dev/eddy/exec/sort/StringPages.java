package dev.eddy.exec.sort;

import dev.eddy.memory.GrowableBuffer;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Span;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// Numbers the pages of all the [StringArena]s of one sort, so that a string's *address* means the
/// same to every thread. Thread-safe.
///
/// An address has the page's number in its low half and the offset in its high half, as the second
/// word of a string view does.
final class StringPages {
  /// Belongs to one arena at a time, or is free.
  static final class Page {
    final int number;
    final GrowableBuffer buffer;
    @Nullable StringArena owner;
    @Nullable Page next;

    private Page(int number, MemoryAccount memory) {
      this.number = number;
      buffer = new GrowableBuffer(memory);
    }
  }

  private final MemoryAccount memory;

  // A thread reads only the elements of pages that it took, or was handed.
  private volatile Span[] spans = {};
  private volatile Page[] pages = {};

  // Guarded by this.
  private int count;
  private @Nullable Page free;

  StringPages(MemoryAccount memory) {
    this.memory = memory;
  }

  /// The bytes of each page, by number. It covers the pages that have been taken so far.
  Span[] spans() {
    return spans;
  }

  Page page(int number) {
    return pages[number];
  }

  /// A page with no memory yet.
  synchronized Page take() {
    Page page = free;
    if (page != null) {
      free = page.next;
      return page;
    }
    page = new Page(count, memory);
    if (count == spans.length) {
      spans = Arrays.copyOf(spans, 2 * count + 1);
      pages = Arrays.copyOf(pages, spans.length);
    }
    spans[count] = page.buffer.span();
    pages[count++] = page;
    return page;
  }

  void release(Page page) {
    page.buffer.release();
    synchronized (this) {
      page.next = free;
      free = page;
    }
  }
}
