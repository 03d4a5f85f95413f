package dev.eddy.memory.paged;

import dev.eddy.error.LimitReachedException;
import dev.eddy.memory.Mask;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.compute.ElementRows;
import dev.eddy.memory.compute.VectorContext;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.VectorBuilder;
import dev.eddy.memory.vector.Views;
import java.util.List;

/// A column of any type that grows by appending, and is read in any order. It owns copies of its
/// values, in pages. One thread at a time may change it; any may then read it.
///
/// Use it for rows without limit. [VectorBuilder] is for about a batch of rows that must be
/// contiguous. After a failed append it can only be released.
public final class PagedVector {
  /// A shorter column gets no null bits until it has a null. A longer one keeps them up to date, so
  /// that its first null does not have to clear them all.
  private static final int MAX_ROWS_WITHOUT_NULL_BITS = 1 << 20;

  private final Type type;
  private final PagedBits nulls;

  /// The values of a bool column.
  private final PagedBits bits;

  /// Fixed-width values; string views, which hold addresses in [#strings]; or for each list, an i32
  /// offset and an i32 size.
  private final PagedBuffer data;

  private final PagedBytes strings;
  private final PagedVector[] children;
  private int length;
  private boolean hasNulls;

  public PagedVector(MemoryAccount memory, Type type) {
    this(memory, type, Pages.PAGE_BYTES);
  }

  /// @param pageBytes the size that pages grow to
  public PagedVector(MemoryAccount memory, Type type, int pageBytes) {
    this.type = type;
    nulls = new PagedBits(memory);
    bits = new PagedBits(memory);
    data = new PagedBuffer(memory, type.width() > 0 ? type.width() : 8, pageBytes);
    strings = new PagedBytes(memory, pageBytes);
    List<Type> childTypes = type.childTypes();
    children = new PagedVector[childTypes.size()];
    for (int i = 0; i < children.length; i++) {
      children[i] = new PagedVector(memory, childTypes.get(i), pageBytes);
    }
  }

  public int length() {
    return length;
  }

  /// Copies `count` rows of a flat vector, starting at `from`.
  public void append(Vector source, int from, int count) {
    if (count == 0) {
      return;
    }
    int at = length;
    length = checkLength((long) at + count);
    appendValidity(at, source, from, count);
    switch (type.shape()) {
      case NULLS -> {}
      case BITS -> {
        bits.grow(length);
        bits.setWhere(at, source.bits(), from, count, true);
      }
      case FIXED -> data.append(source.data(), (long) from * type.width(), count);
      case VIEWS -> appendStrings(at, source, from, count);
      case STRUCT -> {
        for (int i = 0; i < children.length; i++) {
          children[i].append(source.child(i), from, count);
        }
      }
      case LIST -> appendLists(at, source, from, count);
      case FIXED_LIST ->
          children[0].append(source.child(0), from * type.listSize(), count * type.listSize());
    }
  }

  private static int checkLength(long values) {
    if (values > Integer.MAX_VALUE) {
      throw new LimitReachedException(
          "a query would hold %d values in one column, above the limit of 2^31 - 1"
              .formatted(values));
    }
    return (int) values;
  }

  private void appendValidity(int at, Vector source, int from, int count) {
    Mask valid = source.validity();
    if (valid != null && valid.count(from, from + count) < count) {
      hasNulls = true;
      nulls.grow(length);
      nulls.setWhere(at, valid, from, count, false);
    } else if (hasNulls || length > MAX_ROWS_WITHOUT_NULL_BITS) {
      nulls.grow(length);
    }
  }

  private void appendStrings(int at, Vector source, int from, int count) {
    data.append(source.data(), 16L * from, count);
    for (int i = 0; i < count; i++) {
      int row = from + i;
      int size = source.byteLength(row);
      if (source.isNull(row)) {
        data.page(at + i).fill(data.offset(at + i), 16, 0);
      } else if (size > Views.INLINE_BYTES) {
        long address = strings.allocate(size);
        strings
            .page(address)
            .copyFrom(
                PagedBytes.offset(address), source.byteSpan(row), source.byteOffset(row), size);
        data.page(at + i).setLong(data.offset(at + i) + 8, address);
      }
    }
  }

  private void appendLists(int at, Vector source, int from, int count) {
    PagedVector elements = children[0];
    data.growUninitialized(length);
    // Neighbouring lists are usually contiguous, and their elements are then copied in one call.
    int runStart = 0;
    int runLength = 0;
    for (int i = 0; i < count; i++) {
      int size = source.isNull(from + i) ? 0 : source.listSize(from + i);
      int offset = source.listOffset(from + i);
      if (size > 0 && offset != runStart + runLength) {
        elements.append(source.child(0), runStart, runLength);
        runStart = offset;
        runLength = 0;
      }
      data.setLong(at + i, (long) size << 32 | checkLength((long) elements.length + runLength));
      runLength += size;
    }
    elements.append(source.child(0), runStart, runLength);
  }

  /// The listed rows as a flat vector in scratch. It borrows the bytes of long strings, which last
  /// until [#clear] or [#release].
  public Vector take(Rows rows, Scratch scratch) {
    int count = rows.count();
    Vector taken = scratch.vector(type, count);
    taken.setValidity(hasNulls ? nulls.gather(rows, false, scratch) : null);
    switch (type.shape()) {
      case NULLS -> taken.setValidity(scratch.mask(count).fill(false));
      case BITS -> taken.setBits(bits.gather(rows, true, scratch));
      case FIXED -> taken.setData(gather(rows, type.width(), scratch));
      case VIEWS -> strings.lendTo(taken.setData(gather(rows, type.width(), scratch)), scratch);
      case STRUCT -> {
        for (PagedVector child : children) {
          taken.addChild(child.take(rows, scratch));
        }
      }
      case LIST -> takeLists(rows, taken, scratch);
      case FIXED_LIST ->
          taken.addChild(children[0].take(ElementRows.of(rows, type.listSize(), scratch), scratch));
    }
    return taken;
  }

  /// As [#take(Rows, Scratch)], through the kernels where the values lie in one page.
  public Vector take(Rows rows, VectorContext w) {
    Span only = type.shape() == Shape.FIXED || type.shape() == Shape.VIEWS ? data.onlyPage() : null;
    if (only == null) {
      return take(rows, w.scratch());
    }
    Vector taken =
        w.scratch()
            .vector(type, rows.count())
            .setValidity(hasNulls ? nulls.gather(rows, false, w.scratch()) : null)
            .setData(Vectors.lookup(type.width(), only, length, rows, w));
    if (type.shape() == Shape.VIEWS) {
      strings.lendTo(taken, w.scratch());
    }
    return taken;
  }

  private Span gather(Rows rows, int width, Scratch scratch) {
    Span values = scratch.allocate((long) rows.count() * width);
    data.gather(rows, values);
    return values;
  }

  private void takeLists(Rows rows, Vector taken, Scratch scratch) {
    int count = rows.count();
    Span lists = gather(rows, 8, scratch);
    taken.setData(scratch.allocate(4L * count)).setSizes(scratch.allocate(4L * count));
    int total = 0;
    for (int i = 0; i < count; i++) {
      int size = lists.getInt(8L * i + 4);
      taken.data().setInt(4L * i, total);
      taken.sizes().setInt(4L * i, size);
      total = VectorBuilder.checkLength((long) total + size);
    }
    Rows elements = scratch.rows(total);
    for (int i = 0; i < count; i++) {
      elements.setRange(taken.listOffset(i), lists.getInt(8L * i), taken.listSize(i));
    }
    taken.addChild(children[0].take(elements, scratch));
  }

  /// Lends one field of a column of structs.
  public PagedVector field(int index) {
    return children[index];
  }

  /// Lends the values of a column of a fixed width.
  public PagedBuffer fixedValues() {
    return data;
  }

  public boolean isNull(int row) {
    return hasNulls && nulls.get(row);
  }

  /// As [Vector#longAt]. A bool gives 0 or 1.
  public long longAt(int row) {
    if (type.shape() == Shape.BITS) {
      return bits.get(row) ? 1 : 0;
    }
    int width = type.width();
    long value = data.page(row).signedAt(width, data.indexInPage(row));
    return type.isUnsigned() ? value & Mask.lowBits(8 * width) : value;
  }

  /// The length in bytes of a string, or of a fixed-width value.
  public int byteLength(int row) {
    return type.shape() == Shape.VIEWS ? data.getInt(row) : type.width();
  }

  /// The span that holds the bytes of a string or a fixed-width value, at [#byteOffset].
  public Span byteSpan(int row) {
    return isLongString(row) ? strings.page(address(row)) : data.page(row);
  }

  public long byteOffset(int row) {
    return isLongString(row)
        ? PagedBytes.offset(address(row))
        : data.offset(row) + (type.shape() == Shape.VIEWS ? 4 : 0);
  }

  private boolean isLongString(int row) {
    return type.shape() == Shape.VIEWS && data.getInt(row) > Views.INLINE_BYTES;
  }

  private long address(int row) {
    return data.page(row).getLong(data.offset(row) + 8);
  }

  /// About the bytes that the rows fill.
  public long usedBytes() {
    long bytes =
        strings.byteCount()
            + (long) length * (type.shape() == Shape.LIST ? 8 : Math.max(type.width(), 1));
    for (PagedVector child : children) {
      bytes += child.usedBytes();
    }
    return bytes;
  }

  /// Forgets the rows, and keeps most of the memory.
  public void clear() {
    length = 0;
    hasNulls = false;
    nulls.clear();
    bits.clear();
    data.clear();
    strings.clear();
    for (PagedVector child : children) {
      child.clear();
    }
  }

  /// Forgets the rows, and gives all memory back. It can be used again.
  public void release() {
    length = 0;
    hasNulls = false;
    nulls.release();
    bits.release();
    data.release();
    strings.release();
    for (PagedVector child : children) {
      child.release();
    }
  }
}
