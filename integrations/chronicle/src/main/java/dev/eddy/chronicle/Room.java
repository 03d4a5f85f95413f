package dev.eddy.chronicle;

import static java.util.Objects.requireNonNull;

import java.nio.BufferOverflowException;
import net.openhft.chronicle.bytes.Bytes;

/// Makes room at the end of `Bytes`, for Eddy to copy straight into.
final class Room {
  private Room() {}

  /// Moves the write position past `length` bytes that the caller must fill, and returns where they
  /// begin. Elastic bytes may move, so ask for their address or array afterwards.
  static long take(Bytes<?> out, long length) {
    long offset = out.writePosition();
    if (length <= out.writeRemaining() && out.isElastic()) {
      out.ensureCapacity(offset + length);
    }
    // Checked here, since unchecked bytes do not.
    if (length > out.writeRemaining() || offset + length > out.realCapacity()) {
      throw new BufferOverflowException();
    }
    out.writePosition(offset + length);
    return offset;
  }

  /// As [#take], and returns an offset of [Addresses#ALL].
  static long address(Bytes<?> out, long length) {
    long offset = take(out, length);
    return length == 0 ? 0 : out.addressForWrite(offset);
  }

  static boolean isInArray(Bytes<?> out) {
    return !out.isDirectMemory() && out.underlyingObject() instanceof byte[];
  }

  static byte[] array(Bytes<?> out) {
    return (byte[]) requireNonNull(out.underlyingObject());
  }
}
