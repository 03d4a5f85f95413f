package dev.eddy.memory;

import dev.eddy.memory.MemoryAccount.Purpose;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/// One allocation from the system, and the chain of blocks that covers it. Guarded by the pool.
final class Slab {
  final Arena arena;
  final MemorySegment memory;

  /// Stays the block at offset 0, since a merge keeps the earlier of two blocks.
  final Buffer first;

  final boolean oversized;
  Zone zone;
  long usedBytes;

  /// The used bytes that no cache can give back.
  long fixedBytes;

  /// The number of the last search for a slab to drain that tried this one.
  long triedBy;

  /// The next of the slabs that one thread is about to free.
  @Nullable Slab nextDropped;

  Slab(Arena arena, MemorySegment memory, Buffer first, boolean oversized) {
    this.arena = arena;
    this.memory = memory;
    this.first = first;
    this.oversized = oversized;
    zone = oversized ? Zone.OVERSIZED : Zone.EMPTY;
  }

  long capacity() {
    return memory.byteSize();
  }

  @Nullable Buffer firstUsed() {
    return first.free ? first.after : first;
  }

  /// Whether evicting idle entries could leave a free block of `size` aligned bytes.
  boolean couldFit(long size) {
    if (capacity() - fixedBytes < size) {
      return false;
    }
    long start = 0;
    for (Buffer block = first; block != null; block = block.after) {
      long end = block.offset + block.capacity;
      if (!block.free && !mayBeEvictable(block)) {
        start = BufferPool.align(end);
      } else if (end - start >= size) {
        return true;
      }
    }
    return false;
  }

  // A dictionary's buffers do not know their entry.
  private static boolean mayBeEvictable(Buffer block) {
    return block.isIdleEntry() || block.account().purpose() == Purpose.DICTIONARIES;
  }

  boolean holdsOnlyIdleEntries() {
    for (Buffer block = first; block != null; block = block.after) {
      if (!block.free && !block.isIdleEntry()) {
        return false;
      }
    }
    return true;
  }

  boolean hasLoans() {
    for (Buffer block = first; block != null; block = block.after) {
      if (block.loans > 0) {
        return true;
      }
    }
    return false;
  }

  /// Gives the memory of `dropped`, and of the slabs linked to it, back to the system. This stops
  /// every thread for a moment and can be slow, so the caller must hold no shared lock.
  static void freeAll(@Nullable Slab dropped) {
    for (Slab slab = dropped; slab != null; slab = slab.nextDropped) {
      slab.arena.close();
    }
  }
}
