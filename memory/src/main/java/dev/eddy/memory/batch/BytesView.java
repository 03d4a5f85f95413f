package dev.eddy.memory.batch;

import dev.eddy.data.BinaryColumn;
import dev.eddy.data.DataType;
import dev.eddy.data.StringColumn;
import dev.eddy.memory.Span;
import dev.eddy.memory.Utf8;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Views;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/// The view of string, binary, UUID and variant columns.
public final class BytesView extends ColumnView implements StringColumn, BinaryColumn {
  BytesView(String name, Type type) {
    super(name, type, null);
  }

  @Override
  public int length(int row) {
    checkRow(row);
    return Span.NATIVE.cast(values).get(Span.I32, valuesOffset + 16L * row);
  }

  @Override
  public byte byteAt(int row, int index) {
    int length = length(row);
    Objects.checkIndex(index, length);
    // Every view starts with the value's first four bytes.
    return index < 4 || length <= Views.INLINE_BYTES
        ? Span.NATIVE.cast(values).get(ValueLayout.JAVA_BYTE, valuesOffset + 16L * row + 4 + index)
        : byteOfLongValue(row, index);
  }

  private byte byteOfLongValue(int row, int index) {
    long place = Span.NATIVE.cast(values).get(Span.I64, valuesOffset + 16L * row + 8);
    return vector.buffer((int) place).getByte((place >>> 32) + index);
  }

  @Override
  public int copyTo(int row, MemorySegment target, long offset) {
    int length = length(row);
    Span bytes = vector.byteSpan(row);
    MemorySegment.copy(
        bytes.segment(), bytes.offset() + vector.byteOffset(row), target, offset, length);
    return length;
  }

  @Override
  public int copyTo(int row, byte[] target, int offset) {
    int length = length(row);
    Span bytes = vector.byteSpan(row);
    MemorySegment.copy(
        bytes.segment(),
        ValueLayout.JAVA_BYTE,
        bytes.offset() + vector.byteOffset(row),
        target,
        offset,
        length);
    return length;
  }

  @Override
  public int compare(int row, MemorySegment other, long offset, int length) {
    Objects.checkFromIndexSize(offset, length, other.byteSize());
    int ownLength = length(row);
    Span bytes = vector.byteSpan(row);
    long at = vector.byteOffset(row);
    for (int i = 0, shared = Math.min(ownLength, length); i < shared; i++) {
      int order =
          Byte.compareUnsigned(bytes.getByte(at + i), other.get(ValueLayout.JAVA_BYTE, offset + i));
      if (order != 0) {
        return order;
      }
    }
    return Integer.compare(ownLength, length);
  }

  @Override
  public int compare(int row, CharSequence text) {
    int length = length(row);
    Span bytes = vector.byteSpan(row);
    long start = vector.byteOffset(row);
    int done = 0;
    for (int i = 0; i < text.length(); ) {
      int codePoint = Character.codePointAt(text, i);
      i += Character.charCount(codePoint);
      int encoded = Utf8.encode(codePoint);
      for (int left = Utf8.length(codePoint); left > 0; left--, encoded >>>= 8) {
        int order = done == length ? -1 : (bytes.getByte(start + done++) & 0xFF) - (encoded & 0xFF);
        if (order != 0) {
          return order;
        }
      }
    }
    return length - done;
  }

  @Override
  public byte[] getBytes(int row) {
    byte[] bytes = new byte[length(row)];
    copyTo(row, bytes, 0);
    return bytes;
  }

  @Override
  public String getString(int row) {
    return new String(getBytes(row), StandardCharsets.UTF_8);
  }

  @Override
  public @Nullable UUID getUuid(int row) {
    requireKind(DataType.Kind.UUID, "UUIDs");
    if (isNull(row)) {
      return null;
    }
    ByteBuffer bytes = ByteBuffer.wrap(getBytes(row));
    return new UUID(bytes.getLong(0), bytes.getLong(8));
  }
}
