package dev.eddy.memory;

/// A set of slabs whose buffers have similar lifetimes. Keeping the sets apart stops a few
/// long-lived buffers from pinning every slab.
enum Zone {
  /// Segments, which can be evicted or moved one by one.
  SEGMENTS,
  /// Dictionaries, which can only be evicted in their cache's order.
  DICTIONARIES,
  /// Scratch blocks and operators' pages, which go when their execution ends or soon after.
  WORKING,
  /// Indexes, and small buffers such as an idle cursor's parameters.
  LASTING,
  /// Slabs that were each made for one buffer too large for an ordinary slab.
  OVERSIZED,
  /// Ordinary slabs with no buffer, which any zone may take.
  EMPTY,
  /// Slabs that a thread is emptying. Nothing is placed in them.
  DRAINING
}
