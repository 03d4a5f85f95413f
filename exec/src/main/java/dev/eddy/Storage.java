package dev.eddy;

import dev.eddy.io.cache.CacheEntry;
import dev.eddy.plan.Dataset;
import dev.eddy.plan.term.Term;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/// A table's files and its pinned segments, which the tables derived from it share. They are let go
/// with the last reference. Thread-safe.
final class Storage {
  final Dataset data;
  private final Map<Term.Column, Set<CacheEntry>> pinned = new HashMap<>();
  private int references = 1;

  /// Takes ownership of `data`.
  Storage(Dataset data) {
    this.data = data;
  }

  /// Takes a further reference, for a caller that has one.
  synchronized Storage retain() {
    references++;
    return this;
  }

  /// Keeps an entry that the caller holds, until its column is unpinned.
  synchronized void pin(Term.Column column, CacheEntry entry) {
    Set<CacheEntry> entries = pinned.computeIfAbsent(column, _ -> new HashSet<>());
    if (!entries.contains(entry) && entry.tryRetain()) {
      entries.add(entry);
    }
  }

  synchronized boolean isPinned(Term.Column column) {
    return pinned.containsKey(column);
  }

  synchronized void unpin(Term.Column column) {
    Set<CacheEntry> entries = pinned.remove(column);
    if (entries != null) {
      entries.forEach(CacheEntry::release);
    }
  }

  synchronized void unpinAll() {
    List.copyOf(pinned.keySet()).forEach(this::unpin);
  }

  synchronized void release() {
    if (--references == 0) {
      unpinAll();
      data.close();
    }
  }
}
