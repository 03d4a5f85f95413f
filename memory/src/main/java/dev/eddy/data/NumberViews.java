package dev.eddy.data;

import dev.eddy.memory.Mask;
import dev.eddy.memory.Span;
import dev.eddy.memory.type.Type;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Objects;

/// The views of columns with a fixed number of bits for each row.
final class NumberViews {
  private static final ValueLayout.OfInt I32 =
      ValueLayout.JAVA_INT_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);
  private static final ValueLayout.OfLong I64 =
      ValueLayout.JAVA_LONG_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);

  private NumberViews() {}

  /// Checks the target's size, then copies in one move if the bytes are right as they stand.
  private static boolean copiedWhole(
      ColumnView view, int width, MemorySegment target, long offset) {
    long bytes = (long) width * view.rowCount();
    Objects.checkFromIndexSize(offset, bytes, target.byteSize());
    if (view.type.width() != width || view.mayHaveNulls()) {
      return false;
    }
    Span data = view.vector.data();
    MemorySegment.copy(data.segment(), data.offset(), target, offset, bytes);
    return true;
  }

  /// A column of nothing but nulls.
  static final class Nulls extends ColumnView {
    Nulls(String name, Type type) {
      super(name, type, null);
    }
  }

  /// See [BooleanColumn].
  static final class Booleans extends ColumnView implements BooleanColumn {
    Booleans(String name, Type type) {
      super(name, type, null);
    }

    @Override
    public boolean get(int row) {
      return !isNull(row) && vector.bits().get(row);
    }
  }

  /// See [LongColumn].
  static final class Longs extends ColumnView implements LongColumn {
    private final int width;
    private final long valueBits;

    Longs(String name, Type type) {
      super(name, type, null);
      width = type.width();
      valueBits = type.isUnsigned() ? Mask.lowBits(8 * width) : -1L;
    }

    @Override
    public long get(int row) {
      return isNull(row) ? 0 : vector.data().signedAt(width, row) & valueBits;
    }

    @Override
    public void copyTo(MemorySegment target, long offset) {
      if (!copiedWhole(this, 8, target, offset)) {
        for (int row = 0; row < rowCount; row++) {
          target.set(I64, offset + 8L * row, get(row));
        }
      }
    }
  }

  /// See [FloatColumn].
  static final class Floats extends ColumnView implements FloatColumn {
    Floats(String name, Type type) {
      super(name, type, new Doubles(name, type));
    }

    @Override
    public float get(int row) {
      if (isNull(row)) {
        return 0;
      }
      Span data = vector.data();
      return type.width() == 4
          ? Float.intBitsToFloat(data.getInt(4L * row))
          : Float.float16ToFloat(data.getShort(2L * row));
    }

    @Override
    public void copyTo(MemorySegment target, long offset) {
      if (!copiedWhole(this, 4, target, offset)) {
        for (int row = 0; row < rowCount; row++) {
          target.set(I32, offset + 4L * row, Float.floatToRawIntBits(get(row)));
        }
      }
    }
  }

  /// See [DoubleColumn].
  static final class Doubles extends ColumnView implements DoubleColumn {
    Doubles(String name, Type type) {
      super(name, type, null);
    }

    @Override
    public double get(int row) {
      if (isNull(row)) {
        return 0;
      }
      return type.width() == 8
          ? Double.longBitsToDouble(vector.data().getLong(8L * row))
          : vector.doubleAt(row);
    }

    @Override
    public void copyTo(MemorySegment target, long offset) {
      if (!copiedWhole(this, 8, target, offset)) {
        for (int row = 0; row < rowCount; row++) {
          target.set(I64, offset + 8L * row, Double.doubleToRawLongBits(get(row)));
        }
      }
    }
  }

  /// See [DecimalColumn].
  static final class Decimals extends ColumnView implements DecimalColumn {
    private static final int WORDS = 4;

    Decimals(String name, Type type) {
      super(name, type, type.isIntegerBacked() ? new Longs(name, type) : null);
    }

    @Override
    public long unscaledWord(int row, int word) {
      Objects.checkIndex(word, WORDS);
      if (isNull(row)) {
        return 0;
      }
      int stored = type.width() / 8;
      long bits = vector.data().getLong(8L * ((long) row * stored + Math.min(word, stored - 1)));
      return word < stored ? bits : bits >> 63;
    }

    @Override
    public BigDecimal getBigDecimal(int row) {
      if (type.isIntegerBacked()) {
        return BigDecimal.valueOf(unscaledWord(row, 0), type.scale());
      }
      ByteBuffer bigEndian = ByteBuffer.allocate(8 * WORDS);
      for (int word = WORDS - 1; word >= 0; word--) {
        bigEndian.putLong(unscaledWord(row, word));
      }
      return new BigDecimal(new BigInteger(bigEndian.array()), type.scale());
    }
  }
}
