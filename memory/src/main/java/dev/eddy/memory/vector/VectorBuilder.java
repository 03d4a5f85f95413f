package dev.eddy.memory.vector;

import dev.eddy.error.LimitReachedException;
import dev.eddy.memory.GrowableBuffer;
import dev.eddy.memory.Mask;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Span;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import java.util.List;

/// Copies rows of flat vectors into pooled buffers that it owns, so that they outlive their source.
///
/// One thread at a time; the finished vector may then be read by many. It can be used again after
/// [#clear] or [#release], and then makes no garbage.
public final class VectorBuilder {
  private final Type type;
  private final GrowableBuffer validityWords;
  private final GrowableBuffer data;

  /// String bytes, or list sizes.
  private final GrowableBuffer extra;

  private final VectorBuilder[] children;
  private final Mask validity = new Mask();
  private final Mask bits = new Mask();
  private final Span readOnlyData = new Span();
  private final Vector vector = new Vector();
  private int length;
  private long stringBytes;
  private boolean hasNulls;

  public VectorBuilder(MemoryAccount memory, Type type) {
    this.type = type;
    validityWords = new GrowableBuffer(memory);
    data = new GrowableBuffer(memory);
    extra = new GrowableBuffer(memory);
    List<Type> childTypes = type.childTypes();
    children = new VectorBuilder[childTypes.size()];
    for (int i = 0; i < children.length; i++) {
      children[i] = new VectorBuilder(memory, childTypes.get(i));
    }
  }

  public int length() {
    return length;
  }

  /// Copies `count` rows of `source`, starting at `from`.
  public void append(Vector source, int from, int count) {
    int at = grow(count);
    Mask valid = source.validity();
    if (valid == null) {
      validity.fill(at, length, true);
    } else {
      validity.copy(at, valid.words(), from, count);
      hasNulls |= valid.count(from, from + count) < count;
    }
    int width = type.width();
    switch (type.shape()) {
      case NULLS -> {}
      case BITS -> bits.copy(at, source.bits().words(), from, count);
      case FIXED ->
          data.span()
              .copyFrom(
                  (long) at * width, source.data(), (long) from * width, (long) count * width);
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

  public void appendNulls(int count) {
    int at = grow(count);
    validity.fill(at, length, false);
    hasNulls |= count > 0;
    switch (type.shape()) {
      case NULLS -> {}
      case BITS -> bits.fill(at, length, false);
      case FIXED, VIEWS ->
          data.span().fill((long) at * type.width(), (long) count * type.width(), 0);
      case STRUCT -> {
        for (VectorBuilder child : children) {
          child.appendNulls(count);
        }
      }
      case LIST -> {
        data.span().fill(4L * at, 4L * count, 0);
        extra.span().fill(4L * at, 4L * count, 0);
      }
      case FIXED_LIST -> children[0].appendNulls(checkLength((long) count * type.listSize()));
    }
  }

  /// Makes room for `count` more rows, and returns the number of the first.
  private int grow(int count) {
    int at = length;
    int grown = checkLength((long) at + count);
    validity.wrap(validityWords.reserve(Mask.byteSize(grown)), grown).clearPadding();
    switch (type.shape()) {
      case BITS -> bits.wrap(data.reserve(Mask.byteSize(grown)), grown).clearPadding();
      case FIXED, VIEWS -> data.reserve((long) grown * type.width());
      case LIST -> {
        data.reserve(4L * grown);
        extra.reserve(4L * grown);
      }
      default -> {}
    }
    length = grown;
    return at;
  }

  /// Returns `values` as a vector's length, or throws if no vector can be that long.
  public static int checkLength(long values) {
    if (values > Integer.MAX_VALUE) {
      throw new LimitReachedException(
          "a batch needs "
              + values
              + " values in one column, above the limit of 2^31 - 1. Use smaller batches.");
    }
    return (int) values;
  }

  /// Copies strings that have no nulls in one go, if their bytes lie close together in one buffer.
  private boolean appendAdjacentStrings(int at, Vector source, int from, int count) {
    Span in = source.data();
    long used = 0;
    int start = Integer.MAX_VALUE;
    int end = 0;
    int buffers = 0;
    for (int row = from; row < from + count; row++) {
      // Masks stand in for branches, which mixed lengths would mispredict.
      int size = in.getInt(16L * row);
      int outside = (Views.INLINE_BYTES - size) >> 31;
      int offset = in.getInt(16L * row + 12);
      buffers |= in.getInt(16L * row + 8) & outside;
      used += size & outside;
      start = Math.min(start, (offset & outside) | ~outside >>> 1);
      end = Math.max(end, (offset + size) & outside);
    }
    long spanned = Math.max(0, end - start);
    if (buffers != 0 || spanned > 2 * used || stringBytes + spanned > Views.MAX_BUFFER_BYTES) {
      return false;
    }
    Span views = data.span();
    views.copyFrom(16L * at, in, 16L * from, 16L * count);
    Span bytes = extra.reserve(stringBytes + spanned);
    if (used > 0) {
      bytes.copyFrom(stringBytes, source.buffer(0), start, spanned);
      int shift = (int) stringBytes - start;
      for (int row = at; row < at + count; row++) {
        int outside = (Views.INLINE_BYTES - views.getInt(16L * row)) >> 31;
        views.setInt(16L * row + 12, views.getInt(16L * row + 12) + (shift & outside));
      }
      stringBytes += spanned;
    }
    return true;
  }

  private void appendStrings(int at, Vector source, int from, int count) {
    if (source.validity() == null && appendAdjacentStrings(at, source, from, count)) {
      return;
    }
    long needed = stringBytes;
    for (int row = from; row < from + count; row++) {
      int size = source.isNull(row) ? 0 : source.byteLength(row);
      needed += size > Views.INLINE_BYTES ? size : 0;
    }
    Span bytes = extra.reserve(Views.checkBufferSize(needed));
    Span views = data.span();
    views.copyFrom(16L * at, source.data(), 16L * from, 16L * count);
    for (int i = 0; i < count; i++) {
      int row = from + i;
      int size = source.byteLength(row);
      if (source.isNull(row)) {
        Views.setEmpty(views, at + i);
      } else if (size > Views.INLINE_BYTES) {
        bytes.copyFrom(stringBytes, source.byteSpan(row), source.byteOffset(row), size);
        views.setLong(16L * (at + i) + 8, stringBytes << 32);
        stringBytes += size;
      }
    }
  }

  private void appendLists(int at, Vector source, int from, int count) {
    VectorBuilder elements = children[0];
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
      data.span().setInt(4L * (at + i), checkLength((long) elements.length + runLength));
      extra.span().setInt(4L * (at + i), size);
      runLength += size;
    }
    elements.append(source.child(0), runStart, runLength);
  }

  /// The rows so far. The vector borrows this builder's buffers, until the next change to it.
  public Vector vector() {
    grow(0);
    vector
        .reset(type, length)
        .setValidity(hasNulls ? validity : null)
        .setBits(bits)
        .setSizes(extra.span());
    vector.setData(readOnlyData.wrap(data.span(), 0, data.capacity()));
    if (type.shape() == Shape.VIEWS) {
      vector.addBuffer(extra.span());
    }
    for (VectorBuilder child : children) {
      vector.addChild(child.vector());
    }
    return vector;
  }

  /// As [#vector], with a promise to change nothing before [#release], so that it can be lent.
  public Vector freeze() {
    validityWords.freeze();
    data.freeze();
    extra.freeze();
    for (VectorBuilder child : children) {
      child.freeze();
    }
    return vector();
  }

  /// The pooled bytes held.
  public long byteSize() {
    long bytes = validityWords.capacity() + data.capacity() + extra.capacity();
    for (VectorBuilder child : children) {
      bytes += child.byteSize();
    }
    return bytes;
  }

  /// About the bytes that the rows so far fill.
  public long usedBytes() {
    long bytes =
        stringBytes + (long) length * (type.shape() == Shape.LIST ? 8 : Math.max(type.width(), 1));
    for (VectorBuilder child : children) {
      bytes += child.usedBytes();
    }
    return bytes;
  }

  /// Forgets the rows, and keeps the buffers.
  public void clear() {
    length = 0;
    stringBytes = 0;
    hasNulls = false;
    for (VectorBuilder child : children) {
      child.clear();
    }
  }

  /// Forgets the rows, and gives the buffers back to the pool.
  public void release() {
    clear();
    validityWords.release();
    data.release();
    extra.release();
    for (VectorBuilder child : children) {
      child.release();
    }
  }
}
