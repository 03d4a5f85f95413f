package dev.eddy.encodings.datetime;

import dev.eddy.data.DataType;
import dev.eddy.encodings.array.ArrayNode;
import dev.eddy.encodings.array.EncodedArray;
import dev.eddy.encodings.array.Footprint;
import dev.eddy.encodings.array.Integers;
import dev.eddy.encodings.predicate.Predicate;
import dev.eddy.encodings.predicate.Range;
import dev.eddy.encodings.wire.Proto;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.vector.Vector;
import java.util.concurrent.TimeUnit;

/// `vortex.datetimeparts`: timestamps split, by truncating division, into days, seconds and the
/// rest.
public final class DateTimePartsArray extends EncodedArray {
  static final long SECONDS_PER_DAY = 86_400;

  private final EncodedArray days;
  private final EncodedArray seconds;
  private final EncodedArray subseconds;
  private final long ticksPerSecond;

  public DateTimePartsArray(ArrayNode node) {
    super(node);
    node.checkType(type.kind() == DataType.Kind.TIMESTAMP);
    node.expect(0, 3);
    Proto metadata = node.metadata();
    days = node.child(0, node.withOwnNullability(metadata.integerType(1)), length);
    seconds = node.child(1, metadata.integerType(2), length);
    subseconds = node.child(2, metadata.integerType(3), length);
    ticksPerSecond = type.unit().convert(1, TimeUnit.SECONDS);
    searchWhereAscending();
  }

  @Override
  public void prefetch(Workspace w, int row) {
    days.prefetch(w, row);
    seconds.prefetch(w, row);
    subseconds.prefetch(w, row);
  }

  @Override
  public boolean readsRowsAlone() {
    return days.readsRowsAlone() && seconds.readsRowsAlone() && subseconds.readsRowsAlone();
  }

  @Override
  public boolean isNullAt(Workspace w, int row) {
    return days.isNullAt(w, row);
  }

  @Override
  public long longAt(Workspace w, int row) {
    return ticks(days.longAt(w, row), seconds.longAt(w, row), subseconds.longAt(w, row));
  }

  private long ticks(long day, long second, long rest) {
    return (day * SECONDS_PER_DAY + second) * ticksPerSecond + rest;
  }

  @Override
  protected Vector decodeRange(Workspace w, int begin, int count) {
    return combine(
        w,
        days.decode(w, begin, count),
        seconds.decode(w, begin, count),
        subseconds.decode(w, begin, count));
  }

  @Override
  public boolean locate(Workspace w, Rows rows, Footprint bytes) {
    return days.locate(w, rows, bytes)
        & seconds.locate(w, rows, bytes)
        & subseconds.locate(w, rows, bytes);
  }

  @Override
  protected Vector gatherRows(Workspace w, Rows rows) {
    return combine(w, days.gather(w, rows), seconds.gather(w, rows), subseconds.gather(w, rows));
  }

  private Vector combine(Workspace w, Vector dayPart, Vector secondPart, Vector subsecondPart) {
    Vector result = w.scratch().fixed(type, dayPart.length()).setValidity(dayPart.validity());
    Span out = result.data();
    Span day = Integers.toLongs(dayPart, w);
    Span second = Integers.toLongs(secondPart, w);
    Span rest = Integers.toLongs(subsecondPart, w);
    for (int row = 0, count = result.length(); row < count; row++) {
      long at = 8L * row;
      out.setLong(at, ticks(day.getLong(at), second.getLong(at), rest.getLong(at)));
    }
    return result;
  }

  // Comparing days decides every row, except those on the same day as one of the two bounds.
  @Override
  protected boolean matchEncoded(Workspace w, Predicate predicate, int begin, Mask mask) {
    if (passesEveryValue(predicate)) {
      days.match(w, predicate, begin, mask);
      return true;
    }
    if (!(predicate instanceof Range range)) {
      return false;
    }
    long firstDay = range.first() / (SECONDS_PER_DAY * ticksPerSecond);
    long lastDay = range.last() / (SECONDS_PER_DAY * ticksPerSecond);
    boolean wraps = range.first() > range.last();
    Mask unsettled = w.scratch().copy(mask);
    Range touched = range.childRange();
    days.match(
        w,
        wraps && firstDay - lastDay <= 1 ? touched.setAll() : touched.set(firstDay, lastDay),
        begin,
        unsettled);
    mask.and(unsettled);
    // Days also decide those rows if the bound is at midnight. Day 0 is an exception: division
    // truncates, so it spans both sides of the epoch.
    long dayTicks = SECONDS_PER_DAY * ticksPerSecond;
    long firstWhole = firstDay + (!wraps && firstDay > 0 && range.first() % dayTicks == 0 ? 0 : 1);
    long lastWhole =
        lastDay - (!wraps && lastDay > 0 && range.last() % dayTicks == dayTicks - 1 ? 0 : 1);
    Range inside = range.childRange();
    days.match(
        w,
        wraps || firstWhole <= lastWhole ? inside.set(firstWhole, lastWhole) : inside.setEmpty(),
        begin,
        mask);
    unsettled.andNot(mask);
    matchDecoded(w, predicate, begin, unsettled);
    mask.or(unsettled);
    return true;
  }
}
