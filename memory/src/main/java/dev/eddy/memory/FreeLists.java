package dev.eddy.memory;

import org.jspecify.annotations.Nullable;

/// The free blocks of one [Zone], in a list for each power of two. Guarded by the pool.
final class FreeLists {
  private final @Nullable Buffer[] heads = new Buffer[Long.SIZE];

  /// A bit for each list that has a block.
  private long occupied;

  /// A block with room for `size` aligned bytes, which stays listed.
  @Nullable Buffer find(long size) {
    int own = sizeClass(size);
    Buffer candidate = heads[own];
    if (candidate != null && fits(candidate, size)) {
      return candidate;
    }
    // Sizes are aligned, so a block of a larger class has room for its padding too.
    long larger = occupied & (-2L << own);
    if (larger != 0) {
      return heads[Long.numberOfTrailingZeros(larger)];
    }
    while (candidate != null && !fits(candidate, size)) {
      candidate = candidate.nextFree;
    }
    return candidate;
  }

  private static boolean fits(Buffer block, long size) {
    return block.capacity - block.padding() >= size;
  }

  void add(Buffer block) {
    int sizeClass = sizeClass(block.capacity);
    Buffer head = heads[sizeClass];
    block.free = true;
    block.previousFree = null;
    block.nextFree = head;
    if (head != null) {
      head.previousFree = block;
    }
    heads[sizeClass] = block;
    occupied |= 1L << sizeClass;
  }

  void remove(Buffer block) {
    block.free = false;
    if (block.previousFree != null) {
      block.previousFree.nextFree = block.nextFree;
    } else {
      int sizeClass = sizeClass(block.capacity);
      heads[sizeClass] = block.nextFree;
      if (block.nextFree == null) {
        occupied &= ~(1L << sizeClass);
      }
    }
    if (block.nextFree != null) {
      block.nextFree.previousFree = block.previousFree;
    }
  }

  private static int sizeClass(long size) {
    return 63 - Long.numberOfLeadingZeros(size);
  }
}
