package dev.eddy.io.cache;

import static java.util.Objects.requireNonNull;

import dev.eddy.error.CancelledException;
import dev.eddy.error.CorruptFileException;
import dev.eddy.error.EddyException;
import dev.eddy.error.EddyIoException;
import dev.eddy.error.LimitReachedException;
import dev.eddy.io.ByteSource;
import dev.eddy.io.source.InPlaceSource;
import dev.eddy.io.source.LocalSource;
import dev.eddy.io.source.MemorySource;
import dev.eddy.io.source.PendingRead;
import dev.eddy.memory.Buffer;
import dev.eddy.memory.Monitors;
import dev.eddy.memory.type.Type;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/// Reads the segments of one source into pooled buffers. Owns the source. Thread-safe.
public final class SegmentStore implements AutoCloseable {
  private static final AtomicLong SERIALS = new AtomicLong();

  /// Requests come in bulk, so that an unusually deep queue does not cause a stray allocation.
  private static final int REQUESTS_PER_REFILL = 32;

  final long serial = SERIALS.getAndIncrement();
  final CacheOwner owner = new CacheOwner();
  private final CacheOwner residentOwner = new CacheOwner();
  final Caches caches;
  final long scanBytes;
  final @Nullable MemorySegment inPlace;
  final boolean readsParts;
  private final ByteSource source;
  private volatile @Nullable Checksums checksums;

  // Guarded by this.
  private @Nullable Read spareReads;
  private int readsInFlight;

  public SegmentStore(ByteSource source, Caches caches) {
    this.source = source;
    this.caches = caches;
    scanBytes = caches.segments().scanBytes();
    inPlace =
        switch (source) {
          case MemorySource memory -> memory.inPlace();
          case InPlaceSource other -> other.inPlace();
          default -> null;
        };
    readsParts = inPlace == null && source instanceof LocalSource;
  }

  public String name() {
    return source.name();
  }

  public boolean isRemote() {
    return source.isRemote();
  }

  public Caches caches() {
    return caches;
  }

  public long size() {
    return source.size();
  }

  /// A new handle on a range, which lies within the source. Callers keep it, and so share its
  /// bytes.
  public Segment segment(long position, int length) {
    return new Segment(this, position, length, -1);
  }

  /// As above, for the segment with this number in the footer, which is checked as it is read.
  public Segment segment(int number, long position, int length) {
    Checksums table = checksums;
    return new Segment(this, position, length, table == null ? -1 : table.locate(number, length));
  }

  /// Borrows `table` until this store is closed.
  public void setChecksums(Checksums table) {
    checksums = table;
  }

  Checksums checksums() {
    return requireNonNull(checksums);
  }

  public Resident resident(Type type) {
    return new Resident(residentOwner, caches, type);
  }

  /// Reads a range and waits for it, as opening a file must. The caller releases the segment.
  public Segment readNow(long position, int length) {
    return readNow(segment(position, length));
  }

  public Segment readNow(Segment segment) {
    ReadBatch batch = new ReadBatch();
    int read = segment.acquire(batch);
    batch.submit();
    try {
      new Latch().await(segment, read);
      segment.bytes();
      return segment;
    } catch (RuntimeException e) {
      segment.release();
      throw e;
    }
  }

  private final class Latch extends Segment.Waiter {
    private final CountDownLatch done = new CountDownLatch(1);

    @Override
    protected void wake() {
      done.countDown();
    }

    void await(Segment segment, int read) {
      try {
        if (segment.await(read, this)) {
          done.await();
        }
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new CancelledException(name() + ": interrupted while opening it", e);
      }
    }
  }

  /// Starts one read of `length` bytes for `first` and the segments linked to it.
  void read(Segment first, int length) {
    Read read = takeRead();
    read.first = first;
    read.start(first.position(), length, null, 0);
  }

  /// Starts one read for a partial read, into its buffer at `at`.
  void read(PartialRead partial, long position, int length, Buffer target, int at) {
    Read read = takeRead();
    read.partial = partial;
    read.start(position, length, target, at);
  }

  void flush() {
    source.flush();
  }

  /// A new exception for each thread that meets a failed read, of the kind that the cause calls
  /// for.
  RuntimeException failure(Segment segment, Throwable cause) {
    if (cause instanceof CorruptFileException) {
      return new CorruptFileException(String.valueOf(cause.getMessage()), cause);
    }
    if (cause instanceof LimitReachedException) {
      return new LimitReachedException(name() + ": " + cause.getMessage(), cause);
    }
    return new EddyIoException(
        cause instanceof EddyException
            ? String.valueOf(cause.getMessage())
            : "%s: cannot read %d bytes at byte %d: %s"
                .formatted(name(), segment.length(), segment.position(), cause),
        cause);
  }

  private synchronized Read takeRead() {
    readsInFlight++;
    if (spareReads == null) {
      for (int i = 0; i < REQUESTS_PER_REFILL; i++) {
        keep(new Read());
      }
    }
    Read read = requireNonNull(spareReads);
    // The spares get theirs now too, for the same reason that they come in bulk.
    for (Read spare = read; spare != null && spare.timer == null; spare = spare.nextSpare) {
      if ((spare.timer = caches.listener().newReadTimer()) == null) {
        break;
      }
    }
    spareReads = read.nextSpare;
    return read;
  }

  private void keep(Read read) {
    read.nextSpare = spareReads;
    spareReads = read;
  }

  private synchronized void giveBack(Read read) {
    keep(read);
    if (--readsInFlight == 0) {
      notifyAll();
    }
  }

  private final class Read extends PendingRead {
    @Nullable Segment first;
    @Nullable PartialRead partial;
    @Nullable Buffer buffer;
    @Nullable Read nextSpare;
    CacheListener.@Nullable ReadTimer timer;
    long start;
    int length;

    /// @param target null for a new buffer
    void start(long position, int bytes, @Nullable Buffer target, int at) {
      start = position;
      length = bytes;
      caches.listener().readStarted(bytes);
      if (timer != null) {
        timer.started();
      }
      try {
        buffer = target == null ? caches.segmentMemory().allocate(bytes) : null;
        Buffer into = target == null ? requireNonNull(buffer) : target;
        prepare(position, bytes, into.slab(), into.offset() + at);
      } catch (RuntimeException e) {
        finished(e);
        return;
      }
      try {
        source.read(this);
      } catch (RuntimeException e) {
        fail(e);
      }
    }

    @Override
    protected void finished(@Nullable Throwable failure) {
      if (timer != null) {
        timer.ended(name(), start, length, failure != null);
      }
      if (partial != null) {
        partial.readEnded(failure != null ? failure : partial.check(start, length));
      } else if (failure == null) {
        deliver(requireNonNull(first));
      } else {
        for (Segment segment = first, next; segment != null; segment = next) {
          next = segment.nextInRead;
          segment.fail(failure);
        }
      }
      if (buffer != null) {
        buffer.release();
      }
      first = null;
      partial = null;
      buffer = null;
      giveBack(this);
    }

    /// Gives each segment a buffer of its own, so that one that stays cached keeps no other's bytes
    /// alive. Segments that overlap share one.
    private void deliver(Segment head) {
      long slabStart = slabOffset() - position();
      for (Segment segment = head; segment != null; ) {
        Segment after = caches.segments().limit() == 0 ? null : firstApartFrom(segment);
        Buffer own = requireNonNull(buffer);
        buffer = after == null ? null : own.split(after.position() - segment.position());
        while (segment != null && segment != after) {
          Segment next = segment.nextInRead;
          segment.succeed(own, slab(), slabStart + segment.position());
          segment = next;
        }
        own.release();
      }
    }

    /// The first later segment that has bytes, all of them past those of the segments before it.
    private static @Nullable Segment firstApartFrom(Segment segment) {
      long end = segment.position() + Math.max(segment.length(), 1);
      Segment next = segment.nextInRead;
      while (next != null && (next.position() < end || next.length() == 0)) {
        end = Math.max(end, next.position() + next.length());
        next = next.nextInRead;
      }
      return next;
    }
  }

  /// Closes the source, waits for its reads, and drops what the caches hold of it. No execution may
  /// be taking a step.
  @Override
  public void close() {
    try {
      source.close();
    } finally {
      awaitReads();
      caches.segments().close(owner);
      caches.residents().close(residentOwner);
    }
  }

  // An interrupt cannot end this wait: the kernel may still be writing to the buffers.
  private synchronized void awaitReads() {
    Monitors.awaitUninterruptibly(this, () -> readsInFlight == 0);
  }
}
