package dev.eddy.io.cache;

import static java.util.Objects.requireNonNull;

import dev.eddy.encodings.array.Footprint;
import dev.eddy.error.LimitReachedException;
import dev.eddy.memory.Buffer;
import dev.eddy.memory.Span;
import java.util.BitSet;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/// Some pages of a segment, each at its own place in a buffer as long as the segment. The other
/// bytes are arbitrary. It serves one worker, is never cached, and is recycled.
///
/// Its worker alone calls it. Reads end on any thread, and keep the buffer until they do.
public final class PartialRead implements Footprint {
  private static final int SMALLEST_PAGE_BITS = 12;
  private static final int MOST_PAGES = 1024;

  private final Runnable wake;
  private final Span bytes = new Span();
  private final BitSet present = new BitSet(MOST_PAGES);
  private final BitSet wanted = new BitSet(MOST_PAGES);

  /// One for the worker, and one for each read that is queued or in flight.
  private final AtomicInteger references = new AtomicInteger();

  private volatile @Nullable Buffer buffer;
  private volatile @Nullable Throwable failure;
  private @Nullable Segment segment;
  private int pageBits;

  /// The next partial read of the same batch, which alone touches this.
  @Nullable PartialRead nextInBatch;

  /// @param wake is run, on any thread, when the reads have ended
  public PartialRead(Runnable wake) {
    this.wake = wake;
  }

  /// Whether it has been released, and its reads have ended.
  public boolean isFree() {
    return buffer == null;
  }

  /// Starts on a segment, with no page present. This must be free.
  public void open(Segment whole) {
    Buffer allocated;
    try {
      allocated = whole.store.caches.segmentMemory().allocate(whole.length());
    } catch (LimitReachedException e) {
      throw whole.store.failure(whole, e);
    }
    bytes.wrap(allocated.slab(), allocated.offset(), whole.length());
    pageBits =
        Math.max(
            Math.max(SMALLEST_PAGE_BITS, whole.checkedBlockBits()),
            32 - Integer.numberOfLeadingZeros(whole.length() / MOST_PAGES));
    segment = whole;
    present.clear();
    wanted.clear();
    failure = null;
    references.set(1);
    buffer = allocated;
  }

  public Segment segment() {
    return requireNonNull(segment);
  }

  /// While it is, nothing may be asked of it.
  public boolean isReading() {
    return references.get() > 1;
  }

  /// @throws EddyException if a read has failed
  public Span bytes() {
    Throwable cause = failure;
    if (cause != null) {
      throw segment().store.failure(segment(), cause);
    }
    return bytes;
  }

  @Override
  public boolean need(long at, long length) {
    long end = Math.min(at + length, bytes.length());
    boolean there = true;
    for (long page = at >>> pageBits; at < end && page << pageBits < end; page++) {
      if (!present.get((int) page)) {
        wanted.set((int) page);
        there = false;
      }
    }
    return there;
  }

  /// Leaves the reads of the pages asked for with `reads`; or returns false if they are so many
  /// that the whole segment had better be read.
  public boolean ask(ReadBatch reads) {
    if ((long) wanted.cardinality() << pageBits > bytes.length() / 2) {
      wanted.clear();
      return false;
    }
    references.incrementAndGet();
    reads.add(this);
    return true;
  }

  void startReads(ReadBatch reads) {
    Segment whole = segment();
    Buffer target = requireNonNull(buffer);
    for (int page = wanted.nextSetBit(0), end; page >= 0; page = wanted.nextSetBit(end)) {
      end = wanted.nextClearBit(page);
      int at = page << pageBits;
      int length = (int) Math.min((long) end << pageBits, whole.length()) - at;
      references.incrementAndGet();
      reads.count(length);
      whole.chargePartialRead(length);
      whole.store.read(this, whole.position() + at, length, target, at);
    }
    present.or(wanted);
    wanted.clear();
    readEnded(null);
  }

  /// Checks the bytes that one read has brought, and returns what is wrong with them, if anything.
  @Nullable RuntimeException check(long position, int length) {
    try {
      segment().check(bytes, position - segment().position(), length);
      return null;
    } catch (RuntimeException e) {
      return e;
    }
  }

  void readEnded(@Nullable Throwable cause) {
    if (cause != null) {
      failure = cause;
    }
    if (drop() == 1) {
      wake.run();
    }
  }

  /// Gives up the worker's reference.
  public void release() {
    drop();
  }

  private int drop() {
    int left = references.decrementAndGet();
    if (left == 0) {
      requireNonNull(buffer).release();
      segment = null;
      buffer = null;
    }
    return left;
  }
}
