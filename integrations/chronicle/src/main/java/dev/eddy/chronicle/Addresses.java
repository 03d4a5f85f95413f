package dev.eddy.chronicle;

import java.lang.foreign.MemorySegment;
import net.openhft.chronicle.bytes.BytesStore;
import net.openhft.chronicle.bytes.MappedBytesStore;

/// Turns Chronicle's raw addresses into offsets of a segment, where the JVM allows that. The
/// segment checks nothing, so callers check their ranges.
final class Addresses {
  private static final boolean IS_ALLOWED = Addresses.class.getModule().isNativeAccessEnabled();

  /// An address is its own offset.
  @SuppressWarnings("restricted")
  static final MemorySegment ALL =
      IS_ALLOWED ? MemorySegment.NULL.reinterpret(Long.MAX_VALUE) : MemorySegment.NULL;

  private Addresses() {}

  /// Whether the bytes are one run of native memory in [#ALL]. A mapped file is not: it comes in
  /// chunks, and may shrink.
  static boolean reach(BytesStore<?, ?> bytes) {
    return IS_ALLOWED
        && bytes.isDirectMemory()
        && !bytes.sharedMemory()
        && !(bytes.bytesStore() instanceof MappedBytesStore);
  }
}
