package dev.eddy.memory;

import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicBoolean;

/// Bytes of a [BufferPool] that stay alive and unchanged until this is closed, even if their owner
/// moves on or the pool closes. They can therefore be handed to code that reads by raw address. Any
/// thread may close it.
public final class Loan implements AutoCloseable {
  private final BufferPool pool;
  private final Buffer buffer;
  private final MemorySegment bytes;
  private final AtomicBoolean open = new AtomicBoolean(true);

  Loan(BufferPool pool, Buffer buffer, MemorySegment bytes) {
    this.pool = pool;
    this.buffer = buffer;
    this.bytes = bytes;
  }

  public MemorySegment bytes() {
    return bytes;
  }

  @Override
  public void close() {
    if (open.getAndSet(false)) {
      pool.endLoan(buffer);
    }
  }
}
