package dev.eddy.memory.text;

import dev.eddy.memory.Span;
import dev.eddy.memory.vector.Vector;
import java.nio.charset.StandardCharsets;
import java.util.Objects;

/// A flyweight that shows borrowed bytes as characters, for readers that accept only ASCII.
public final class AsciiText implements CharSequence {
  private Span bytes = new Span();
  private long from;
  private int length;

  public AsciiText wrap(Span bytes, long from, int length) {
    this.bytes = bytes;
    this.from = from;
    this.length = length;
    return this;
  }

  public AsciiText wrap(Vector values, int row) {
    return wrap(values.byteSpan(row), values.byteOffset(row), values.byteLength(row));
  }

  /// Drops white space from both ends.
  public AsciiText strip() {
    while (length > 0 && Character.isWhitespace(charAt(length - 1))) {
      length--;
    }
    for (; length > 0 && Character.isWhitespace(charAt(0)); length--) {
      from++;
    }
    return this;
  }

  @Override
  public int length() {
    return length;
  }

  @Override
  public char charAt(int index) {
    return (char) (bytes.getByte(from + Objects.checkIndex(index, length)) & 0xFF);
  }

  /// The character at `index`, or 0 past the end.
  public char peek(int index) {
    return index < length ? charAt(index) : 0;
  }

  @Override
  public CharSequence subSequence(int start, int end) {
    Objects.checkFromToIndex(start, end, length);
    return new AsciiText().wrap(bytes, from + start, end - start);
  }

  /// Decodes the bytes as UTF-8, for messages.
  @Override
  public String toString() {
    return new String(bytes.toArray(from, length), StandardCharsets.UTF_8);
  }
}
