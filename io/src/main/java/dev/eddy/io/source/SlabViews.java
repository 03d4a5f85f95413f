package dev.eddy.io.source;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.IdentityHashMap;
import java.util.Iterator;

/// The `ByteBuffer` views through which channels fill slabs; a fresh one for each read would be
/// garbage. A view has a position, so each reader thread has its own. A slab's views are all made
/// together, so that its first read is the only one to allocate. Thread-safe.
public final class SlabViews {
  /// A view cannot span 2 GiB, so a slab is seen through windows of this size.
  private static final int WINDOW_BYTES = 1 << 30;

  private final int readers;
  private final int windowBytes;
  final IdentityHashMap<MemorySegment, ByteBuffer[][]> bySlab = new IdentityHashMap<>();

  public SlabViews(int readers) {
    this(readers, WINDOW_BYTES);
  }

  SlabViews(int readers, int windowBytes) {
    this.readers = readers;
    this.windowBytes = windowBytes;
  }

  /// Returns the reader's view of the range, cut short where a window ends.
  public ByteBuffer view(int reader, MemorySegment slab, long offset, int length) {
    ByteBuffer window = windowsOf(slab)[(int) (offset / windowBytes)][reader];
    int begin = (int) (offset % windowBytes);
    return window.limit(begin + Math.min(length, window.capacity() - begin)).position(begin);
  }

  private synchronized ByteBuffer[][] windowsOf(MemorySegment slab) {
    ByteBuffer[][] windows = bySlab.get(slab);
    if (windows == null) {
      forgetFreedSlabs();
      windows = new ByteBuffer[(int) Math.ceilDiv(slab.byteSize(), windowBytes)][readers];
      for (int window = 0; window < windows.length; window++) {
        long begin = (long) window * windowBytes;
        MemorySegment slice = slab.asSlice(begin, Math.min(windowBytes, slab.byteSize() - begin));
        for (int reader = 0; reader < readers; reader++) {
          windows[window][reader] = slice.asByteBuffer();
        }
      }
      bySlab.put(slab, windows);
    }
    return windows;
  }

  private void forgetFreedSlabs() {
    for (Iterator<MemorySegment> slabs = bySlab.keySet().iterator(); slabs.hasNext(); ) {
      if (!slabs.next().scope().isAlive()) {
        slabs.remove();
      }
    }
  }
}
