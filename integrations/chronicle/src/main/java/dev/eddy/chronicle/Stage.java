package dev.eddy.chronicle;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.lang.foreign.MemorySegment;
import net.openhft.chronicle.bytes.BytesStore;

/// An array for bytes on their way to or from memory that has no address. One thread at a time.
final class Stage {
  /// Whole files pass through in pieces of this size.
  static final int PIECE_BYTES = 16 * 1024;

  private byte[] array = new byte[256];
  private MemorySegment segment = MemorySegment.ofArray(array);

  /// The array, grown to at least this length.
  byte[] array(int length) {
    if (length > array.length) {
      array = new byte[Math.max(length, 2 * array.length)];
      segment = MemorySegment.ofArray(array);
    }
    return array;
  }

  /// Copies a range of `bytes` to the start of the segment that it returns.
  MemorySegment load(BytesStore<?, ?> bytes, long offset, int length) {
    byte[] target = array(length);
    if (bytes.isDirectMemory() && bytes.sharedMemory()) {
      loadMapped(bytes, offset, length);
    } else if (length > 0 && bytes.read(offset, target, 0, length) != length) {
      throw new IndexOutOfBoundsException("the store lacks " + length + " bytes at " + offset);
    }
    return segment;
  }

  /// Chronicle's bulk read stays in whichever chunk of a mapped file is current, and can crash the
  /// JVM. Single reads find their chunk, and an aligned long never spans two.
  private void loadMapped(BytesStore<?, ?> bytes, long offset, int length) {
    for (int done = 0; done < length; ) {
      if ((offset + done) % Long.BYTES == 0 && length - done >= Long.BYTES) {
        segment.set(JAVA_LONG_UNALIGNED, done, bytes.readLong(offset + done));
        done += Long.BYTES;
      } else {
        array[done] = bytes.readByte(offset + done);
        done++;
      }
    }
  }
}
