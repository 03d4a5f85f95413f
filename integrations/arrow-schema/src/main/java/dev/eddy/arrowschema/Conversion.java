package dev.eddy.arrowschema;

import dev.eddy.TableWriter;
import dev.eddy.data.DataType;
import dev.eddy.error.UnsupportedException;
import java.util.Locale;
import java.util.concurrent.TimeUnit;

/// Turns a stored integer into the value that it stands for.
public interface Conversion {
  DataType type();

  /// Throws [UnsupportedException] if the type cannot hold the value. The caller names the column.
  void write(TableWriter writer, int index, long stored);

  /// Eddy has no type for durations. All become nanoseconds, so that no two files disagree.
  record Duration(TimeUnit unit) implements Conversion {
    @Override
    public DataType type() {
      return DataType.i64();
    }

    @Override
    public void write(TableWriter writer, int index, long stored) {
      long factor = unit.toNanos(1);
      if (stored > Long.MAX_VALUE / factor || stored < Long.MIN_VALUE / factor) {
        throw new UnsupportedException(
            "a duration of %d %s is beyond the 292 years that an i64 of nanoseconds holds"
                .formatted(stored, unit.name().toLowerCase(Locale.ROOT)));
      }
      writer.setLong(index, stored * factor);
    }
  }

  /// Milliseconds that should be whole days, though some writers leave a time of day in them.
  record Date64() implements Conversion {
    private static final long DAY = TimeUnit.DAYS.toMillis(1);

    public static boolean hasTimeOfDay(long stored) {
      return stored % DAY != 0;
    }

    @Override
    public DataType type() {
      return DataType.date(TimeUnit.MILLISECONDS);
    }

    @Override
    public void write(TableWriter writer, int index, long stored) {
      if (hasTimeOfDay(stored)) {
        throw new UnsupportedException("a date64 has a time of day. Cast it to a timestamp first");
      }
      writer.setDate(index, stored / DAY);
    }
  }

  record Bool8() implements Conversion {
    @Override
    public DataType type() {
      return DataType.bool();
    }

    @Override
    public void write(TableWriter writer, int index, long stored) {
      writer.setBoolean(index, stored != 0);
    }
  }
}
