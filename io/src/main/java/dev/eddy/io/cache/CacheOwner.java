package dev.eddy.io.cache;

import org.jspecify.annotations.Nullable;

/// Stands for one open file in one cache, so that closing it can drop its entries without a search.
/// Guarded by that cache.
public final class CacheOwner {
  boolean closed;
  @Nullable CacheEntry first;

  void link(CacheEntry entry) {
    entry.previousOfOwner = null;
    entry.nextOfOwner = first;
    if (first != null) {
      first.previousOfOwner = entry;
    }
    first = entry;
  }

  void unlink(CacheEntry entry) {
    if (entry.previousOfOwner == null) {
      first = entry.nextOfOwner;
    } else {
      entry.previousOfOwner.nextOfOwner = entry.nextOfOwner;
    }
    if (entry.nextOfOwner != null) {
      entry.nextOfOwner.previousOfOwner = entry.previousOfOwner;
    }
    entry.previousOfOwner = null;
    entry.nextOfOwner = null;
  }
}
