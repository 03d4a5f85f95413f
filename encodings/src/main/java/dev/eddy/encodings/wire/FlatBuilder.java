package dev.eddy.encodings.wire;

import dev.eddy.memory.Span;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// Appends one flatbuffer to an output, front to back: a parent is made first, and linked to each
/// child once that exists. Tables and vectors are named by their position. One thread at a time.
public final class FlatBuilder {
  /// The width of a slot that refers to a table, vector or string.
  public static final int REFERENCE = 4;

  private final ByteOutput out;
  private final Span bytes;
  private final long start;

  /// Tables whose slots have the same widths share a vtable.
  private final Map<Long, Long> vtables = new HashMap<>();

  public FlatBuilder(ByteOutput out) {
    this.out = out;
    bytes = out.span();
    start = out.zeros(4);
  }

  /// Makes `table` the root, and returns it.
  public long root(long table) {
    point(start, table);
    return table;
  }

  /// A table of zeros, given the width in bytes of each slot; 0 leaves a slot out.
  public long table(int... widths) {
    long shape = 1;
    int alignment = 4;
    for (int width : widths) {
      shape = shape << 4 | width;
      alignment = Math.max(alignment, width);
    }
    Long vtable = vtables.get(shape);
    if (vtable == null) {
      vtable = vtable(widths);
      vtables.put(shape, vtable);
    }
    alignAfter(4, alignment);
    long table = out.zeros(bytes.getShort(vtable + 2));
    bytes.setInt(table, (int) (table - vtable));
    return table;
  }

  // Fields follow the four-byte header widest first, so that none needs padding.
  private long vtable(int[] widths) {
    alignAfter(0, 2);
    long vtable = out.zeros(4 + 2L * widths.length);
    int size = 4;
    for (int width = 8; width > 0; width /= 2) {
      for (int slot = 0; slot < widths.length; slot++) {
        if (widths[slot] == width) {
          bytes.setShort(vtable + 4 + 2L * slot, (short) size);
          size += width;
        }
      }
    }
    bytes.setShort(vtable, (short) (4 + 2 * widths.length));
    bytes.setShort(vtable + 2, (short) size);
    return vtable;
  }

  private void alignAfter(int header, int alignment) {
    out.zeros(start - out.length() - header & alignment - 1);
  }

  private long field(long table, int slot) {
    return table + bytes.getShort(table - bytes.getInt(table) + 4 + 2L * slot);
  }

  public void set(long table, int slot, int width, long value) {
    long at = field(table, slot);
    for (int i = 0; i < width; i++) {
      bytes.setByte(at + i, (byte) (value >>> (8 * i)));
    }
  }

  /// Points a slot at `target`, and returns that.
  public long link(long table, int slot, long target) {
    point(field(table, slot), target);
    return target;
  }

  /// Points an element of a vector of references at `target`, and returns that.
  public long linkAt(long vector, int index, long target) {
    point(vector + 4 + 4L * index, target);
    return target;
  }

  private void point(long reference, long target) {
    bytes.setInt(reference, (int) (target - reference));
  }

  /// A vector of `count` zeroed elements of `size` bytes, which start four bytes after it.
  public long vector(int count, int size) {
    alignAfter(4, Math.clamp(size, 4, 8));
    out.putInt(count);
    return out.zeros((long) count * size) - 4;
  }

  /// A vector of 32-bit integers.
  public long ints(List<Integer> values) {
    long vector = vector(values.size(), 4);
    for (int i = 0; i < values.size(); i++) {
      bytes.setInt(vector + 4 + 4L * i, values.get(i));
    }
    return vector;
  }

  public long bytes(byte[] content) {
    long vector = vector(content.length, 1);
    bytes.copyFrom(vector + 4, content, 0, content.length);
    return vector;
  }

  public long string(String text) {
    long vector = bytes(text.getBytes(StandardCharsets.UTF_8));
    out.zeros(1);
    return vector;
  }
}
