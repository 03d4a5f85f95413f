package dev.eddy.encodings.pco;

import dev.eddy.encodings.wire.Corrupt;
import dev.eddy.memory.Span;

/// A position in a little-endian stream of bits. Borrows its bytes.
final class Bits {
  private Span bytes = new Span();
  private long end;
  private long position;

  /// Starts on the first `length` bytes of `bytes`.
  void open(Span bytes, long length) {
    this.bytes = bytes;
    end = 8 * length;
    position = 0;
  }

  /// A word with its lowest `count` bits set, for `count` from 0 to 64.
  static long mask(int count) {
    return (1L << (count >> 1) << (count - (count >> 1))) - 1;
  }

  Span bytes() {
    return bytes;
  }

  long position() {
    return position;
  }

  void moveTo(long position) {
    Corrupt.unless(position <= end, "a pco chunk or page is cut short");
    this.position = position;
  }

  /// The next `count` bits, from 0 to 64.
  long read(int count) {
    long at = position;
    moveTo(at + count);
    long low = bytes.getLongPadded(at >>> 3) >>> (at & 7);
    long high = bytes.getLongPadded((at >>> 3) + 8) << 1 << (63 - (at & 7));
    return (low | high) & mask(count);
  }

  int readInt(int count) {
    return (int) read(count);
  }

  /// Moves on to a whole byte, over bits that must be zero.
  void align() {
    Corrupt.unless(read((int) -position & 7) == 0, "a pco chunk or page has stray bits");
  }
}
