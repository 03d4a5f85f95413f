package dev.eddy.memory.text;

import dev.eddy.data.BinaryColumn;
import dev.eddy.error.LimitReachedException;
import dev.eddy.memory.Span;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/// UTF-8 under construction. It grows to fit, and otherwise allocates nothing. One thread only.
public final class TextBuffer {
  private static final int MAX_BYTES = Integer.MAX_VALUE - 16;
  private static final long EIGHT_DIGITS = 100_000_000;
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final String HEX_DIGITS = "0123456789abcdef";

  private byte[] bytes = new byte[256];
  private int length;

  public static TextBuffer of(String text) {
    return new TextBuffer().add(text);
  }

  public int length() {
    return length;
  }

  /// The byte at `index`, from 0 to 255.
  public int at(int index) {
    return bytes[index] & 0xFF;
  }

  public TextBuffer clear() {
    return truncate(0);
  }

  public TextBuffer truncate(int newLength) {
    length = newLength;
    return this;
  }

  private void reserve(int more) {
    if (more > bytes.length - length) {
      grow((long) length + more);
    }
  }

  private void grow(long needed) {
    if (needed > MAX_BYTES) {
      throw new LimitReachedException("the text of one row is above the limit of 2 GiB");
    }
    bytes = Arrays.copyOf(bytes, Math.clamp(2L * bytes.length, (int) needed, MAX_BYTES));
  }

  public TextBuffer add(int oneByte) {
    reserve(1);
    bytes[length++] = (byte) oneByte;
    return this;
  }

  public TextBuffer repeat(int oneByte, int count) {
    for (int i = 0; i < count; i++) {
      add(oneByte);
    }
    return this;
  }

  /// Allocates.
  public TextBuffer add(String text) {
    byte[] encoded = text.getBytes(StandardCharsets.UTF_8);
    return add(encoded, 0, encoded.length);
  }

  public TextBuffer addAscii(String text) {
    return addAscii(text, 0, text.length());
  }

  public TextBuffer addAscii(CharSequence text, int from, int to) {
    reserve(to - from);
    for (int i = from; i < to; i++) {
      bytes[length++] = (byte) text.charAt(i);
    }
    return this;
  }

  public TextBuffer add(TextBuffer other) {
    return add(other.bytes, 0, other.length);
  }

  public TextBuffer add(TextBuffer other, int from, int to) {
    return add(other.bytes, from, to);
  }

  private TextBuffer add(byte[] source, int from, int to) {
    reserve(to - from);
    System.arraycopy(source, from, bytes, length, to - from);
    length += to - from;
    return this;
  }

  public TextBuffer add(BinaryColumn column, int row) {
    reserve(column.length(row));
    length += column.copyTo(row, bytes, length);
    return this;
  }

  /// Whether the bytes from `start` on are just those of `other`.
  public boolean hasTail(int start, TextBuffer other) {
    return length - start == other.length
        && Arrays.equals(bytes, start, length, other.bytes, 0, other.length);
  }

  /// Moves the bytes from `start` on to `target`, replacing what it held.
  public TextBuffer moveTail(int start, TextBuffer target) {
    target.clear().add(this, start, length);
    length = start;
    return target;
  }

  /// Appends a number that is not negative, with leading zeros up to `minDigits`.
  public TextBuffer addDigits(long value, int minDigits) {
    if (value < EIGHT_DIGITS && minDigits <= 8) {
      return addFewDigits((int) value, minDigits);
    }
    long high = value / EIGHT_DIGITS;
    return addDigits(high, minDigits - 8).addFewDigits((int) (value - high * EIGHT_DIGITS), 8);
  }

  /// Splits a number into two, four and then eight parts, side by side in one word.
  private TextBuffer addFewDigits(int value, int minDigits) {
    long high = (value * 109_951_163L) >>> 40;
    long fours = high | (value - high * 10_000) << 32;
    long hundreds = (fours * 10_486) >>> 20 & 0x0000_007F_0000_007FL;
    long twos = hundreds | (fours - hundreds * 100) << 16;
    long tens = (twos * 103) >>> 10 & 0x000F_000F_000F_000FL;
    long digits = tens | (twos - tens * 10) << 8;
    int zeros = Long.numberOfTrailingZeros(digits | 1L << (64 - 8 * Math.max(minDigits, 1))) >>> 3;
    reserve(8);
    WORDS.set(bytes, length, (digits | 0x3030_3030_3030_3030L) >>> (8 * zeros));
    length += 8 - zeros;
    return this;
  }

  public TextBuffer addUnsigned(long value, int minDigits) {
    return value >= 0
        ? addDigits(value, minDigits)
        : addDigits(Long.divideUnsigned(value, 10), minDigits - 1)
            .addDigits(Long.remainderUnsigned(value, 10), 1);
  }

  public TextBuffer addSigned(long value, int minDigits) {
    return value < 0 ? add('-').addUnsigned(-value, minDigits) : addDigits(value, minDigits);
  }

  public TextBuffer addHex(int value, int digits) {
    for (int shift = 4 * (digits - 1); shift >= 0; shift -= 4) {
      add(HEX_DIGITS.charAt((value >>> shift) & 15));
    }
    return this;
  }

  /// Puts a decimal point before the last `digits` bytes.
  void insertPoint(int digits) {
    add(0);
    int point = length - 1 - digits;
    System.arraycopy(bytes, point, bytes, point + 1, digits);
    bytes[point] = '.';
  }

  void delete(int index) {
    System.arraycopy(bytes, index + 1, bytes, index, --length - index);
  }

  /// Copies all the bytes to `target`, from `at` on.
  public void copyTo(Span target, long at) {
    target.copyFrom(at, bytes, 0, length);
  }

  /// The code point whose bytes start at `index`, or -1 if they are not well-formed UTF-8.
  public int codePointAt(int index) {
    int lead = at(index);
    if (lead < 0x80) {
      return lead;
    }
    int size = lead < 0xC2 || lead > 0xF4 ? 0 : lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    if (size == 0 || size > length - index) {
      return -1;
    }
    int codePoint = lead & (0x7F >> size);
    for (int i = 1; i < size; i++) {
      if ((at(index + i) & 0xC0) != 0x80) {
        return -1;
      }
      codePoint = (codePoint << 6) | (at(index + i) & 0x3F);
    }
    boolean surrogate = codePoint >= 0xD800 && codePoint <= 0xDFFF;
    return surrogate || codePoint > Character.MAX_CODE_POINT || sizeOf(codePoint) != size
        ? -1
        : codePoint;
  }

  /// The bytes that a result of [#codePointAt] stands for.
  public static int sizeOf(int codePoint) {
    return codePoint < 0x80 ? 1 : codePoint < 0x800 ? 2 : codePoint < 0x10000 ? 3 : 4;
  }

  /// Writes everything out, and forgets it.
  public void drainTo(OutputStream stream) throws IOException {
    int count = length;
    length = 0;
    stream.write(bytes, 0, count);
  }

  @Override
  public String toString() {
    return new String(bytes, 0, length, StandardCharsets.UTF_8);
  }
}
