package dev.eddy.encodings.predicate;

import dev.eddy.memory.Span;
import dev.eddy.memory.vector.Vector;

/// The order of values that are too long for a 64-bit key, and where a vector keeps their bytes.
public enum SpanOrder {
  /// Text, binary and UUIDs: unsigned bytes, a prefix first.
  BYTES,
  /// Little-endian two's complement integers of 16 or 32 bytes.
  WIDE;

  public Span span(Vector values, int row) {
    return this == BYTES ? values.byteSpan(row) : values.data();
  }

  public long offset(Vector values, int row) {
    return this == BYTES ? values.byteOffset(row) : (long) row * values.type().width();
  }

  public int length(Vector values, int row) {
    return this == BYTES ? values.byteLength(row) : values.type().width();
  }

  public int compare(Vector values, int row, Span key, long keyAt, int keyLength) {
    return compare(
        span(values, row), offset(values, row), length(values, row), key, keyAt, keyLength);
  }

  public int compare(Span a, long aAt, int aLength, Span b, long bAt, int bLength) {
    if (this == BYTES) {
      return Span.compare(a, aAt, aLength, b, bAt, bLength);
    }
    int at = aLength - 8;
    int order = Long.compare(a.getLong(aAt + at), b.getLong(bAt + at));
    while (order == 0 && at > 0) {
      at -= 8;
      order = Long.compareUnsigned(a.getLong(aAt + at), b.getLong(bAt + at));
    }
    return order;
  }
}
