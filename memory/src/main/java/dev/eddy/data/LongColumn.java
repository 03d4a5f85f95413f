package dev.eddy.data;

import dev.eddy.memory.batch.NumberViews;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/// Integer-backed values. A u64 is given as its bits, and a decimal as its unscaled value.
public sealed interface LongColumn extends FixedWidthColumn permits NumberViews.Longs {
  /// A date, a time or a timestamp is given in the unit of its type, which differs between files.
  /// [#getTime] takes the unit that you want.
  long get(int row);

  /// A date or a timestamp since 1970, or a time since midnight, in `unit` and rounded down. It
  /// allocates nothing.
  ///
  /// This and the getters below throw [IllegalArgumentException] on a column of another type.
  ///
  /// @throws ArithmeticException if that does not fit a long
  long getTime(int row, TimeUnit unit);

  /// A timestamp, or null. One that has no zone counts as UTC. Allocates.
  @Nullable Instant getInstant(int row);

  /// A timestamp as a clock in its zone showed it, or null. Allocates.
  @Nullable LocalDateTime getLocalDateTime(int row);

  /// A date, or null. Allocates.
  @Nullable LocalDate getLocalDate(int row);

  /// A time of day, or null. Allocates.
  @Nullable LocalTime getLocalTime(int row);
}
