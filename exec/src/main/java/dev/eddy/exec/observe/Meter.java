package dev.eddy.exec.observe;

import dev.eddy.io.cache.CacheListener;
import dev.eddy.io.cache.Caches;
import dev.eddy.io.cache.EntryCache;
import java.util.concurrent.atomic.AtomicLongArray;
import org.jspecify.annotations.Nullable;

/// What one engine has done since it was built. Thread-safe.
///
/// Each thread adds to a stripe chosen by its id, so that threads seldom share a cache line. Unlike
/// a `LongAdder`, it never allocates when they do.
public final class Meter implements CacheListener {
  private static final int STRIPES = 128;

  /// Room for every count, and 128 bytes between stripes.
  private static final int STRIDE = 32;

  private final Caches caches;
  private final AtomicLongArray counts = new AtomicLongArray((STRIPES + 1) * STRIDE);

  // Each is guarded by its cache.
  private @Nullable EvictionEvent segmentEviction;
  private @Nullable EvictionEvent residentEviction;

  public Meter(Caches caches) {
    this.caches = caches;
    caches.setListener(this);
  }

  public Caches caches() {
    return caches;
  }

  /// The first stripe starts away from the array's length, which every access reads.
  private static int index(int stripe, Count count) {
    return (stripe + 1) * STRIDE + count.ordinal();
  }

  void add(Count count, long amount) {
    if (amount != 0) {
      counts.getAndAdd(
          index((int) Thread.currentThread().threadId() & (STRIPES - 1), count), amount);
    }
  }

  public long get(Count count) {
    long sum = 0;
    for (int stripe = 0; stripe < STRIPES; stripe++) {
      sum += counts.get(index(stripe, count));
    }
    return sum;
  }

  @Override
  public @Nullable ReadTimer newReadTimer() {
    return Recorder.isStarted() ? ReadEvent.newTimer() : null;
  }

  @Override
  public void readStarted(int bytes) {
    add(Count.READS, 1);
    add(Count.BYTES_READ, bytes);
  }

  @Override
  public void evicted(EntryCache cache, int entries, long bytes, boolean forQuery) {
    add(Count.EVICTIONS, entries);
    add(Count.BYTES_EVICTED, bytes);
    if (!Recorder.isStarted()) {
      return;
    }
    if (cache == caches.segments()) {
      if (segmentEviction == null) {
        segmentEviction = new EvictionEvent("segments");
      }
      segmentEviction.report(entries, bytes, forQuery);
    } else {
      if (residentEviction == null) {
        residentEviction = new EvictionEvent("dictionaries and zones");
      }
      residentEviction.report(entries, bytes, forQuery);
    }
  }
}
