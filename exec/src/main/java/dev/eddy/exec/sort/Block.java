package dev.eddy.exec.sort;

import dev.eddy.memory.GrowableBuffer;
import dev.eddy.memory.Span;
import java.util.Arrays;

/// Owns the planes of a [RowLayout] for as many rows as can be sorted within the cache. Each plane
/// is at most one page. One thread at a time may change it; any may then read it.
final class Block {
  static final int ROW_BITS = 15;
  static final int MAX_ROWS = 1 << ROW_BITS;
  static final int ROW_MASK = MAX_ROWS - 1;

  /// A narrow plane has so many spare bytes, and each of its values can be read as a long.
  static final int SLACK = 8;

  private final RowLayout layout;
  private final GrowableBuffer[] planes;

  /// False for a null plane until its column has a null.
  private final boolean[] used;

  private final StringArena stagedStrings;
  private int size;
  private int capacity;

  Block(SortContext context) {
    layout = context.layout;
    stagedStrings = new StringArena(context.strings);
    planes = new GrowableBuffer[layout.planeCount()];
    Arrays.setAll(planes, _ -> new GrowableBuffer(context.memory));
    used = new boolean[planes.length];
    Arrays.fill(used, true);
    clear();
  }

  int size() {
    return size;
  }

  int room() {
    return MAX_ROWS - size;
  }

  /// Long strings that wait for the rows to be sorted. See [StringMover].
  StringArena stagedStrings() {
    return stagedStrings;
  }

  int planeCount() {
    return planes.length;
  }

  boolean uses(int plane) {
    return used[plane];
  }

  Span plane(int plane) {
    return planes[plane].span();
  }

  int width(int plane) {
    return layout.width(plane);
  }

  private void reserve(int plane, int rows) {
    planes[plane].reserve((long) rows * width(plane) + (width(plane) < 8 ? SLACK : 0));
  }

  /// Makes room for `rows` rows in all.
  void reserve(int rows) {
    if (rows > capacity) {
      // Powers of two end at exactly one page.
      capacity = Integer.highestOneBit(2 * rows - 1);
      for (int plane = 0; plane < planes.length; plane++) {
        if (used[plane]) {
          reserve(plane, capacity);
        }
      }
    }
  }

  /// As [#reserve(int)], for the null planes too, so that appending those rows cannot fail.
  void reserveWithNulls(int rows) {
    reserve(rows);
    for (int plane = 0; plane < planes.length; plane++) {
      reserve(plane, capacity);
    }
  }

  /// Adds `count` rows, which the caller must write, and returns the first.
  int grow(int count) {
    reserve(size + count);
    size += count;
    return size - count;
  }

  /// Has a null plane be used. If it was not, none of the first `rows` rows is null.
  Span useNulls(int plane, int rows) {
    if (!used[plane]) {
      reserve(plane, capacity);
      plane(plane).fill(0, rows, 0);
      used[plane] = true;
    }
    return plane(plane);
  }

  /// Copies rows of another block. Long strings and nested values stay where they are.
  void append(Block source, int from, int count) {
    long at = grow(count);
    for (int plane = 0; plane < planes.length; plane++) {
      if (source.used[plane]) {
        long width = width(plane);
        Span target = used[plane] ? plane(plane) : useNulls(plane, (int) at);
        target.copyFrom(at * width, source.plane(plane), from * width, count * width);
      } else if (used[plane]) {
        plane(plane).fill(at, count, 0);
      }
    }
  }

  /// Whether over a quarter of its memory is unused.
  boolean isSparse() {
    return 4 * size < 3 * capacity;
  }

  /// Gives a plane just the room that its rows need, and loses its content. No row may be added
  /// afterwards.
  void shrink(int plane) {
    planes[plane].release();
    reserve(plane, size);
  }

  /// Forgets the rows, and keeps the memory.
  void clear() {
    size = 0;
    for (int column = 0; column < layout.columnCount(); column++) {
      used[layout.nullPlane(column)] = false;
    }
  }

  /// Forgets the rows, and gives the memory back. It can be used again.
  void release() {
    clear();
    capacity = 0;
    stagedStrings.release();
    for (GrowableBuffer plane : planes) {
      plane.release();
    }
  }
}
