package dev.eddy.encodings.wire;

import dev.eddy.error.LimitReachedException;
import dev.eddy.memory.Span;
import dev.eddy.memory.Utf8;
import dev.eddy.memory.type.Type;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/// Reads one protobuf message, checking every position. Borrows its bytes. One thread at a time.
///
/// It is a cursor over the fields, with shorthands that find the last occurrence of one.
public final class Proto {
  private static final int VARINT = 0;
  private static final int EIGHT_BYTES = 1;
  private static final int BYTES = 2;
  private static final int FOUR_BYTES = 5;

  private final Span bytes;
  private final long start;
  private final long end;
  private long position;
  private int field;
  private boolean delimited;
  private long value;

  public Proto(Span bytes) {
    this(bytes, 0, bytes.length());
  }

  public Proto(Span bytes, long start, long length) {
    this.bytes = bytes;
    this.start = start;
    this.end = start + length;
    position = start;
  }

  public boolean isEmpty() {
    return start == end;
  }

  /// Goes back to before the first field.
  public Proto rewind() {
    position = start;
    return this;
  }

  /// Moves to the next field, and returns false at the end.
  public boolean next() {
    if (position == end) {
      return false;
    }
    long key = varint();
    field = (int) Math.min(key >>> 3, Integer.MAX_VALUE);
    delimited = (key & 7) == BYTES;
    switch ((int) key & 7) {
      case VARINT -> value = varint();
      case EIGHT_BYTES -> value = bytes.getLong(skip(8));
      case FOUR_BYTES -> value = Integer.toUnsignedLong(bytes.getInt(skip(4)));
      case BYTES -> {
        value = varint();
        skip(value);
      }
      default -> throw Corrupt.because("a metadata field has the unknown wire type " + (key & 7));
    }
    return true;
  }

  /// Whether a packed run of varints has more to give.
  public boolean hasMore() {
    return position < end;
  }

  public long varint() {
    long result = 0;
    for (int shift = 0; shift < 64; shift += 7) {
      byte next = bytes.getByte(skip(1));
      result |= (next & 0x7FL) << shift;
      if (next >= 0) {
        return result;
      }
    }
    throw Corrupt.because("a metadata number is longer than 64 bits");
  }

  private long skip(long count) {
    Corrupt.unless(count >= 0 && count <= end - position, "a metadata field is cut short");
    position += count;
    return position - count;
  }

  public int field() {
    return field;
  }

  public boolean isDelimited() {
    return delimited;
  }

  /// The current field, as a number.
  public long value() {
    Corrupt.unless(!delimited, "a metadata field holds bytes in place of a number");
    return value;
  }

  /// Where the current field's bytes start, within the span that the outermost message was given.
  public long bytesAt() {
    Corrupt.unless(delimited, "a metadata field holds a number in place of bytes");
    return position - value;
  }

  public Span bytes() {
    return new Span().wrap(bytes, bytesAt(), value);
  }

  public Proto message() {
    return new Proto(bytes, bytesAt(), value);
  }

  /// Moves to the last occurrence of a field, and returns false if there is none.
  public boolean find(int wanted) {
    long last = -1;
    rewind();
    for (long at = position; next(); at = position) {
      last = field == wanted ? at : last;
    }
    position = last < 0 ? end : last;
    return next();
  }

  /// A numeric field; 0 if absent.
  public long number(int wanted) {
    return find(wanted) ? value() : 0;
  }

  /// A numeric field that counts or locates values, and so fits an int; 0 if absent.
  public int count(int wanted) {
    long count = number(wanted);
    if (count < 0 || count > Integer.MAX_VALUE) {
      throw new LimitReachedException(
          "an array claims "
              + Long.toUnsignedString(count)
              + " values, above the limit of 2^31 - 1");
    }
    return (int) count;
  }

  public @Nullable Proto message(int wanted) {
    return find(wanted) ? message() : null;
  }

  /// A field that names an integer type; u8 if absent.
  public Type integerType(int wanted) {
    Type type = Primitives.byNumber(number(wanted));
    Corrupt.unless(type.isInteger(), "codes, offsets or lengths are declared as floats");
    return type;
  }

  /// Decodes UTF-8 text.
  public static String text(Span bytes) {
    Corrupt.unless(Utf8.isValid(bytes, 0, bytes.length()), "a name is not valid UTF-8");
    return new String(bytes.toArray(0, (int) bytes.length()), StandardCharsets.UTF_8);
  }
}
