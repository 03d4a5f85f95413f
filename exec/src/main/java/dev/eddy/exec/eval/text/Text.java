package dev.eddy.exec.eval.text;

import dev.eddy.exec.eval.node.ExprNode;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Span;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.Views;
import java.nio.charset.StandardCharsets;

/// A flyweight over one string of a vector. Its positions are offsets in [#bytes].
///
/// A file may hold text that is not UTF-8, so no method relies on that to stay within the string.
public final class Text {
  static final long HIGH_BITS = 0x8080808080808080L;
  private static final long LOW_BITS = 0x0101010101010101L;
  private static final int REPLACEMENT = 0xFFFD;

  private Span bytes = new Span();
  private long start;
  private long end;

  /// The number of [#bytes] among the vector's buffers, unless the string is inline.
  private int buffer;

  /// Borrows a row of `values`, which may be compact.
  public Text wrap(Vector values, int row) {
    long view = 16L * ExprNode.compactRow(values, row);
    int length = values.data().getInt(view);
    if (length <= Views.INLINE_BYTES) {
      bytes = values.data();
      start = view + 4;
    } else {
      buffer = values.data().getInt(view + 8);
      bytes = values.buffer(buffer);
      start = values.data().getInt(view + 12);
    }
    end = start + length;
    return this;
  }

  public Span bytes() {
    return bytes;
  }

  public long start() {
    return start;
  }

  public long end() {
    return end;
  }

  int byteLength() {
    return (int) (end - start);
  }

  boolean isEmpty() {
    return start == end;
  }

  /// Makes a row of `result` view part of this. `result` must have the buffers of this one's
  /// vector.
  void lend(long from, long to, Vector result, int row) {
    Views.set(result.data(), row, bytes, buffer, from, (int) (to - from));
  }

  private boolean continues(long at) {
    return (bytes.getByte(at) & 0xC0) == 0x80;
  }

  /// Where the code point at `at` ends.
  long next(long at) {
    long next = at + 1;
    while (next < end && continues(next)) {
      next++;
    }
    return next;
  }

  /// Where the code point before `at` starts.
  long previous(long at) {
    long previous = at - 1;
    while (previous > start && continues(previous)) {
      previous--;
    }
    return previous;
  }

  /// The position `count` code points after `from`, or the end. A negative count stays at `from`.
  long skip(long from, long count) {
    if (count >= end - from) {
      return end;
    }
    long at = from;
    for (long left = count; left > 0 && at < end; ) {
      int ascii = Long.numberOfTrailingZeros(bytes.getLongPadded(at) & HIGH_BITS) >>> 3;
      long step = Math.min(ascii, left);
      at = step > 0 ? at + step : next(at);
      left -= Math.max(step, 1);
    }
    return Math.min(at, end);
  }

  /// The number of code points.
  int length() {
    return lengthBefore(end);
  }

  int lengthBefore(long to) {
    return codePoints(bytes, start, (int) (to - start));
  }

  static int codePoints(Span bytes, long from, int length) {
    int continuations = 0;
    for (long at = 0; at < length; at += 8) {
      long word = bytes.getLongPadded(from + at) & Mask.lowBits(8 * (int) Math.min(8, length - at));
      continuations += Long.bitCount(word & ~(word << 1) & HIGH_BITS);
    }
    return length - continuations;
  }

  int codePointAt(long at) {
    int lead = bytes.getByte(at);
    if (lead >= 0) {
      return lead;
    }
    long size = next(at) - at;
    if (size < 2 || size > 4) {
      return REPLACEMENT;
    }
    int codePoint = lead & (0x7F >> size);
    for (int i = 1; i < size; i++) {
      codePoint = codePoint << 6 | (bytes.getByte(at + i) & 0x3F);
    }
    return Character.isValidCodePoint(codePoint) ? codePoint : REPLACEMENT;
  }

  /// Whether `other` stands at `at`, which may be any position.
  boolean hasAt(long at, Text other) {
    int length = other.byteLength();
    return at >= start
        && at + length <= end
        && Span.compare(bytes, at, length, other.bytes, other.start, length) == 0;
  }

  /// Where `wanted` first stands from `from` on, or -1. It tries eight positions at a time, by the
  /// first and the last byte.
  long indexOf(Text wanted, long from) {
    int length = wanted.byteLength();
    if (length == 0) {
      return from;
    }
    long first = LOW_BITS * (wanted.bytes.getByte(wanted.start) & 0xFF);
    long last = LOW_BITS * (wanted.bytes.getByte(wanted.end - 1) & 0xFF);
    for (long at = from; at + length <= end; at += 8) {
      long differs =
          (bytes.getLongPadded(at) ^ first) | (bytes.getLongPadded(at + length - 1) ^ last);
      for (long hits = (differs - LOW_BITS) & ~differs & HIGH_BITS; hits != 0; hits &= hits - 1) {
        long candidate = at + (Long.numberOfTrailingZeros(hits) >>> 3);
        if (hasAt(candidate, wanted)) {
          return candidate;
        }
      }
    }
    return -1;
  }

  /// Where the piece that starts at `from` ends. An empty separator cuts after each code point.
  long pieceEnd(Text separator, long from) {
    long found = !separator.isEmpty() ? indexOf(separator, from) : from < end ? next(from) : end;
    return found < 0 ? end : found;
  }

  /// The number of pieces that `separator` cuts this into, which is at least one.
  int pieceCount(Text separator) {
    int count = 1;
    for (long at = pieceEnd(separator, start);
        at < end;
        at = pieceEnd(separator, at + separator.byteLength())) {
      count++;
    }
    return count;
  }

  @Override
  public String toString() {
    return new String(bytes.toArray(start, byteLength()), StandardCharsets.UTF_8);
  }
}
