package dev.eddy.csv;

import dev.eddy.csv.cell.Cell;
import dev.eddy.csv.cell.DateFieldOrder;
import dev.eddy.csv.cell.DateText;
import dev.eddy.data.DataType;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/// What the dates and times of one column of one file show.
final class DateEvidence {
  /// The days that a count of nanoseconds since 1970 reaches, less one for offsets.
  private static final long NANOSECOND_DAYS = TimeUnit.NANOSECONDS.toDays(Long.MAX_VALUE) - 2;

  private final @Nullable DateFieldOrder given;
  private final boolean declared;
  private long count;
  private boolean hasTime;
  private boolean needsNanos;
  private boolean beyondNanos;

  /// The first cells that are dates only with the day first, or only with the month first.
  @Nullable Sighting needsDayFirst;

  @Nullable Sighting needsMonthFirst;

  /// The first cell like "01/02/2024", which is a different date under each.
  @Nullable Sighting open;

  @Nullable Sighting dated;
  @Nullable Sighting undated;
  @Nullable Sighting zoned;
  @Nullable Sighting local;
  @Nullable Sighting shortYear;

  /// Whether every date whose order is open is written with points and a full year.
  boolean dotted = true;

  /// The values, as bits, at each end of dates like "24/01/31", and whether all could be year
  /// first.
  private long firstNumbers;

  private long lastNumbers;
  private boolean yearFirstFits = true;

  /// @param declared whether the caller has said that the column holds dates or times
  DateEvidence(@Nullable DateFieldOrder given, boolean declared) {
    this.given = given;
    this.declared = declared;
  }

  /// Returns whether a trimmed cell is a date or a time.
  boolean add(Row row, Cell cell, DateText date) {
    if (!date.parse(cell) || (date.needsOrder() && given == null && !declared)) {
      return false;
    }
    if (!date.hasDate()) {
      undated = first(undated, row, cell);
    } else if (!addDate(row, cell, date)) {
      return false;
    }
    count++;
    hasTime |= date.hasTime();
    needsNanos |= date.nanoOfDay() % 1000 != 0;
    return true;
  }

  private boolean addDate(Row row, Cell cell, DateText date) {
    long day = date.epochDay(given == null ? DateFieldOrder.DMY : given);
    long swapped = given == null && date.orderIsOpen() ? date.epochDay(DateFieldOrder.MDY) : day;
    if (day == DateText.INVALID && swapped == DateText.INVALID) {
      return false;
    } else if (swapped == DateText.INVALID) {
      needsDayFirst = first(needsDayFirst, row, cell);
    } else if (day == DateText.INVALID) {
      needsMonthFirst = first(needsMonthFirst, row, cell);
    } else if (day != swapped) {
      open = first(open, row, cell);
      dotted &= date.isDotted() && !date.hasShortYear();
    }
    if (date.orderIsOpen()) {
      yearFirstFits = yearFirstFits && date.epochDay(DateFieldOrder.YMD) != DateText.INVALID;
      firstNumbers |= 1L << date.firstNumber();
      lastNumbers |= 1L << date.lastNumber();
    }
    beyondNanos |= Math.abs(Math.max(day, swapped)) > NANOSECOND_DAYS;
    dated = first(dated, row, cell);
    zoned = date.hasOffset() ? first(zoned, row, cell) : zoned;
    local = date.hasOffset() ? local : first(local, row, cell);
    shortYear = date.hasShortYear() ? first(shortYear, row, cell) : shortYear;
    return true;
  }

  private static Sighting first(@Nullable Sighting known, Row row, Cell cell) {
    return known != null ? known : Sighting.of(row, cell);
  }

  /// Whether the year may well come first, since a column has fewer years than days of the month.
  boolean suggestsYearFirst() {
    return yearFirstFits
        && needsDayFirst != null
        && Long.bitCount(firstNumbers) < Long.bitCount(lastNumbers);
  }

  long count() {
    return count;
  }

  /// The type that loses nothing of a column's files, or null if only text will do.
  static @Nullable DataType type(List<DateEvidence> files) {
    boolean needsNanos = files.stream().anyMatch(file -> file.needsNanos);
    TimeUnit unit = needsNanos ? TimeUnit.NANOSECONDS : TimeUnit.MICROSECONDS;
    if (files.stream().allMatch(file -> file.dated == null)) {
      return DataType.time(unit);
    } else if (files.stream().noneMatch(file -> file.hasTime)) {
      return DataType.date();
    } else if (needsNanos && files.stream().anyMatch(file -> file.beyondNanos)) {
      return null;
    }
    return files.stream().allMatch(file -> file.zoned == null)
        ? DataType.timestamp(unit)
        : DataType.timestamp(unit, "UTC");
  }
}
