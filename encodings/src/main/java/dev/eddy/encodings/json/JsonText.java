package dev.eddy.encodings.json;

import static java.util.Objects.requireNonNull;

import dev.eddy.encodings.wire.Corrupt;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Span;
import dev.eddy.memory.Utf8;
import dev.eddy.memory.text.BinaryFormatter;
import dev.eddy.memory.text.TextBuffer;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Views;
import org.jspecify.annotations.Nullable;

/// JSON being written to scratch memory. One thread at a time.
///
/// Growing moves it to a larger span, and leaves the old one valid.
final class JsonText {
  /// The characters that have a short escape, and the letter of each.
  static final String ESCAPED = "\"\\\b\f\n\r\t";

  static final String ESCAPE_LETTERS = "\"\\bfnrt";

  /// [Views#cut] reads this far past the last value.
  private static final int SLACK = 12;

  private @Nullable Scratch scratch;
  private Span bytes = new Span();
  private long size;

  /// Starts afresh, in new scratch memory.
  void start(long expectedBytes, Scratch scratch) {
    this.scratch = scratch;
    bytes = scratch.allocate(expectedBytes + SLACK);
    size = 0;
  }

  /// Starts afresh, in the same memory.
  void clear() {
    size = 0;
  }

  Span bytes() {
    return bytes;
  }

  long size() {
    return size;
  }

  private void reserve(long more) {
    if (size + more + SLACK > bytes.length()) {
      Span grown =
          requireNonNull(scratch)
              .allocate(Math.max(Views.checkBufferSize(size + more), 2 * size) + SLACK);
      grown.copyFrom(0, bytes, 0, size);
      bytes = grown;
    }
  }

  JsonText put(int ascii) {
    reserve(1);
    bytes.setByte(size++, (byte) ascii);
    return this;
  }

  void put(CharSequence ascii) {
    reserve(ascii.length());
    for (int i = 0; i < ascii.length(); i++) {
      bytes.setByte(size++, (byte) ascii.charAt(i));
    }
  }

  void put(TextBuffer json) {
    reserve(json.length());
    json.copyTo(bytes, size);
    size += json.length();
  }

  /// Copies text that is JSON already.
  void put(Span json, long from, long to) {
    reserve(to - from);
    bytes.copyFrom(size, json, from, to - from);
    size += to - from;
  }

  /// Writes a comma, unless an array or object has just been opened.
  void separate() {
    byte last = bytes.getByte(size - 1);
    if (last != '[' && last != '{') {
      put(',');
    }
  }

  void string(Span utf8, long at, long length) {
    Corrupt.unless(Utf8.isValid(utf8, at, length), "a variant's string is not valid UTF-8");
    put('"');
    for (long i = at; i < at + length; i++) {
      escape(utf8.getByte(i) & 0xFF);
    }
    put('"');
  }

  void string(byte[] utf8) {
    put('"');
    for (byte next : utf8) {
      escape(next & 0xFF);
    }
    put('"');
  }

  private void escape(int next) {
    if (next >= ' ' && next != '"' && next != '\\') {
      put(next);
    } else if (ESCAPED.indexOf(next) >= 0) {
      put('\\').put(ESCAPE_LETTERS.charAt(ESCAPED.indexOf(next)));
    } else {
      put("\\u00");
      hex(next);
    }
  }

  private void hex(int unsignedByte) {
    put(Character.forDigit(unsignedByte >>> 4, 16)).put(Character.forDigit(unsignedByte & 15, 16));
  }

  void base64(Span binary, long at, long length) {
    put('"');
    for (long done = 0; done < length; done += 3) {
      int present = (int) Math.min(3, length - done);
      long group = binary.getLongPadded(at + done) & Mask.lowBits(8 * present);
      int bigEndian = Integer.reverseBytes((int) group) >>> 8;
      for (int i = 0; i < 4; i++) {
        put(BinaryFormatter.base64Digit(bigEndian, present, i));
      }
    }
    put('"');
  }
}
