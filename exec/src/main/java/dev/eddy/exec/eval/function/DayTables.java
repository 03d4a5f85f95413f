package dev.eddy.exec.eval.function;

import dev.eddy.memory.time.CivilDate;
import dev.eddy.plan.term.DatePart;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Facts about each day of a window from 1900 to 2079. A table is made when it is first wanted, is
/// shared by all threads, and must not be changed.
final class DayTables {
  static final long FIRST_DAY = CivilDate.epochDay(1900, 1, 1);
  static final int DAYS = 1 << 16;

  /// Months are numbered from January 1800, so that the table of their starts reaches well beyond
  /// both ends of the window.
  static final long FIRST_MONTH = 1800 * 12;

  static final int MONTHS = 1 << 12;

  private static final Map<DatePart, char[]> PARTS = new EnumMap<>(DatePart.class);
  private static final int[] MONTH_STARTS = new int[MONTHS];
  private static char @Nullable [] months;

  static {
    for (int month = 0; month < MONTHS; month++) {
      MONTH_STARTS[month] = (int) (CivilDate.epochDay(FIRST_MONTH + month, 1) - FIRST_DAY);
    }
  }

  private DayTables() {}

  /// For each day, a part that does not depend on the time.
  static synchronized char[] of(DatePart part) {
    char[] table = PARTS.get(part);
    if (table == null) {
      table = new char[DAYS];
      int months = part.length().months();
      // A part of a month or longer changes only with the month.
      for (int day = 0, end; day < DAYS; day = end) {
        end = months == 0 ? day + 1 : Math.min(DAYS, MONTH_STARTS[months()[day] + 1]);
        Arrays.fill(table, day, end, (char) CalendarRules.part(part, FIRST_DAY + day, 0));
      }
      PARTS.put(part, table);
    }
    return table;
  }

  /// For each day, the number of its month.
  static synchronized char[] months() {
    if (months == null) {
      months = new char[DAYS];
      for (int month = 0; MONTH_STARTS[month] < DAYS; month++) {
        int end = Math.clamp(MONTH_STARTS[month + 1], 0, DAYS);
        Arrays.fill(months, Math.max(MONTH_STARTS[month], 0), end, (char) month);
      }
    }
    return months;
  }

  /// For each month, its first day, counted from that of the window.
  static int[] monthStarts() {
    return MONTH_STARTS;
  }
}
