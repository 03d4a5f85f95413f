package dev.eddy.spark;

import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.eddy.data.BinaryColumn;
import dev.eddy.data.BooleanColumn;
import dev.eddy.data.Column;
import dev.eddy.data.DataType.Kind;
import dev.eddy.data.DecimalColumn;
import dev.eddy.data.DoubleColumn;
import dev.eddy.data.LongColumn;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.TimeType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/// The views of columns that are not nested. Their fields are set before Spark reads a row.
@SuppressWarnings("NullAway.Init")
final class ScalarViews {
  private ScalarViews() {}

  static ColumnView of(DataType wanted, dev.eddy.data.DataType stored) {
    DataType target = Types.storage(wanted);
    return switch (stored.kind()) {
      case BOOL -> new Booleans(wanted);
      case F16, F32, F64 -> new Doubles(wanted);
      case UTF8, BINARY, VARIANT -> new Bytes(wanted);
      case UUID -> new Uuids(wanted);
      case TIME ->
          target instanceof TimeType
              ? times(wanted, stored.unit(), NANOSECONDS)
              : new TimesOfDay(wanted, stored.unit());
      case DATE -> times(wanted, stored.unit(), target instanceof DateType ? DAYS : MICROSECONDS);
      case TIMESTAMP -> times(wanted, stored.unit(), MICROSECONDS);
      default -> new Longs(wanted);
    };
  }

  private static ColumnView times(DataType wanted, TimeUnit from, TimeUnit to) {
    return from == to ? new Longs(wanted) : new Rescaled(wanted, from, to);
  }

  static ColumnView decimals(DecimalType wanted, dev.eddy.data.DataType stored) {
    if (stored.kind() == Kind.U64) {
      return new Unsigned(wanted);
    }
    if (stored.kind() != Kind.DECIMAL) {
      return new ShortDecimals(wanted, 0);
    }
    return stored.precision() <= Decimal.MAX_LONG_DIGITS()
        ? new ShortDecimals(wanted, stored.scale())
        : new WideDecimals(wanted);
  }

  static final class Nulls extends ColumnView {
    Nulls(DataType type) {
      super(type);
    }

    @Override
    void bind(Column next) {}
  }

  private static final class Booleans extends ColumnView {
    private BooleanColumn values;

    Booleans(DataType type) {
      super(type);
    }

    @Override
    void bind(Column next) {
      values = next.asBooleans();
    }

    @Override
    public boolean getBoolean(int row) {
      return values.get(row);
    }
  }

  private static class Longs extends ColumnView {
    private LongColumn values;

    Longs(DataType type) {
      super(type);
    }

    @Override
    final void bind(Column next) {
      values = next.asLongs();
    }

    @Override
    public long getLong(int row) {
      return values.get(row);
    }

    @Override
    public final double getDouble(int row) {
      return (double) getLong(row);
    }
  }

  /// Integers, or decimals that fit a long.
  private static class ShortDecimals extends Longs {
    private final int storedScale;

    ShortDecimals(DataType type, int storedScale) {
      super(type);
      this.storedScale = storedScale;
    }

    @Override
    public @Nullable Decimal getDecimal(int row, int precision, int scale) {
      if (isNullAt(row)) {
        return null;
      }
      long unscaled = getLong(row);
      return scale == storedScale && precision <= Decimal.MAX_LONG_DIGITS()
          ? Decimal.createUnsafe(unscaled, precision, scale)
          : Decimal.apply(BigDecimal.valueOf(unscaled, storedScale), precision, scale);
    }
  }

  private static final class Rescaled extends Longs {
    private final long multiplier;
    private final long divisor;

    Rescaled(DataType type, TimeUnit from, TimeUnit to) {
      super(type);
      multiplier = Math.max(1, to.convert(1, from));
      divisor = Math.max(1, from.convert(1, to));
    }

    @Override
    public long getLong(int row) {
      return Math.floorDiv(Math.multiplyExact(super.getLong(row), multiplier), divisor);
    }
  }

  private static final class Unsigned extends ShortDecimals {
    Unsigned(DataType type) {
      super(type, 0);
    }

    @Override
    public @Nullable Decimal getDecimal(int row, int precision, int scale) {
      long bits = getLong(row);
      return isNullAt(row) || bits >= 0
          ? super.getDecimal(row, precision, scale)
          : Decimal.apply(new BigDecimal(Long.toUnsignedString(bits)), precision, scale);
    }
  }

  /// Spelled as Eddy casts them to text, which is what filters see.
  private static final class TimesOfDay extends Longs {
    private final TimeUnit unit;

    TimesOfDay(DataType type, TimeUnit unit) {
      super(type);
      this.unit = unit;
    }

    @Override
    public @Nullable UTF8String getUTF8String(int row) {
      if (isNullAt(row)) {
        return null;
      }
      long nanos = unit.toNanos(getLong(row));
      return UTF8String.fromString(
          nanos == DAYS.toNanos(1)
              ? "24:00:00"
              : DateTimeFormatter.ISO_LOCAL_TIME.format(LocalTime.ofNanoOfDay(nanos)));
    }
  }

  private static final class WideDecimals extends ColumnView {
    private DecimalColumn values;

    WideDecimals(DataType type) {
      super(type);
    }

    @Override
    void bind(Column next) {
      values = next.asDecimals();
    }

    @Override
    public @Nullable Decimal getDecimal(int row, int precision, int scale) {
      return isNullAt(row) ? null : Decimal.apply(values.getBigDecimal(row), precision, scale);
    }
  }

  private static final class Doubles extends ColumnView {
    private DoubleColumn values;

    Doubles(DataType type) {
      super(type);
    }

    @Override
    void bind(Column next) {
      values = next.asDoubles();
    }

    @Override
    public double getDouble(int row) {
      return values.get(row);
    }
  }

  private static class Bytes extends ColumnView {
    private BinaryColumn values;

    Bytes(DataType type) {
      super(type);
    }

    @Override
    final void bind(Column next) {
      values = next.type().kind() == Kind.VARIANT ? next.asStrings() : next.asBinaries();
    }

    @Override
    public final byte @Nullable [] getBinary(int row) {
      return isNullAt(row) ? null : values.getBytes(row);
    }
  }

  private static final class Uuids extends Bytes {
    Uuids(DataType type) {
      super(type);
    }

    @Override
    public @Nullable UTF8String getUTF8String(int row) {
      byte[] bytes = getBinary(row);
      if (bytes == null) {
        return null;
      }
      ByteBuffer halves = ByteBuffer.wrap(bytes);
      return UTF8String.fromString(new UUID(halves.getLong(), halves.getLong()).toString());
    }
  }
}
