package dev.eddy.exec.eval.function;

import static dev.eddy.exec.eval.function.CalendarRules.DAY_NANOS;

import dev.eddy.exec.eval.node.ExprNode;
import dev.eddy.memory.time.CivilDate;
import dev.eddy.memory.vector.Vector;

/// A date, a time or a timestamp, split into a day and the nanoseconds within it, which no unit
/// overflows. A flyweight.
final class Moment {
  long day;
  long nanos;

  /// Reads a row of `values`, which may be compact.
  Moment load(Vector values, int row) {
    long tickNanos = values.type().unit().toNanos(1);
    long dayTicks = DAY_NANOS / tickNanos;
    long ticks = values.longAt(ExprNode.compactRow(values, row));
    day = Math.floorDiv(ticks, dayTicks);
    nanos = Math.floorMod(ticks, dayTicks) * tickNanos;
    return this;
  }

  /// As [CivilDate] packs it.
  long date() {
    return CivilDate.of(day);
  }

  boolean isAfter(Moment other) {
    return day != other.day ? day > other.day : nanos > other.nanos;
  }
}
