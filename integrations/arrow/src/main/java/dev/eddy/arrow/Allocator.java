package dev.eddy.arrow;

import dev.eddy.error.UnsupportedException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferManager;
import org.apache.arrow.memory.RootAllocator;
import org.jspecify.annotations.Nullable;

/// Memory for Arrow Java, all of which closing frees: it loses track of buffers when it fails part
/// of the way through a batch. One thread at a time.
final class Allocator extends RootAllocator {
  private static final long LIMIT = 16L << 30;

  private final List<ArrowBuf> buffers = new ArrayList<>();

  private Allocator() {
    super(LIMIT);
  }

  /// Throws [UnsupportedException] if the JVM does not let Arrow Java work.
  static Allocator create() {
    Module arrow = RootAllocator.class.getModule();
    if (!ByteBuffer.class.getModule().isOpen("java.nio", arrow)) {
      throw new UnsupportedException(
          "Arrow Java needs the JVM flag --add-opens=java.base/java.nio="
              + (arrow.isNamed() ? arrow.getName() : "ALL-UNNAMED"));
    }
    return new Allocator();
  }

  @Override
  public ArrowBuf buffer(long size, @Nullable BufferManager manager) {
    ArrowBuf buffer = super.buffer(size, manager);
    if (size > 0) {
      buffers.add(buffer);
    }
    return buffer;
  }

  /// Keeps the list of buffers from growing with the file.
  void forgetFreed() {
    buffers.removeIf(buffer -> buffer.refCnt() == 0);
  }

  @Override
  public synchronized void close() {
    forgetFreed();
    buffers.forEach(buffer -> buffer.getReferenceManager().release(buffer.refCnt()));
    buffers.clear();
    super.close();
  }
}
