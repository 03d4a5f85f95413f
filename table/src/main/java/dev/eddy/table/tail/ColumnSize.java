package dev.eddy.table.tail;

import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;

/// How many values and bytes some rows of one column have, at each level of its type.
public final class ColumnSize {
  final ColumnSize[] children;
  private final int width;
  long values;

  /// Of the strings that do not fit in their views.
  long bytes;

  public ColumnSize(Type type) {
    children = type.childTypes().stream().map(ColumnSize::new).toArray(ColumnSize[]::new);
    width = type.shape() == Shape.LIST ? 8 : type.width();
  }

  public void clear() {
    values = 0;
    bytes = 0;
    for (ColumnSize child : children) {
      child.clear();
    }
  }

  /// Counts a packed vector: see [TailColumn#append].
  public void add(Vector packed) {
    values += packed.length();
    bytes += packed.bufferCount() == 0 ? 0 : packed.buffer(0).length();
    for (int i = 0; i < children.length; i++) {
      children[i].add(packed.child(i));
    }
  }

  public void add(ColumnSize other) {
    values += other.values;
    bytes += other.bytes;
    for (int i = 0; i < children.length; i++) {
      children[i].add(other.children[i]);
    }
  }

  public long values() {
    return values;
  }

  /// About the memory that they fill.
  public long byteSize() {
    long total = values * width + values / 8 + bytes;
    for (ColumnSize child : children) {
      total += child.byteSize();
    }
    return total;
  }
}
