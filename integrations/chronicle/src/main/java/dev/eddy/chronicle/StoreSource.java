package dev.eddy.chronicle;

import dev.eddy.io.ReadRequest;
import dev.eddy.io.source.InPlaceSource;
import dev.eddy.io.source.PendingRead;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import net.openhft.chronicle.bytes.BytesStore;
import net.openhft.chronicle.bytes.MappedBytes;
import net.openhft.chronicle.core.io.ReferenceOwner;
import org.jspecify.annotations.Nullable;

/// The readable bytes of a store, which it keeps alive until it is closed. Thread-safe.
final class StoreSource implements InPlaceSource, ReferenceOwner {
  private final long start;
  private final long size;
  private final BytesStore<?, ?> store;

  /// Closed before the store is released, so that a stale batch throws rather than read freed
  /// memory.
  private final Arena arena = Arena.ofShared();

  /// All the bytes, if they are in native memory or an array.
  private final @Nullable MemorySegment whole;

  // Guarded by this.
  private final Stage stage = new Stage();
  private boolean closed;

  StoreSource(BytesStore<?, ?> bytes) {
    start = bytes.readPosition();
    size = bytes.readLimit() - start;
    store = reserve(bytes);
    try {
      whole = view();
    } catch (RuntimeException e) {
      store.release(this);
      throw e;
    }
  }

  /// Holds what lies beneath any `Bytes`, whose positions, thread and growth are then its owner's
  /// affair.
  private BytesStore<?, ?> reserve(BytesStore<?, ?> bytes) {
    if (bytes instanceof MappedBytes mapped) {
      MappedBytes own = MappedBytes.mappedBytes(mapped.mappedFile());
      own.singleThreadedCheckDisabled(true);
      own.reserveTransfer(ReferenceOwner.INIT, this);
      return own.readPositionRemaining(start, size);
    }
    BytesStore<?, ?> beneath = Objects.requireNonNull(bytes.bytesStore());
    beneath.reserve(this);
    return beneath;
  }

  @SuppressWarnings("restricted")
  private @Nullable MemorySegment view() {
    if (size > 0 && Addresses.reach(store)) {
      Objects.checkFromIndexSize(start, size, store.realCapacity());
      return MemorySegment.ofAddress(store.addressForRead(start)).reinterpret(size, arena, null);
    }
    return store.underlyingObject() instanceof byte[] array
        ? MemorySegment.ofArray(array).asSlice(start, size)
        : null;
  }

  @Override
  public @Nullable MemorySegment inPlace() {
    return whole != null && whole.isNative() ? whole : null;
  }

  @Override
  public String name() {
    return "Chronicle Bytes";
  }

  @Override
  public long size() {
    return size;
  }

  @Override
  public void read(ReadRequest request) {
    try {
      Objects.checkFromIndexSize(request.position(), request.length(), size);
      if (whole != null) {
        request.copyFrom(whole, request.position());
      } else {
        copyInPieces((PendingRead) request);
      }
    } catch (RuntimeException | InternalError e) {
      // An InternalError is how the JVM reports a page that a mapped file has lost.
      request.fail(e);
      return;
    }
    request.complete();
  }

  private synchronized void copyInPieces(PendingRead read) {
    if (closed) {
      throw new IllegalStateException("the table is closed");
    }
    for (int done = 0, length; done < read.length(); done += length) {
      length = Math.min(read.length() - done, Stage.PIECE_BYTES);
      MemorySegment piece = stage.load(store, start + read.position() + done, length);
      MemorySegment.copy(piece, 0, read.slab(), read.slabOffset() + done, length);
    }
  }

  @Override
  public synchronized void close() {
    if (!closed) {
      closed = true;
      arena.close();
      store.release(this);
    }
  }
}
