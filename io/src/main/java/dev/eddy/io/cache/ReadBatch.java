package dev.eddy.io.cache;

import static java.util.Objects.requireNonNull;

import dev.eddy.io.cache.EntryCache.Claim;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/// Collects the segments that one step of an execution found missing, and reads neighbours
/// together.
///
/// Other threads may be waiting for these segments, so whoever adds one must [#submit] before it
/// returns or throws. One thread at a time.
public final class ReadBatch {
  /// Reading past this much that nobody wants is cheaper than starting another read.
  private static final int MAX_GAP = 4096;

  /// Beyond this a larger read gains nothing, and delays its first segment.
  private static final int MAX_MERGED_BYTES = 1 << 20;

  private @Nullable Segment first;
  private @Nullable PartialRead firstPartial;
  private int count;
  private long reads;
  private long bytesRead;
  private long segmentsUsed;
  private long bytesUsed;
  private long misses;
  private long bytesMissed;
  private boolean bypassesCache;

  /// Has the segments that it reads go when their last user is done, and not to the cache.
  public void setBypassesCache(boolean bypasses) {
    bypassesCache = bypasses;
  }

  public boolean bypassesCache() {
    return bypassesCache;
  }

  /// Counts a segment that the execution wants, and returns false if it has become a scan.
  boolean use(Segment segment) {
    boolean small = bytesUsed <= segment.store.scanBytes;
    segmentsUsed++;
    bytesUsed += segment.length();
    return small;
  }

  void add(Segment segment, boolean isReuse) {
    if (bypassesCache) {
      segment.claim = Claim.NONE;
    } else if (isReuse) {
      segment.claim = Claim.REUSE;
    } else {
      segment.claim = bytesMissed <= segment.store.scanBytes ? Claim.PROBATION : Claim.SPARE_ROOM;
    }
    bytesMissed += segment.length();
    MemorySegment inPlace = segment.store.inPlace;
    if (inPlace != null) {
      segment.succeed(null, inPlace, segment.position());
      return;
    }
    misses++;
    segment.nextInRead = first;
    first = segment;
    count++;
  }

  void add(PartialRead partial) {
    partial.nextInBatch = firstPartial;
    firstPartial = partial;
  }

  /// Counts a segment of which only part is read.
  public void countPartialRead() {
    segmentsUsed++;
    misses++;
  }

  void count(long readBytes) {
    reads++;
    bytesRead += readBytes;
  }

  /// Starts the reads. A read that cannot start fails its segments, and throws nothing here.
  public void submit() {
    for (PartialRead partial = firstPartial; partial != null; partial = firstPartial) {
      firstPartial = partial.nextInBatch;
      SegmentStore store = partial.segment().store;
      partial.startReads(this);
      if (firstPartial == null || firstPartial.segment().store != store) {
        store.flush();
      }
    }
    if (first == null) {
      return;
    }
    Segment next = sortFirst(count);
    count = 0;
    while (next != null) {
      Segment start = next;
      Segment last = next;
      long end = start.position() + start.length();
      for (next = last.nextInRead;
          next != null && joins(start, end, next);
          next = last.nextInRead) {
        last = next;
        end = Math.max(end, last.position() + last.length());
      }
      last.nextInRead = null;
      count(end - start.position());
      SegmentStore store = start.store;
      store.read(start, (int) (end - start.position()));
      if (next == null || next.store != store) {
        store.flush();
      }
    }
  }

  private static boolean joins(Segment start, long end, Segment next) {
    return next.store == start.store
        && next.position() - end <= MAX_GAP
        && next.position() + next.length() - start.position() <= MAX_MERGED_BYTES;
  }

  /// Unlinks the first `size` segments, and merge-sorts them by file and position.
  private Segment sortFirst(int size) {
    if (size == 1) {
      Segment only = requireNonNull(first);
      first = only.nextInRead;
      only.nextInRead = null;
      return only;
    }
    Segment left = sortFirst(size / 2);
    Segment right = sortFirst(size - size / 2);
    Segment head = null;
    Segment tail = null;
    for (int i = 0; i < size; i++) {
      boolean fromLeft = right == null || (left != null && precedes(left, right));
      Segment least = requireNonNull(fromLeft ? left : right);
      if (fromLeft) {
        left = least.nextInRead;
      } else {
        right = least.nextInRead;
      }
      if (tail == null) {
        head = least;
      } else {
        tail.nextInRead = least;
      }
      tail = least;
    }
    return requireNonNull(head);
  }

  private static boolean precedes(Segment a, Segment b) {
    return a.store == b.store ? a.position() <= b.position() : a.store.serial < b.store.serial;
  }

  /// The reads started since [#resetCounts].
  public long reads() {
    return reads;
  }

  public long bytesRead() {
    return bytesRead;
  }

  /// The segments that were in memory, or already being read.
  public long hits() {
    return segmentsUsed - misses;
  }

  /// The segments that had to be read.
  public long misses() {
    return misses;
  }

  /// Moves the counts of another worker of the same execution here. It must not be taking a step.
  public void takeCounts(ReadBatch other) {
    reads += other.reads;
    bytesRead += other.bytesRead;
    segmentsUsed += other.segmentsUsed;
    misses += other.misses;
    other.resetReports();
  }

  /// Starts a new execution, which is not yet a scan.
  public void resetCounts() {
    resetReports();
    bytesUsed = 0;
    bytesMissed = 0;
  }

  private void resetReports() {
    reads = 0;
    bytesRead = 0;
    segmentsUsed = 0;
    misses = 0;
  }
}
