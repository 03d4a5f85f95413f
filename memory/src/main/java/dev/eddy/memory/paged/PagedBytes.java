package dev.eddy.memory.paged;

import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Span;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.Views;

/// An off-heap arena for byte strings, which never move and are freed together. One thread at a
/// time may change it; any may then read it.
///
/// A string is found by its *address*: its page's number in the low half of a long, and its offset
/// there in the high half, as in the second word of a string view.
public final class PagedBytes {
  private static final int FIRST_PAGE_BYTES = 256;

  /// A string of more than this part of a page gets a buffer of its own, so that little of any page
  /// is wasted.
  private static final int SHARED_PART = 8;

  /// With so many rows for each page, lending them all is quicker than looking at the rows.
  private static final int ROWS_PER_LENT_PAGE = 16;

  private final Pages pages;
  private final int pageBytes;

  // The page that is being filled.
  private int current;
  private long used;
  private long room;

  private long nextPageBytes = FIRST_PAGE_BYTES;
  private long byteCount;

  public PagedBytes(MemoryAccount memory) {
    this(memory, Pages.PAGE_BYTES);
  }

  /// @param pageBytes the size that pages grow to
  public PagedBytes(MemoryAccount memory, int pageBytes) {
    this.pageBytes = pageBytes;
    pages = new Pages(memory);
  }

  /// The total length of the strings.
  public long byteCount() {
    return byteCount;
  }

  /// The address that [#allocate] would give, if it needs no new page; or else a negative number.
  public long nextAddress(long bytes) {
    return bytes <= room ? used << 32 | current : -1;
  }

  /// Makes room for a string of at least one byte, and returns its address.
  public long allocate(long bytes) {
    byteCount += bytes;
    if (bytes > room) {
      if (bytes > pageBytes / SHARED_PART) {
        return pages.add(bytes);
      }
      current = pages.add(Math.max(bytes, nextPageBytes));
      used = 0;
      room = pages.get(current).length();
      nextPageBytes = Math.min(2 * room, pageBytes);
    }
    long address = used << 32 | current;
    used += bytes;
    room -= bytes;
    return address;
  }

  public Span page(long address) {
    return pages.get((int) address);
  }

  /// Where a string starts in its [#page].
  public static long offset(long address) {
    return address >>> 32;
  }

  /// Has a vector borrow the pages that it needs. Its long views hold addresses in this arena when
  /// it is passed in, and point to its own buffers afterwards.
  public void lendTo(Vector strings, Scratch scratch) {
    if (strings.bufferCount() == 0 && pages.count() <= strings.length() / ROWS_PER_LENT_PAGE) {
      for (int page = 0; page < pages.count(); page++) {
        strings.addBuffer(pages.get(page));
      }
      return;
    }
    // Each page's number among the vector's buffers. It starts as anything, so each is checked.
    Span numbers = scratch.allocate(4L * pages.count());
    Span views = strings.data();
    for (int row = 0, count = strings.length(); row < count; row++) {
      if (strings.byteLength(row) > Views.INLINE_BYTES) {
        views.setInt(16L * row + 8, bufferNumber(views.getInt(16L * row + 8), numbers, strings));
      }
    }
  }

  private int bufferNumber(int page, Span numbers, Vector strings) {
    int number = numbers.getInt(4L * page);
    if (number < 0
        || number >= strings.bufferCount()
        || strings.buffer(number) != pages.get(page)) {
      number = strings.bufferCount();
      numbers.setInt(4L * page, number);
      strings.addBuffer(pages.get(page));
    }
    return number;
  }

  /// Forgets the strings. If they shared one page, it is kept. If not, the next page will be large
  /// enough for as many, so that an arena that is filled again and again soon stops allocating.
  public void clear() {
    if (pages.count() == 1 && used > 0) {
      room += used;
      used = 0;
      byteCount = 0;
    } else if (byteCount > 0) {
      long bytes = Math.clamp(byteCount, FIRST_PAGE_BYTES, pageBytes);
      release();
      nextPageBytes = bytes;
    }
  }

  /// Forgets the strings, and gives the pages back. It can be used again.
  public void release() {
    pages.release();
    used = 0;
    room = 0;
    byteCount = 0;
    nextPageBytes = FIRST_PAGE_BYTES;
  }
}
