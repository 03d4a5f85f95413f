package dev.eddy.testkit.arrays;

import dev.eddy.memory.type.Type;
import java.io.ByteArrayOutputStream;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;

/// Appends little-endian numbers, and the fields of a protobuf message.
public final class Bytes {
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();

  public int size() {
    return out.size();
  }

  public byte[] toArray() {
    return out.toByteArray();
  }

  public Bytes raw(byte[] bytes) {
    out.writeBytes(bytes);
    return this;
  }

  /// Each character stands for one byte, as in [Values].
  public Bytes raw(String bytes) {
    return raw(bytes.getBytes(StandardCharsets.ISO_8859_1));
  }

  public Bytes fixed(int width, long value) {
    for (int i = 0; i < width; i++) {
      out.write((int) (value >>> (8 * i)));
    }
    return this;
  }

  public Bytes fixed(int width, BigInteger value) {
    for (int i = 0; i < width; i++) {
      out.write(value.shiftRight(8 * i).intValue());
    }
    return this;
  }

  public Bytes varint(long value) {
    long rest = value;
    for (; rest >>> 7 != 0; rest >>>= 7) {
      out.write((int) rest | 0x80);
    }
    return fixed(1, rest);
  }

  /// A plain field, which is left out when it is 0.
  public Bytes number(int field, long value) {
    return value == 0 ? this : present(field, value);
  }

  public Bytes flag(int field, boolean value) {
    return number(field, value ? 1 : 0);
  }

  /// A field that is written even when it is 0.
  public Bytes present(int field, long value) {
    return varint(field << 3).varint(value);
  }

  public Bytes ptype(int field, Type type) {
    return number(field, Wire.ptype(type));
  }

  /// A field of bytes, left out if `value` is null.
  public Bytes message(int field, Bytes value) {
    return value == null ? this : varint(field << 3 | 2).varint(value.size()).raw(value.toArray());
  }
}
