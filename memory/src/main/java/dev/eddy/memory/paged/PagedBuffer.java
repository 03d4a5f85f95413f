package dev.eddy.memory.paged;

import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import org.jspecify.annotations.Nullable;

/// A growable off-heap array of fixed-size elements. One thread at a time.
///
/// The first page starts small and doubles until it is full. Later pages are full-sized and never
/// move. No element crosses a page: element `i` lies in `page(i)` at `offset(i)`.
public final class PagedBuffer {
  /// From this mean length, [#gather] copies consecutive elements together.
  private static final int LONG_STRETCH = 16;

  private final Pages pages;
  private final int elementBytes;
  private final int pageShift;
  private final int indexMask;
  private long capacity;
  private int size;

  public PagedBuffer(MemoryAccount memory, int elementBytes) {
    this(memory, elementBytes, Pages.PAGE_BYTES);
  }

  /// @param pageBytes the most that a full page takes, unless one element is larger
  public PagedBuffer(MemoryAccount memory, int elementBytes, int pageBytes) {
    pages = new Pages(memory);
    this.elementBytes = elementBytes;
    int perPage = Integer.highestOneBit(Math.max(1, pageBytes / elementBytes));
    pageShift = Integer.numberOfTrailingZeros(perPage);
    indexMask = perPage - 1;
  }

  public int size() {
    return size;
  }

  /// Grows to at least `count` elements. The new ones are zeros.
  public void grow(int count) {
    int at = size;
    growUninitialized(count);
    for (int part; at < count; at += part) {
      part = Math.min(count - at, restOfPage(at));
      page(at).fill(offset(at), (long) part * elementBytes, 0);
    }
  }

  /// As [#grow], by at most one page. Returns whether it has as many.
  public boolean growTowards(int count) {
    if (size < count) {
      grow(size + Math.min(count - size, restOfPage(size)));
    }
    return size >= count;
  }

  /// Grows to at least `count` elements. The caller must write the new ones before it reads them.
  public void growUninitialized(int count) {
    if (count > capacity) {
      addCapacity(count);
    }
    size = Math.max(size, count);
  }

  private void addCapacity(int count) {
    long perPage = indexMask + 1L;
    if (capacity < perPage) {
      // Powers of two end at exactly one page.
      long first = Math.min(perPage, Long.highestOneBit(2L * count - 1));
      pages.growFirst(first * elementBytes);
      capacity = first;
    }
    for (; capacity < count; capacity += perPage) {
      pages.add(perPage * elementBytes);
    }
  }

  /// The page that holds an element. It is valid until [#release].
  public Span page(int index) {
    return pages.get(index >>> pageShift);
  }

  /// How far an element's index is shifted to give the number of its page.
  public int pageShift() {
    return pageShift;
  }

  public Span pageNumbered(int number) {
    return pages.get(number);
  }

  public int elementBytes() {
    return elementBytes;
  }

  /// Where an element starts in its [#page].
  public long offset(int index) {
    return (long) indexInPage(index) * elementBytes;
  }

  /// The [#offset] of each of `count` elements.
  public void offsets(int[] indexes, int count, int[] offsets) {
    for (int i = 0; i < count; i++) {
      offsets[i] = (indexes[i] & indexMask) * elementBytes;
    }
  }

  int indexInPage(int index) {
    return index & indexMask;
  }

  /// The number of elements from `index` to the end of its page.
  public int restOfPage(int index) {
    return indexMask + 1 - indexInPage(index);
  }

  /// The page that holds every element; null if there are none, or several pages. A hot loop is
  /// faster when it has no page to look up.
  public @Nullable Span onlyPage() {
    return size > 0 && size <= indexMask + 1 ? pages.get(0) : null;
  }

  /// The first four bytes of an element.
  public int getInt(int index) {
    return page(index).getInt(offset(index));
  }

  public void setInt(int index, int value) {
    page(index).setInt(offset(index), value);
  }

  /// The first eight bytes of an element.
  public long getLong(int index) {
    return page(index).getLong(offset(index));
  }

  public void setLong(int index, long value) {
    page(index).setLong(offset(index), value);
  }

  /// Appends `count` elements, copied from `source` at byte `from`.
  public void append(Span source, long from, int count) {
    int at = size;
    growUninitialized(Math.addExact(at, count));
    for (int part; at < size; at += part, from += (long) part * elementBytes) {
      part = Math.min(size - at, restOfPage(at));
      page(at).copyFrom(offset(at), source, from, (long) part * elementBytes);
    }
  }

  /// Copies `count` elements from `index` to `target` at byte `to`.
  public void copyTo(int index, int count, Span target, long to) {
    for (int end = index + count, part; index < end; index += part) {
      part = Math.min(end - index, restOfPage(index));
      target.copyFrom(to, page(index), offset(index), (long) part * elementBytes);
      to += (long) part * elementBytes;
    }
  }

  /// Copies the listed elements to the start of `target`. Elements must have 1, 2 or 4 bytes, or a
  /// multiple of 8.
  public void gather(Rows indexes, Span target) {
    if (indexes.hasAtMostStretches(indexes.count() / LONG_STRETCH)) {
      for (int i = 0, end; i < indexes.count(); i = end) {
        end = indexes.stretchEnd(i);
        copyTo(indexes.get(i), end - i, target, (long) i * elementBytes);
      }
    } else if (elementBytes < 8) {
      gatherNarrow(indexes, target);
    } else {
      Span only = onlyPage();
      for (int at = 0; at < elementBytes; at += 8) {
        if (only == null) {
          gatherWords(indexes, at, target);
        } else {
          gatherWords(only, indexes, at, target);
        }
      }
    }
  }

  private static void gatherInts(Span page, Rows indexes, Span target) {
    for (int i = 0, count = indexes.count(); i < count; i++) {
      target.setInt(4L * i, page.getInt(4L * indexes.get(i)));
    }
  }

  private void gatherNarrow(Rows indexes, Span target) {
    Span only = elementBytes == 4 ? onlyPage() : null;
    if (only != null) {
      gatherInts(only, indexes, target);
      return;
    }
    for (int i = 0, count = indexes.count(); i < count; i++) {
      int index = indexes.get(i);
      target.setAt(elementBytes, i, page(index).signedAt(elementBytes, indexInPage(index)));
    }
  }

  /// Copies the word at byte `at` of each listed element.
  private void gatherWords(Rows indexes, int at, Span target) {
    for (int i = 0, count = indexes.count(); i < count; i++) {
      int index = indexes.get(i);
      target.setLong((long) i * elementBytes + at, page(index).getLong(offset(index) + at));
    }
  }

  private void gatherWords(Span page, Rows indexes, int at, Span target) {
    long width = elementBytes;
    for (int i = 0, count = indexes.count(); i < count; i++) {
      target.setLong(i * width + at, page.getLong(indexes.get(i) * width + at));
    }
  }

  /// Forgets the elements, and keeps the pages.
  public void clear() {
    size = 0;
  }

  /// Forgets the elements, and gives the pages back. It can be used again.
  public void release() {
    size = 0;
    capacity = 0;
    pages.release();
  }
}
