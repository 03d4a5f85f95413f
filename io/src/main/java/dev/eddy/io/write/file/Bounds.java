package dev.eddy.io.write.file;

import dev.eddy.data.DataType.Kind;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.Utf8;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.Views;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/// Cuts string bounds short, so that a zone's statistics stay small whatever its values.
final class Bounds {
  static final int MAX_BYTES = 64;

  private Bounds() {}

  /// One row of `values`, with no more of a string than decides its bound.
  static Vector candidate(Vector values, int row, Workspace w) {
    if (values.type().shape() == Shape.VIEWS) {
      return string(
          values.type(),
          values.byteSpan(row),
          values.byteOffset(row),
          Math.min(values.byteLength(row), MAX_BYTES + 1),
          w.scratch());
    }
    Rows one = w.scratch().rows(1);
    one.set(0, row);
    return Vectors.take(values, one, w);
  }

  static boolean isTooLong(Vector values, int row) {
    return values.type().shape() == Shape.VIEWS && values.byteLength(row) > MAX_BYTES;
  }

  /// A prefix of a string that is too long.
  static Vector below(Vector strings, int row, Scratch scratch) {
    return string(
        strings.type(),
        strings.byteSpan(row),
        strings.byteOffset(row),
        prefixLength(strings, row),
        scratch);
  }

  private static int prefixLength(Vector strings, int row) {
    int length = MAX_BYTES;
    while (strings.type().kind() == Kind.UTF8
        && (strings.byteSpan(row).getByte(strings.byteOffset(row) + length) & 0xC0) == 0x80) {
      length--;
    }
    return length;
  }

  /// A short string above every one that starts as this one does; a null if there is none.
  static Vector above(Vector strings, int row, Scratch scratch) {
    byte[] prefix =
        strings.byteSpan(row).toArray(strings.byteOffset(row), prefixLength(strings, row));
    byte[] bound = strings.type().kind() == Kind.UTF8 ? nextText(prefix) : nextBytes(prefix);
    if (bound.length == 0) {
      return Vectors.nulls(strings.type(), 1, scratch);
    }
    Span bytes = scratch.allocate(bound.length);
    bytes.copyFrom(0, bound, 0, bound.length);
    return string(strings.type(), bytes, 0, bound.length, scratch);
  }

  /// Raises the last byte that can be raised, and drops the rest.
  private static byte[] nextBytes(byte[] prefix) {
    int length = prefix.length;
    while (length > 0 && ++prefix[length - 1] == 0) {
      length--;
    }
    return Arrays.copyOf(prefix, length);
  }

  /// Raises the last code point that can be raised without growing, and drops the rest.
  private static byte[] nextText(byte[] prefix) {
    String text = new String(prefix, StandardCharsets.UTF_8);
    for (int end = text.length(); end > 0; ) {
      int point = text.codePointBefore(end);
      end -= Character.charCount(point);
      if (point != Character.MAX_CODE_POINT
          && point + 1 != Character.MIN_SURROGATE
          && Utf8.length(point + 1) == Utf8.length(point)) {
        return (text.substring(0, end) + Character.toString(point + 1))
            .getBytes(StandardCharsets.UTF_8);
      }
    }
    return new byte[0];
  }

  private static Vector string(Type type, Span bytes, long from, int length, Scratch scratch) {
    Vector one = scratch.fixed(type, 1).addBuffer(bytes);
    Views.set(one.data(), 0, bytes, 0, from, length);
    return one;
  }
}
