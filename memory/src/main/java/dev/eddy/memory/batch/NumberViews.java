package dev.eddy.memory.batch;

import dev.eddy.data.BooleanColumn;
import dev.eddy.data.DataType;
import dev.eddy.data.DecimalColumn;
import dev.eddy.data.DoubleColumn;
import dev.eddy.data.FixedWidthColumn;
import dev.eddy.data.FloatColumn;
import dev.eddy.data.LongColumn;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Span;
import dev.eddy.memory.time.JavaTimes;
import dev.eddy.memory.type.Type;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/// The views of columns with a fixed number of bits for each row.
public final class NumberViews {
  private NumberViews() {}

  static Longs longs(String name, Type type) {
    return type.width() == 8 ? new WideLongs(name, type) : new NarrowLongs(name, type);
  }

  /// Checks the target's size, then copies in one move if the bytes are right as they stand.
  private static boolean copiedWhole(
      ColumnView view, int width, MemorySegment target, long offset) {
    long bytes = (long) width * view.rowCount();
    Objects.checkFromIndexSize(offset, bytes, target.byteSize());
    if (view.type.width() != width) {
      return false;
    }
    MemorySegment.copy(view.values, view.valuesOffset, target, offset, bytes);
    return true;
  }

  private static float floatAt(ColumnView view, int row) {
    MemorySegment bytes = Span.NATIVE.cast(view.values);
    return view.type.width() == 4
        ? Float.intBitsToFloat(bytes.get(Span.I32, view.valuesOffset + 4L * row))
        : Float.float16ToFloat(bytes.get(Span.I16, view.valuesOffset + 2L * row));
  }

  /// A column of nothing but nulls.
  static final class Nulls extends ColumnView {
    Nulls(String name, Type type) {
      super(name, type, null);
    }
  }

  /// See [BooleanColumn].
  public static final class Booleans extends ColumnView implements BooleanColumn {
    Booleans(String name, Type type) {
      super(name, type, null);
    }

    @Override
    public boolean get(int row) {
      return !isNull(row) && vector.bits().get(row);
    }
  }

  /// See [LongColumn]. With two classes, each caller's loop holds only the code for its own width,
  /// and one that meets both still inlines them.
  public abstract static sealed class Longs extends ColumnView
      implements LongColumn, FixedWidthColumn permits WideLongs, NarrowLongs {
    final long valueBits;

    Longs(String name, Type type) {
      super(name, type, null);
      valueBits = type.isUnsigned() ? Mask.lowBits(8 * type.width()) : -1L;
    }

    @Override
    public void copyTo(MemorySegment target, long offset) {
      if (!copiedWhole(this, 8, target, offset)) {
        for (int row = 0; row < rowCount; row++) {
          target.set(Span.I64, offset + 8L * row, get(row));
        }
      }
    }

    @Override
    public final long getTime(int row, TimeUnit unit) {
      if (!type.isTemporal()) {
        throw wrongType("times");
      }
      return JavaTimes.convert(get(row), type.unit(), unit);
    }

    @Override
    public final @Nullable Instant getInstant(int row) {
      requireKind(DataType.Kind.TIMESTAMP, "timestamps");
      return isNull(row) ? null : JavaTimes.instant(get(row), type.unit());
    }

    @Override
    public final @Nullable LocalDateTime getLocalDateTime(int row) {
      Instant instant = getInstant(row);
      return instant == null ? null : LocalDateTime.ofInstant(instant, JavaTimes.zoneOf(type));
    }

    @Override
    public final @Nullable LocalDate getLocalDate(int row) {
      requireKind(DataType.Kind.DATE, "dates");
      return isNull(row) ? null : LocalDate.ofEpochDay(getTime(row, TimeUnit.DAYS));
    }

    @Override
    public final @Nullable LocalTime getLocalTime(int row) {
      requireKind(DataType.Kind.TIME, "times of day");
      return isNull(row) ? null : LocalTime.ofNanoOfDay(getTime(row, TimeUnit.NANOSECONDS));
    }
  }

  static final class WideLongs extends Longs {
    WideLongs(String name, Type type) {
      super(name, type);
    }

    @Override
    public long get(int row) {
      checkRow(row);
      // The mask keeps every bit, but C2 does not vectorise a sum that has no other work in it.
      return Span.NATIVE.cast(values).get(Span.I64, valuesOffset + 8L * row) & valueBits;
    }
  }

  static final class NarrowLongs extends Longs {
    private final int width;

    NarrowLongs(String name, Type type) {
      super(name, type);
      width = type.width();
    }

    @Override
    public long get(int row) {
      checkRow(row);
      MemorySegment bytes = Span.NATIVE.cast(values);
      if (width == 4) {
        return bytes.get(Span.I32, valuesOffset + 4L * row) & valueBits;
      }
      // Constant strides let C2 drop the bounds checks from a caller's loop.
      if (width == 1) {
        return bytes.get(ValueLayout.JAVA_BYTE, valuesOffset + row) & valueBits;
      }
      return bytes.get(Span.I16, valuesOffset + 2L * row) & valueBits;
    }
  }

  /// See [FloatColumn].
  public static final class Floats extends ColumnView implements FloatColumn, FixedWidthColumn {
    Floats(String name, Type type) {
      super(name, type, new Doubles(name, type));
    }

    @Override
    public float get(int row) {
      checkRow(row);
      return floatAt(this, row);
    }

    @Override
    public void copyTo(MemorySegment target, long offset) {
      if (!copiedWhole(this, 4, target, offset)) {
        for (int row = 0; row < rowCount; row++) {
          target.set(Span.I32, offset + 4L * row, Float.floatToRawIntBits(get(row)));
        }
      }
    }
  }

  /// See [DoubleColumn].
  public static final class Doubles extends ColumnView implements DoubleColumn, FixedWidthColumn {
    Doubles(String name, Type type) {
      super(name, type, null);
    }

    @Override
    public double get(int row) {
      checkRow(row);
      return type.width() == 8
          ? Double.longBitsToDouble(Span.NATIVE.cast(values).get(Span.I64, valuesOffset + 8L * row))
          : floatAt(this, row);
    }

    @Override
    public void copyTo(MemorySegment target, long offset) {
      if (!copiedWhole(this, 8, target, offset)) {
        for (int row = 0; row < rowCount; row++) {
          target.set(Span.I64, offset + 8L * row, Double.doubleToRawLongBits(get(row)));
        }
      }
    }
  }

  /// See [DecimalColumn].
  public static final class Decimals extends ColumnView implements DecimalColumn {
    private static final int WORDS = 4;

    Decimals(String name, Type type) {
      super(name, type, type.isIntegerBacked() ? longs(name, type) : null);
    }

    @Override
    public long unscaledWord(int row, int word) {
      Objects.checkIndex(word, WORDS);
      checkRow(row);
      int stored = type.width() / 8;
      long index = (long) row * stored + Math.min(word, stored - 1);
      long bits = Span.NATIVE.cast(values).get(Span.I64, valuesOffset + 8L * index);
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
