package dev.eddy.encodings.wire;

import dev.eddy.memory.type.Type;
import java.util.Arrays;

/// Builds one small protobuf message on the heap. One thread at a time.
public final class ProtoBuilder {
  private byte[] bytes = new byte[24];
  private int length;

  /// A plain numeric field, which is left out when it is 0.
  public ProtoBuilder number(int field, long value) {
    return value == 0 ? this : present(field, value);
  }

  /// A numeric field whose absence would mean something else than 0.
  public ProtoBuilder present(int field, long value) {
    return varint((long) field << 3).varint(value);
  }

  /// A field that names a primitive type.
  public ProtoBuilder type(int field, Type primitive) {
    return number(field, Primitives.numberOf(primitive));
  }

  /// A field of four or eight bytes.
  public ProtoBuilder fixed(int field, int width, long bits) {
    varint((long) field << 3 | (width == 4 ? 5 : 1));
    for (int i = 0; i < width; i++) {
      put((int) (bits >>> (8 * i)));
    }
    return this;
  }

  public ProtoBuilder bytes(int field, byte[] value) {
    varint((long) field << 3 | 2).varint(value.length);
    for (byte next : value) {
      put(next);
    }
    return this;
  }

  public ProtoBuilder message(int field, ProtoBuilder nested) {
    return bytes(field, nested.toArray());
  }

  /// A bare varint, as in a packed field.
  public ProtoBuilder varint(long value) {
    long rest = value;
    for (; rest >>> 7 != 0; rest >>>= 7) {
      put((int) rest | 0x80);
    }
    put((int) rest);
    return this;
  }

  private void put(int next) {
    if (length == bytes.length) {
      bytes = Arrays.copyOf(bytes, 2 * length);
    }
    bytes[length++] = (byte) next;
  }

  public byte[] toArray() {
    return Arrays.copyOf(bytes, length);
  }
}
