package dev.eddy.memory;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.util.Objects;

/// A borrowed run of native bytes, read as little-endian values at byte positions.
///
/// Spans are flyweights: whoever hands one out says how long it stays pointed at the same bytes.
/// The JVM checks each access against the whole underlying segment, which is often a slab shared
/// with other buffers, so code must test untrusted offsets against [#length] itself. With the
/// system property `eddy.checked`, every span is a true slice and the JVM proves that it did.
public final class Span {
  private static final boolean CHECKED = Boolean.getBoolean("eddy.checked");

  /// Casting to the native class keeps accesses fast when the host also uses heap segments.
  public static final Class<? extends MemorySegment> NATIVE = MemorySegment.NULL.getClass();

  private static final ValueLayout.OfByte I8 = ValueLayout.JAVA_BYTE;
  private static final ValueLayout.OfChar U16 =
      ValueLayout.JAVA_CHAR_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);
  public static final ValueLayout.OfShort I16 =
      ValueLayout.JAVA_SHORT_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);
  public static final ValueLayout.OfInt I32 =
      ValueLayout.JAVA_INT_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);
  public static final ValueLayout.OfLong I64 =
      ValueLayout.JAVA_LONG_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);

  private MemorySegment segment = MemorySegment.NULL;
  private long offset;
  private long length;
  private boolean writable;

  /// Points this span at part of a native segment, for reading.
  public Span wrap(MemorySegment segment, long offset, long length) {
    Objects.checkFromIndexSize(offset, length, segment.byteSize());
    this.segment = CHECKED ? segment.asSlice(offset, length) : segment;
    this.offset = CHECKED ? 0 : offset;
    this.length = length;
    this.writable = false;
    return this;
  }

  /// Points this span at part of another, for reading.
  public Span wrap(Span parent, long at, long length) {
    Objects.checkFromIndexSize(at, length, parent.length);
    return wrap(parent.segment, parent.offset + at, length);
  }

  public Span markWritable() {
    writable = true;
    return this;
  }

  /// Whether the holder may overwrite these bytes: true of scratch, false of anything lent.
  public boolean isWritable() {
    return writable;
  }

  public MemorySegment segment() {
    return NATIVE.cast(segment);
  }

  public long offset() {
    return offset;
  }

  public long length() {
    return length;
  }

  public byte getByte(long at) {
    return segment().get(I8, offset + at);
  }

  public short getShort(long at) {
    return segment().get(I16, offset + at);
  }

  public int getInt(long at) {
    return segment().get(I32, offset + at);
  }

  public long getLong(long at) {
    return segment().get(I64, offset + at);
  }

  public void setByte(long at, byte value) {
    segment().set(I8, offset + at, value);
  }

  public void setShort(long at, short value) {
    segment().set(I16, offset + at, value);
  }

  public void setInt(long at, int value) {
    segment().set(I32, offset + at, value);
  }

  public void setLong(long at, long value) {
    segment().set(I64, offset + at, value);
  }

  /// Element `index` of an array of 1, 2, 4 or 8 byte integers, sign-extended.
  public long signedAt(int width, long index) {
    // Every caller shares this method's profile. C2 would leave a rarely seen width as a call to
    // one of the methods above, and a call anywhere in a loop makes all of it several times
    // slower.
    MemorySegment bytes = segment();
    if (width == 8) {
      return bytes.get(I64, offset + index * 8);
    }
    if (width == 4) {
      return bytes.get(I32, offset + index * 4);
    }
    // The JDK's own 16-bit read is such a call until it is hot, so two bytes are read instead.
    long top = bytes.get(I8, offset + index * width + width - 1);
    return width == 1 ? top : top << 8 | (bytes.get(I8, offset + index * 2) & 0xFF);
  }

  /// Stores the low `width` bytes of `value` as element `index`.
  public void setAt(int width, long index, long value) {
    MemorySegment bytes = segment();
    if (width == 8) {
      bytes.set(I64, offset + index * 8, value);
    } else if (width == 4) {
      bytes.set(I32, offset + index * 4, (int) value);
    } else if (width == 2) {
      bytes.set(I16, offset + index * 2, (short) value);
    } else {
      bytes.set(I8, offset + index, (byte) value);
    }
  }

  /// The eight bytes from `at`, with zeros in place of any past the end.
  public long getLongPadded(long at) {
    MemorySegment bytes = segment();
    if (at + 8 <= length) {
      return bytes.get(I64, offset + at);
    }
    long word = 0;
    for (long i = length - 1; i >= at; i--) {
      word = word << 8 | (bytes.get(I8, offset + i) & 0xFF);
    }
    return word;
  }

  public void copyFrom(long at, Span source, long from, long bytes) {
    MemorySegment.copy(source.segment(), source.offset + from, segment(), offset + at, bytes);
  }

  /// Copies from any kind of segment.
  public void copyFrom(long at, MemorySegment source, long from, long bytes) {
    MemorySegment.copy(source, from, segment(), offset + at, bytes);
  }

  public void copyFrom(long at, byte[] source, int from, int bytes) {
    MemorySegment.copy(source, from, segment(), I8, offset + at, bytes);
  }

  public void copyFrom(long at, long[] source, int count) {
    MemorySegment.copy(source, 0, segment(), I64, offset + at, count);
  }

  public void copyFrom(long at, int[] source, int count) {
    MemorySegment.copy(source, 0, segment(), I32, offset + at, count);
  }

  public void copyTo(long at, long[] target, int count) {
    MemorySegment.copy(segment(), I64, offset + at, target, 0, count);
  }

  public void copyTo(long at, int[] target, int count) {
    MemorySegment.copy(segment(), I32, offset + at, target, 0, count);
  }

  public void copyTo(long at, char[] target, int to, int count) {
    MemorySegment.copy(segment(), U16, offset + at, target, to, count);
  }

  public void copyTo(long at, byte[] target, int to, int count) {
    MemorySegment.copy(segment(), I8, offset + at, target, to, count);
  }

  /// Copies bytes to a new heap array: for metadata and conveniences, never for rows in bulk.
  public byte[] toArray(long at, int bytes) {
    Objects.checkFromIndexSize(at, bytes, length);
    byte[] copy = new byte[bytes];
    MemorySegment.copy(segment, I8, offset + at, copy, 0, bytes);
    return copy;
  }

  /// Fills `bytes` bytes from `at` with repeats of the eight bytes of `pattern`.
  public void fill(long at, long bytes, long pattern) {
    long seeded = Math.min(bytes, 128);
    int done = 0;
    for (; done + 8 <= seeded; done += 8) {
      setLong(at + done, pattern);
    }
    for (; done < seeded; done++) {
      setByte(at + done, (byte) (pattern >>> (8 * done)));
    }
    repeat(at, seeded, bytes);
  }

  /// Repeats the `period` bytes at `at` until they cover `bytes` bytes.
  public void repeat(long at, long period, long bytes) {
    for (long done = period; done < bytes; done *= 2) {
      copyFrom(at + done, this, at, Math.min(done, bytes - done));
    }
  }

  /// Orders two byte strings as unsigned bytes, a prefix first.
  public static int compare(Span a, long aAt, int aLength, Span b, long bAt, int bLength) {
    int shared = Math.min(aLength, bLength);
    int i = 0;
    for (; i + 8 <= shared; i += 8) {
      long x = a.getLong(aAt + i);
      long y = b.getLong(bAt + i);
      if (x != y) {
        return Long.compareUnsigned(Long.reverseBytes(x), Long.reverseBytes(y));
      }
    }
    for (; i < shared; i++) {
      int order = (a.getByte(aAt + i) & 0xFF) - (b.getByte(bAt + i) & 0xFF);
      if (order != 0) {
        return order;
      }
    }
    return Integer.compare(aLength, bLength);
  }
}
