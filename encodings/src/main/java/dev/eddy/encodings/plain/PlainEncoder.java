package dev.eddy.encodings.plain;

import dev.eddy.encodings.encode.Candidate;
import dev.eddy.encodings.encode.Encoded;
import dev.eddy.encodings.encode.Numbers;
import dev.eddy.encodings.encode.Scheme;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Span;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.Views;

/// Writes values as they are. Nulls are left to the caller.
public final class PlainEncoder {
  private PlainEncoder() {}

  public static Encoded nulls() {
    return new Encoded("vortex.null");
  }

  public static Encoded bools(Mask bits) {
    return new Encoded("vortex.bool")
        .buffer(bits.words(), (bits.length() + 7L) / 8, 1)
        .takingValidity();
  }

  public static Encoded primitives(Span values, int count, int width) {
    return new Encoded("vortex.primitive")
        .buffer(values, (long) count * width, width)
        .takingValidity();
  }

  public static Candidate propose(Numbers numbers, Scratch scratch) {
    int count = numbers.count();
    return new Candidate(
        Scheme.PLAIN,
        Encoded.NODE_BYTES + (long) count * numbers.width(),
        () -> primitives(numbers.narrowed(0, count, scratch), count, numbers.width()));
  }

  /// Copies the strings, so that the file holds no byte that they do not use.
  public static Encoded views(Vector strings, Scratch scratch) {
    int count = strings.length();
    long total = 0;
    for (int row = 0; row < count; row++) {
      total += strings.byteLength(row) > Views.INLINE_BYTES ? strings.byteLength(row) : 0;
    }
    Span bytes = scratch.allocate(Views.checkBufferSize(total));
    Span views = scratch.allocate(16L * count);
    long at = 0;
    for (int row = 0; row < count; row++) {
      int length = strings.byteLength(row);
      if (length <= Views.INLINE_BYTES) {
        Views.set(views, row, strings.data(), 0, strings.byteOffset(row), length);
      } else {
        bytes.copyFrom(at, strings.byteSpan(row), strings.byteOffset(row), length);
        Views.set(views, row, bytes, 0, at, length);
        at += length;
      }
    }
    Encoded array = new Encoded("vortex.varbinview").takingValidity();
    return (total == 0 ? array : array.buffer(bytes, total, 1)).buffer(views, 16L * count, 16);
  }

  public static Encoded extension(Encoded storage) {
    return new Encoded("vortex.ext").child(storage);
  }
}
