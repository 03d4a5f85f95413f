package dev.eddy.exec.aggregate;

import dev.eddy.memory.GrowableBuffer;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Span;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;

/// An off-heap array of equal slots that start as zeros, and that grows. One thread at a time.
final class Slots {
  private final GrowableBuffer buffer;
  private final int slotBytes;
  private int count;

  Slots(MemoryAccount memory, int slotBytes) {
    buffer = new GrowableBuffer(memory);
    this.slotBytes = slotBytes;
  }

  /// Makes sure of at least `slots` slots, and returns them all, until the next call.
  Span reserve(int slots) {
    if (slots > count) {
      buffer
          .reserve((long) slots * slotBytes)
          .fill((long) count * slotBytes, (long) (slots - count) * slotBytes, 0);
      count = slots;
    }
    return buffer.span();
  }

  /// A copy of some slots, as values of their width.
  Vector read(Type type, int from, int slots, Scratch scratch) {
    Vector values = scratch.fixed(type, slots);
    values
        .data()
        .copyFrom(0, reserve(from + slots), (long) from * slotBytes, (long) slots * slotBytes);
    return values;
  }

  /// Forgets the slots, and keeps the memory.
  void clear() {
    count = 0;
  }

  void release() {
    clear();
    buffer.release();
  }
}
