package dev.eddy.exec.sort;

import dev.eddy.memory.Mask;
import dev.eddy.memory.Span;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.Views;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;

/// Awkward values of one type, as bytes, in the order that plain Java gives them.
final class KeyValues {
  static final List<Type> TYPES =
      List.of(
          Type.BOOL,
          Type.I8,
          Type.U8,
          Type.I16,
          Type.U16,
          Type.I32,
          Type.U32,
          Type.I64,
          Type.U64,
          Type.F16,
          Type.F32,
          Type.F64,
          Type.decimal(38, 2),
          Type.decimal(76, 0),
          Type.BINARY,
          Type.BINARY,
          Type.BINARY,
          Type.BINARY);

  private static final double[] SPECIAL_FLOATS = {
    0.0, -0.0, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, Double.MIN_VALUE
  };

  final Type type;
  final byte[][] values;

  /// Equal for values that are equal, though their bytes may differ.
  final int[] ranks;

  KeyValues(Type type, int count, Random random) {
    this.type = type.nullable();
    values = new byte[count][];
    int style = random.nextInt(4);
    int prefix = new int[] {0, 3, 9, 40, 300}[random.nextInt(count > 5000 ? 4 : 5)];
    Arrays.setAll(
        values,
        _ -> type.shape() == Shape.VIEWS ? string(style, prefix, random) : number(style, random));
    Comparator<byte[]> order = order();
    Arrays.sort(values, order);
    ranks = new int[count];
    for (int i = 1; i < count; i++) {
      ranks[i] = order.compare(values[i - 1], values[i]) == 0 ? ranks[i - 1] : i;
    }
  }

  /// Few letters make many ties. One of them is the zero byte, as is the prefix of some.
  private static byte[] string(int style, int prefix, Random random) {
    int shared = style == 0 ? random.nextInt(prefix + 1) : prefix;
    byte[] bytes = new byte[shared + random.nextInt(style == 1 ? 8 : 20)];
    Arrays.fill(bytes, 0, shared, (byte) (style == 2 ? 0 : 'p'));
    for (int i = shared; i < bytes.length; i++) {
      bytes[i] = (byte) (style == 3 ? random.nextInt() : random.nextInt(3) - 1);
    }
    return bytes;
  }

  private byte[] number(int style, Random random) {
    if (type.shape() == Shape.BITS) {
      return new byte[] {(byte) random.nextInt(2)};
    }
    ByteBuffer bytes = ByteBuffer.allocate(32).order(ByteOrder.LITTLE_ENDIAN);
    if (style == 0) {
      random.nextBytes(bytes.array());
    } else if (type.isFloat()) {
      double value =
          random.nextInt(4) == 0
              ? SPECIAL_FLOATS[random.nextInt(SPECIAL_FLOATS.length)]
              : random.nextInt(-5000, 5000) / 8.0;
      switch (type.width()) {
        case 8 -> bytes.putDouble(value);
        case 4 -> bytes.putFloat((float) value);
        default -> bytes.putShort(Float.floatToFloat16((float) value));
      }
    } else {
      // A narrow range, values of every size, or clusters that differ only in their low bits.
      long value =
          style == 1
              ? random.nextInt(-values.length, values.length)
              : style == 2
                  ? random.nextLong() >> random.nextInt(64)
                  : (long) random.nextInt(4) << 62 | random.nextInt(1 << 16);
      bytes.putLong(value).putLong(value >> 63).putLong(value >> 63).putLong(value >> 63);
    }
    return Arrays.copyOf(bytes.array(), type.width());
  }

  private Comparator<byte[]> order() {
    if (type.shape() == Shape.VIEWS) {
      return Arrays::compareUnsigned;
    }
    // Adding zero turns -0.0 into 0.0.
    return type.isFloat()
        ? Comparator.comparingDouble(bytes -> asDouble(bytes) + 0.0)
        : Comparator.comparing(this::asInteger);
  }

  private static double asDouble(byte[] bytes) {
    ByteBuffer buffer = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    return switch (bytes.length) {
      case 8 -> buffer.getDouble();
      case 4 -> buffer.getFloat();
      default -> Float.float16ToFloat(buffer.getShort());
    };
  }

  private BigInteger asInteger(byte[] bytes) {
    byte[] bigEndian = new byte[bytes.length];
    for (int i = 0; i < bytes.length; i++) {
      bigEndian[bytes.length - 1 - i] = bytes[i];
    }
    return type.isUnsigned() ? new BigInteger(1, bigEndian) : new BigInteger(bigEndian);
  }

  /// All the values, in scratch. Strings lie end to end.
  Vector vector(Scratch scratch) {
    if (type.shape() == Shape.BITS) {
      Mask bits = scratch.mask(values.length);
      for (int i = 0; i < values.length; i++) {
        bits.put(i, values[i][0] != 0);
      }
      return scratch.vector(type, values.length).setBits(bits);
    }
    Span bytes = scratch.allocate(Arrays.stream(values).mapToLong(value -> value.length).sum());
    Vector vector = scratch.fixed(type, values.length);
    long at = 0;
    for (int i = 0; i < values.length; at += values[i++].length) {
      bytes.copyFrom(at, values[i], 0, values[i].length);
      if (type.shape() == Shape.VIEWS) {
        Views.set(vector.data(), i, bytes, 0, at, values[i].length);
      }
    }
    return type.shape() == Shape.VIEWS ? vector.addBuffer(bytes) : vector.setData(bytes);
  }

  static byte[] bytesOf(Vector vector, int row) {
    int width = vector.type().width();
    return switch (vector.type().shape()) {
      case BITS -> new byte[] {(byte) (vector.bits().get(row) ? 1 : 0)};
      case VIEWS -> vector.byteSpan(row).toArray(vector.byteOffset(row), vector.byteLength(row));
      default -> vector.data().toArray((long) row * width, width);
    };
  }
}
