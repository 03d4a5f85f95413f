package dev.eddy.encodings.json;

import dev.eddy.memory.Span;
import java.util.concurrent.TimeUnit;

/// Spells numbers, dates and times as JSON, without garbage. One thread at a time.
///
/// Each result lasts until the next call.
final class JsonNumbers {
  private static final long SECONDS_PER_DAY = 86_400;
  private static final int DAYS_PER_400_YEARS = 146_097;

  /// From 0000-03-01, where a year that ends with its leap day starts, to 1970-01-01.
  private static final int DAYS_BEFORE_EPOCH = 719_468;

  private final StringBuilder text = new StringBuilder(256);

  /// A decimal's magnitude in base 2^32, least significant first.
  private final long[] limbs = new long[8];

  private StringBuilder start() {
    text.setLength(0);
    return text;
  }

  CharSequence integer(long value, boolean unsigned) {
    if (value >= 0 || !unsigned) {
      return start().append(value);
    }
    return start().append(Long.divideUnsigned(value, 10)).append(Long.remainderUnsigned(value, 10));
  }

  /// JSON has no NaN or infinity, so they become strings.
  CharSequence floating(double value, boolean single) {
    if (!Double.isFinite(value)) {
      return Double.isNaN(value) ? "\"NaN\"" : value > 0 ? "\"Infinity\"" : "\"-Infinity\"";
    }
    return single ? start().append((float) value) : start().append(value);
  }

  /// The unscaled value is the `width` bytes at `at`, a multiple of four.
  CharSequence decimal(Span bytes, long at, int width, int scale) {
    boolean negative = bytes.getByte(at + width - 1) < 0;
    int used = width / 4;
    long carry = negative ? 1 : 0;
    for (int i = 0; i < used; i++) {
      carry += Integer.toUnsignedLong(bytes.getInt(at + 4L * i) ^ (negative ? -1 : 0));
      limbs[i] = carry & 0xFFFF_FFFFL;
      carry >>>= 32;
    }
    start();
    // The digits come out last first.
    for (int digits = 0; used > 0 || digits <= scale; digits++) {
      if (digits == scale && scale > 0) {
        text.append('.');
      }
      long remainder = 0;
      for (int i = used - 1; i >= 0; i--) {
        remainder = (remainder << 32) | limbs[i];
        limbs[i] = remainder / 10;
        remainder %= 10;
      }
      text.append(remainder);
      while (used > 0 && limbs[used - 1] == 0) {
        used--;
      }
    }
    boolean zero = text.length() == 1 && text.charAt(0) == '0';
    return text.append(negative ? "-" : "").reverse().repeat('0', zero ? 0 : Math.max(-scale, 0));
  }

  CharSequence date(long days) {
    start().append('"');
    appendDate(days);
    return text.append('"');
  }

  CharSequence time(long ticks, TimeUnit unit) {
    start().append('"');
    appendTime(ticks, unit);
    return text.append('"');
  }

  CharSequence timestamp(long ticks, TimeUnit unit, boolean zoned) {
    start().append('"');
    appendDate(Math.floorDiv(ticks, unit.convert(1, TimeUnit.DAYS)));
    text.append('T');
    appendTime(ticks, unit);
    return text.append(zoned ? "Z\"" : "\"");
  }

  private void appendDate(long days) {
    long cycle = Math.floorDiv(days + DAYS_BEFORE_EPOCH, DAYS_PER_400_YEARS);
    int day = Math.floorMod(days + DAYS_BEFORE_EPOCH, DAYS_PER_400_YEARS);
    int centuries = Math.min(day / 36_524, 3);
    day -= centuries * 36_524;
    int leapCycles = day / 1461;
    day %= 1461;
    int years = Math.min(day / 365, 3);
    day -= years * 365;
    // From March on, every five months have 153 days.
    int month = (5 * day + 2) / 153;
    long year = 400 * cycle + 100 * centuries + 4 * leapCycles + years + (month >= 10 ? 1 : 0);
    text.append(year < 0 ? "-" : year > 9999 ? "+" : "");
    pad(Math.abs(year), 1000).append('-');
    pad((month + 2) % 12 + 1, 10).append('-');
    pad(day - (153 * month + 2) / 5 + 1, 10);
  }

  private void appendTime(long ticks, TimeUnit unit) {
    long perSecond = unit.convert(1, TimeUnit.SECONDS);
    long seconds = Math.floorMod(Math.floorDiv(ticks, perSecond), SECONDS_PER_DAY);
    pad(seconds / 3600, 10).append(':');
    pad(seconds / 60 % 60, 10).append(':');
    pad(seconds % 60, 10);
    long fraction = Math.floorMod(ticks, perSecond);
    text.append(fraction == 0 ? "" : ".");
    for (long place = perSecond / 10; fraction != 0; fraction %= place, place /= 10) {
      text.append(fraction / place);
    }
  }

  /// Appends `value` with at least as many digits as `least`, a power of ten.
  private StringBuilder pad(long value, int least) {
    for (int place = least; place > 1 && value < place; place /= 10) {
      text.append('0');
    }
    return text.append(value);
  }
}
