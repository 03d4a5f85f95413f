package dev.eddy.encodings.wire;

import dev.eddy.memory.GrowableBuffer;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Span;

/// Bytes appended to a pooled buffer that it owns. One thread at a time.
public final class ByteOutput {
  private final GrowableBuffer buffer;
  private long length;

  public ByteOutput(MemoryAccount memory) {
    buffer = new GrowableBuffer(memory);
  }

  /// Always the same object. It runs on past [#length].
  public Span span() {
    return buffer.span();
  }

  public long length() {
    return length;
  }

  /// Adds `bytes` bytes for the caller to fill, and returns where they start.
  public long extend(long bytes) {
    buffer.reserve(length + bytes);
    length += bytes;
    return length - bytes;
  }

  /// Adds `bytes` zeros, and returns where they start.
  public long zeros(long bytes) {
    long at = extend(bytes);
    span().fill(at, bytes, 0);
    return at;
  }

  public void putInt(int value) {
    span().setInt(extend(4), value);
  }

  public void putLong(long value) {
    span().setLong(extend(8), value);
  }

  public void put(Span source, long from, long bytes) {
    span().copyFrom(extend(bytes), source, from, bytes);
  }

  public void put(byte[] bytes) {
    span().copyFrom(extend(bytes.length), bytes, 0, bytes.length);
  }

  /// Forgets all but the first `kept` bytes.
  public void truncate(long kept) {
    length = kept;
  }

  /// Forgets the bytes, and gives the buffer back. It can be used again.
  public void release() {
    length = 0;
    buffer.release();
  }
}
