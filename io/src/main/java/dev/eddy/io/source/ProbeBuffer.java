package dev.eddy.io.source;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.zip.CRC32C;

/// Room to look at a file's attributes or its last bytes without garbage. One thread at a time.
final class ProbeBuffer {
  static final int BYTES = 4096;

  final MemorySegment memory = Arena.ofAuto().allocate(BYTES, Long.BYTES);
  private final ByteBuffer view = memory.asByteBuffer();
  private final CRC32C sum = new CRC32C();

  /// A view of the first `length` bytes, until the next call.
  ByteBuffer view(int length) {
    return view.limit(length).position(0);
  }

  /// The CRC32C of the first `length` bytes, which is never negative.
  long checksum(int length) {
    sum.reset();
    sum.update(view(length));
    return sum.getValue();
  }
}
