package dev.eddy.io.source;

import dev.eddy.io.ReadRequest;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/// A recyclable read into a range of a slab. Its owner calls [#prepare], hands it to a source, and
/// keeps the slab alive and the range untouched until [#finished].
public abstract non-sealed class PendingRead implements ReadRequest {
  private final AtomicBoolean pending = new AtomicBoolean();
  private long position;
  private int length;
  private MemorySegment slab = MemorySegment.NULL;
  private long slabOffset;

  // These belong to the file source while it has the read. They let it queue without allocating.
  @Nullable PendingRead next;
  @Nullable FileSource file;
  int filled;
  int stalls;

  /// Arms this for one read of `length` bytes at `position`, into `slab` at `slabOffset`. Pass the
  /// same object each time for the same slab: reader threads keep their views of it by identity.
  public final void prepare(long position, int length, MemorySegment slab, long slabOffset) {
    // The kernel writes to the raw address, so these checks are all that guards other memory.
    Objects.checkFromIndexSize(slabOffset, length, slab.byteSize());
    if (!slab.isNative() || slab.isReadOnly() || !slab.scope().isAlive()) {
      throw new IllegalArgumentException("a read needs live, writable, native memory to fill");
    }
    if (pending.get()) {
      throw new IllegalStateException("the last read has not finished");
    }
    this.position = position;
    this.length = length;
    this.slab = slab;
    this.slabOffset = slabOffset;
    filled = 0;
    stalls = 0;
    pending.set(true);
  }

  /// Called exactly once for each [#prepare], on any thread, with no lock of the source's held. May
  /// prepare and start this read again. Must not block: other reads wait behind it.
  protected abstract void finished(@Nullable Throwable failure);

  public final MemorySegment slab() {
    return slab;
  }

  public final long slabOffset() {
    return slabOffset;
  }

  @Override
  public final long position() {
    return position;
  }

  @Override
  public final int length() {
    return length;
  }

  @Override
  public final MemorySegment target() {
    requirePending();
    return slab.asSlice(slabOffset, length);
  }

  @Override
  public final void copyFrom(MemorySegment source, long offset) {
    requirePending();
    MemorySegment.copy(source, offset, slab, slabOffset, length);
  }

  /// Does nothing if the read has already finished.
  @Override
  public final void complete() {
    finish(null);
  }

  /// Does nothing if the read has already finished.
  @Override
  public final void fail(Throwable cause) {
    finish(Objects.requireNonNull(cause, "cause"));
  }

  /// The source that accepted this read.
  final FileSource file() {
    return Objects.requireNonNull(file);
  }

  final int remaining() {
    return length - filled;
  }

  private void finish(@Nullable Throwable failure) {
    if (pending.getAndSet(false)) {
      finished(failure);
    }
  }

  private void requirePending() {
    if (!pending.get()) {
      throw new IllegalStateException("this read has already completed or failed");
    }
  }
}
