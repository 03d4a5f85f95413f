package dev.eddy.io.source;

import dev.eddy.error.EddyIoException;
import dev.eddy.io.ReadRequest;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/// A file that is already in memory. Borrows the segment, and never closes its arena. Each read is
/// copied on the thread that asks for it.
public final class MemorySource implements LocalSource {
  private final String name;
  private final MemorySegment bytes;
  private final boolean readableInPlace;
  private volatile boolean closed;

  public MemorySource(MemorySegment bytes) {
    this("memory", bytes);
  }

  public MemorySource(String name, MemorySegment bytes) {
    this.name = name;
    this.bytes = bytes;
    // A thread that never runs. A segment that it may access is not confined to any one thread.
    this.readableInPlace =
        bytes.isNative() && !bytes.isMapped() && bytes.isAccessibleBy(new Thread("unstarted"));
  }

  /// The bytes themselves if kernels may read them where they lie, or null if they must be copied.
  /// Heap segments would slow the kernels down, and a mapped file that shrinks would kill the JVM.
  public @Nullable MemorySegment inPlace() {
    return readableInPlace ? bytes : null;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public long size() {
    return bytes.byteSize();
  }

  @Override
  public void read(ReadRequest request) {
    EddyIoException failure = ReadErrors.refusal(this, closed, request);
    if (failure == null) {
      failure = copy(request);
    }
    if (failure == null) {
      request.complete();
    } else {
      request.fail(failure);
    }
  }

  private @Nullable EddyIoException copy(ReadRequest request) {
    try {
      request.copyFrom(bytes, request.position());
      if (bytes.isMapped()) {
        throwPendingFault();
      }
      return null;
    } catch (WrongThreadException e) {
      return ReadErrors.failed(
          this, request, "its arena is confined to another thread. Use a shared arena", e);
    } catch (IllegalStateException e) {
      return ReadErrors.failed(this, request, "its arena has been closed", e);
    } catch (InternalError e) {
      // How the JVM reports a fault on a mapped page that the file has lost.
      return ReadErrors.truncated(this, request, e);
    }
  }

  /// The JVM lets a copy that faulted return, and throws later, wherever the thread then is. It
  /// does so on the way back from any native method, and this is a cheap one.
  private void throwPendingFault() {
    var _ = Thread.holdsLock(this);
  }

  @Override
  public void close() {
    closed = true;
  }
}
