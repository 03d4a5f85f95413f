package dev.eddy.encodings.wire;

import dev.eddy.memory.Mask;
import dev.eddy.memory.Span;

/// Reads the subset of FlatBuffers that Vortex uses, checking every position.
///
/// Tables and vectors are named by their position, and 0 stands for one that is absent. An absent
/// table has only absent fields, and an absent vector is empty. Borrows its bytes; thread-safe.
public final class FlatBuffer {
  private final Span bytes;

  public FlatBuffer(Span bytes) {
    Corrupt.unless(bytes.length() <= Integer.MAX_VALUE, "a metadata block is larger than 2 GiB");
    this.bytes = bytes;
  }

  public Span bytes() {
    return bytes;
  }

  public int root() {
    return follow(0);
  }

  private int check(long position, long size) {
    if (position < 0 || position + size > bytes.length()) {
      throw Corrupt.because(
          "metadata points to byte " + position + " of a block of " + bytes.length());
    }
    return (int) position;
  }

  private int follow(int reference) {
    long distance = Integer.toUnsignedLong(bytes.getInt(check(reference, 4)));
    Corrupt.unless(distance != 0, "metadata refers to itself");
    return check(reference + distance, 4);
  }

  private int field(int table, int slot) {
    if (table == 0) {
      return 0;
    }
    int vtable = check((long) table - bytes.getInt(table), 4);
    int entry = 4 + 2 * slot;
    if (entry + 2 > Short.toUnsignedInt(bytes.getShort(vtable))) {
      return 0;
    }
    int distance = Short.toUnsignedInt(bytes.getShort(check((long) vtable + entry, 2)));
    return distance == 0 ? 0 : check((long) table + distance, 1);
  }

  /// An unsigned field of 1, 2, 4 or 8 bytes; 0 if absent.
  public long unsigned(int table, int slot, int width) {
    int at = field(table, slot);
    return at == 0 ? 0 : unsignedAt(at, width);
  }

  /// An unsigned integer at a position, such as a member of an inline struct.
  public long unsignedAt(int position, int width) {
    return bytes.getLongPadded(check(position, width)) & Mask.lowBits(8 * width);
  }

  /// Whether an optional field is present.
  public boolean has(int table, int slot) {
    return field(table, slot) != 0;
  }

  public boolean bool(int table, int slot) {
    return unsigned(table, slot, 1) != 0;
  }

  /// The table, vector or string that a field refers to.
  public int reference(int table, int slot) {
    int at = field(table, slot);
    return at == 0 ? 0 : follow(at);
  }

  /// The length of a vector whose elements have `size` bytes each; references have 4.
  public int length(int vector, int size) {
    if (vector == 0) {
      return 0;
    }
    long length = Integer.toUnsignedLong(bytes.getInt(vector));
    check(vector + 4L, length * size);
    return (int) length;
  }

  /// The position of an inline element.
  public int element(int vector, int index, int size) {
    if (index < 0 || index >= length(vector, size)) {
      throw Corrupt.because(
          "metadata names entry "
              + Integer.toUnsignedString(index)
              + " of a list of "
              + length(vector, size));
    }
    return vector + 4 + index * size;
  }

  /// The table or string that an element refers to.
  public int referenceAt(int vector, int index) {
    return follow(element(vector, index, 4));
  }

  /// A view of a vector of bytes.
  public Span slice(int vector) {
    return new Span().wrap(bytes, vector == 0 ? 0 : vector + 4, length(vector, 1));
  }

  public String string(int vector) {
    return Proto.text(slice(vector));
  }
}
