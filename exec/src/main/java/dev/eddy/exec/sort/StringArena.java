package dev.eddy.exec.sort;

import dev.eddy.exec.sort.StringPages.Page;
import dev.eddy.memory.Span;
import dev.eddy.memory.paged.Pages;
import org.jspecify.annotations.Nullable;

/// Owns the bytes of strings that are too long for their views. Each can be read up to
/// [Block#SLACK] bytes past its end. One thread at a time.
final class StringArena {
  private static final int FIRST_PAGE_BYTES = 1024;

  /// A longer string may get a page of its own, so that little of any page is wasted.
  private static final int MAX_SHARED_BYTES = Pages.PAGE_BYTES / 8;

  private final StringPages pages;
  private @Nullable Page owned;

  /// The address of the first free byte of the page that is being filled.
  private long next;

  private long room;
  private long nextPageBytes = FIRST_PAGE_BYTES;
  private long byteCount;

  StringArena(StringPages pages) {
    this.pages = pages;
  }

  /// The total length of the strings.
  long byteCount() {
    return byteCount;
  }

  /// Makes room for a string, and returns its address.
  long allocate(long bytes) {
    if (bytes > room) {
      if (bytes > MAX_SHARED_BYTES) {
        byteCount += bytes;
        return addPage(bytes + Block.SLACK);
      }
      long pageBytes = Math.max(bytes + Block.SLACK, nextPageBytes);
      next = addPage(pageBytes);
      room = pageBytes - Block.SLACK;
      nextPageBytes = Math.min(2 * pageBytes, Pages.PAGE_BYTES);
    }
    long address = next;
    extend(bytes);
    return address;
  }

  private int addPage(long bytes) {
    Page page = pages.take();
    own(page);
    page.buffer.reserve(bytes);
    return page.number;
  }

  private void own(Page page) {
    page.owner = this;
    page.next = owned;
    owned = page;
  }

  /// The free bytes that follow the last allocation, which is at `address`.
  long roomAfter(long address) {
    return (int) address == (int) next ? room : 0;
  }

  /// Adds at most [#roomAfter] bytes to the last allocation.
  void extend(long bytes) {
    next += bytes << 32;
    room -= bytes;
    byteCount += bytes;
  }

  void write(long address, Span source, long from, long bytes) {
    pages.spans()[(int) address].copyFrom(address >>> 32, source, from, bytes);
  }

  /// Copies a string of another arena, and returns its address here.
  long addCopy(Span source, long from, int length) {
    long address = allocate(length);
    Span page = pages.spans()[(int) address];
    for (int at = 0; at < length; at += 8) {
      page.setLong((address >>> 32) + at, source.getLong(from + at));
    }
    return address;
  }

  boolean owns(long address) {
    return pages.page((int) address).owner == this;
  }

  /// Takes over another arena's strings, and leaves it empty.
  void adopt(StringArena other) {
    for (Page page; (page = other.owned) != null; ) {
      other.owned = page.next;
      own(page);
    }
    byteCount += other.byteCount;
    other.release();
  }

  /// Forgets the strings, and gives the pages back. It can be used again.
  void release() {
    for (Page page; (page = owned) != null; ) {
      owned = page.next;
      pages.release(page);
    }
    room = 0;
    byteCount = 0;
    nextPageBytes = FIRST_PAGE_BYTES;
  }
}
