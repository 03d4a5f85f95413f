package dev.eddy.testkit.model;

import dev.eddy.Cursor;
import dev.eddy.InList;
import dev.eddy.data.DataType.Kind;
import dev.eddy.memory.type.Type;
import java.lang.foreign.MemorySegment;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/// A `?`, and the plain value that it has for now.
final class Parameter {
  private final Type type;
  private final Supplier<Object> source;
  private Object value;

  /// @param type that of the term beside it
  Parameter(Type type, Supplier<Object> source) {
    this.type = type;
    this.source = source;
    redraw();
  }

  Term term() {
    return new Term("?", type, _ -> value, List.of(this));
  }

  void redraw() {
    value = source.get();
  }

  void bind(Cursor cursor, int index) {
    switch (value) {
      case null -> cursor.setNull(index);
      case List<?> members -> {
        InList list = cursor.inList(index).clear();
        members.forEach(member -> add(list, member));
      }
      case Boolean flag -> cursor.setBoolean(index, flag);
      case Double number -> cursor.setDouble(index, number);
      case BigDecimal count when type.isTemporal() -> bindTemporal(cursor, index, count);
      case BigDecimal number when type.isInteger() && Constants.isLong(number) ->
          cursor.setLong(index, number.longValue());
      case BigDecimal number -> cursor.setDecimal(index, number);
      case String text when type.kind() == Kind.UTF8 -> cursor.setString(index, Plain.text(text));
      case String uuid when type.kind() == Kind.UUID -> {
        ByteBuffer bytes = ByteBuffer.wrap(Plain.bytes(uuid));
        cursor.setUuid(index, bytes.getLong(), bytes.getLong());
      }
      default -> cursor.setBytes(index, Plain.bytes(value));
    }
  }

  private void bindTemporal(Cursor cursor, int index, BigDecimal count) {
    if (type.kind() == Kind.TIME) {
      cursor.setTime(index, ticks(count), unit(count));
    } else if (unit(count) == TimeUnit.DAYS) {
      cursor.setDate(index, ticks(count));
    } else {
      cursor.setTimestamp(index, ticks(count), unit(count));
    }
  }

  /// A fraction of the column's unit is given in nanoseconds.
  private TimeUnit unit(BigDecimal count) {
    return count.scale() == 0 ? type.unit() : TimeUnit.NANOSECONDS;
  }

  private long ticks(BigDecimal count) {
    return (count.scale() == 0 ? count : Constants.nanos(type, count)).longValueExact();
  }

  /// An [InList] takes no number of more than 64 bits.
  static boolean canList(Type type, Object member) {
    return type.isTemporal()
        || !(member instanceof BigDecimal number)
        || number.unscaledValue().bitLength() < 64;
  }

  private void add(InList list, Object member) {
    switch (member) {
      case Boolean flag -> list.addBoolean(flag);
      case Double number -> list.addDouble(number);
      case BigDecimal count when type.kind() == Kind.TIME ->
          list.addTime(ticks(count), unit(count));
      case BigDecimal count when type.isTemporal() && unit(count) == TimeUnit.DAYS ->
          list.addDate(ticks(count));
      case BigDecimal count when type.isTemporal() -> list.addTimestamp(ticks(count), unit(count));
      case BigDecimal number when type.isInteger() && number.scale() == 0 ->
          list.addLong(number.longValue());
      case BigDecimal number -> list.addDecimal(number.unscaledValue().longValue(), number.scale());
      case String text when type.kind() == Kind.UTF8 -> list.addString(Plain.text(text));
      case String uuid when type.kind() == Kind.UUID -> {
        ByteBuffer bytes = ByteBuffer.wrap(Plain.bytes(uuid));
        list.addUuid(bytes.getLong(), bytes.getLong());
      }
      default ->
          list.addBytes(MemorySegment.ofArray(Plain.bytes(member)), 0, ((String) member).length());
    }
  }

  @Override
  public String toString() {
    return String.valueOf(value);
  }
}
