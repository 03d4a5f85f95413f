package dev.eddy.table;

import dev.eddy.io.cache.CacheEntry;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/// A table's parts and its pinned segments, which the tables derived from it share. They are let go
/// with the last reference. Thread-safe.
public final class Storage {
  private final PartList parts;
  private final CompletableFuture<Void> closed = new CompletableFuture<>();
  private final Map<ColumnPath, Set<CacheEntry>> pinned = new HashMap<>();
  private int references = 1;

  /// Takes ownership of `parts`.
  Storage(PartList parts) {
    this.parts = parts;
  }

  PartList parts() {
    return parts;
  }

  /// A future of its own for the caller, which completes once the parts have been closed.
  public CompletableFuture<Void> whenClosed() {
    return closed.copy();
  }

  /// Takes a further reference, for a caller that has one.
  synchronized Storage retain() {
    references++;
    return this;
  }

  /// Keeps an entry that the caller holds, until its column is unpinned. Returns the bytes that
  /// this adds to the column.
  public synchronized long pin(ColumnPath column, CacheEntry entry) {
    Set<CacheEntry> entries = pinned.computeIfAbsent(column, _ -> new HashSet<>());
    if (entries.contains(entry) || !entry.tryRetain()) {
      return 0;
    }
    entries.add(entry);
    return entry.byteSize();
  }

  public synchronized boolean isPinned(ColumnPath column) {
    return pinned.containsKey(column);
  }

  public synchronized void unpin(ColumnPath column) {
    Set<CacheEntry> entries = pinned.remove(column);
    if (entries != null) {
      entries.forEach(CacheEntry::release);
    }
  }

  public synchronized void unpinAll() {
    List.copyOf(pinned.keySet()).forEach(this::unpin);
  }

  /// @param afterFreeing runs before [#whenClosed] completes, since what waits on that may wait for
  ///   this too
  void release(Runnable afterFreeing) {
    boolean last;
    synchronized (this) {
      last = --references == 0;
    }
    try {
      if (last) {
        unpinAll();
        parts.close();
      }
    } finally {
      afterFreeing.run();
      if (last) {
        closed.complete(null);
      }
    }
  }
}
