package dev.eddy.exec.object;

import dev.eddy.data.DataType.Kind;
import dev.eddy.io.write.stage.RowInput;
import dev.eddy.memory.text.Sql;
import dev.eddy.memory.time.JavaTimes;
import dev.eddy.memory.type.Fields;
import dev.eddy.memory.type.Type;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/// Gives records to a [RowInput], each component to the column of its name. One thread at a time.
public final class RecordInput {
  private record Pairing(Class<?> record, Fields columns) {}

  private final RowInput rows;

  /// For each column, its component or -1.
  private final Map<Pairing, int[]> components = new HashMap<>();

  public RecordInput(RowInput rows) {
    this.rows = rows;
  }

  /// Adds a row, or throws and changes nothing. A column that the record lacks is null.
  public void append(Record record) {
    put(record, true, rows::endRow);
  }

  /// Sets only the columns that the record has, and then has `end` end the row.
  public void putPartial(Record record, Runnable end) {
    put(record, false, end);
  }

  private void put(Record record, boolean whole, Runnable end) {
    rows.checkBetweenRows();
    try {
      setFields(record, rows.schema(), whole);
      end.run();
    } catch (RuntimeException | Error e) {
      try {
        rows.discardRow();
      } catch (IllegalStateException _) {
        // The failure has closed the input, and says why.
      }
      throw e;
    }
  }

  private void setFields(Record record, Fields columns, boolean whole) {
    RecordShape shape = RecordShape.of(record.getClass());
    int[] sources =
        components.computeIfAbsent(
            new Pairing(record.getClass(), columns), _ -> pair(shape, columns));
    for (int i = 0; i < sources.length; i++) {
      if (sources[i] >= 0) {
        set(i, columns.type(i), shape.get(record, sources[i]), columns.name(i));
      } else if (whole && columns.type(i).isNullable()) {
        rows.setNull(i);
      } else if (whole) {
        throw new IllegalArgumentException(
            "%s has no component for column %s, which admits no null"
                .formatted(record.getClass().getSimpleName(), Sql.quoted(columns.name(i))));
      }
    }
  }

  private static int[] pair(RecordShape shape, Fields columns) {
    int[] targets = shape.match(columns, IllegalArgumentException::new);
    int[] sources = new int[columns.size()];
    Arrays.fill(sources, -1);
    for (int i = 0; i < targets.length; i++) {
      if (sources[targets[i]] >= 0) {
        throw new IllegalArgumentException(
            "%s and %s match the same column"
                .formatted(shape.describe(sources[targets[i]]), shape.describe(i)));
      }
      sources[targets[i]] = i;
    }
    return sources;
  }

  private void set(int index, Type type, @Nullable Object given, String column) {
    Object value = JavaValues.unwrap(given);
    if (value == null) {
      rows.setNull(index);
      return;
    }
    try {
      if (!trySet(index, type, value, column)) {
        throw new IllegalArgumentException(
            "column %s is %s, and cannot hold this %s"
                .formatted(Sql.quoted(column), type, value.getClass().getSimpleName()));
      }
    } catch (ArithmeticException e) {
      throw new IllegalArgumentException(
          "column %s is %s, and cannot hold %s".formatted(Sql.quoted(column), type, value), e);
    }
  }

  /// Returns false if the value's class does not suit the type.
  private boolean trySet(int index, Type type, Object value, String column) {
    Kind kind = type.kind();
    switch (value) {
      case Number number -> {
        return trySetNumber(index, type, number);
      }
      case Boolean flag when kind == Kind.BOOL -> rows.setBoolean(index, flag);
      case CharSequence text when kind == Kind.UTF8 || kind == Kind.UUID ->
          rows.setString(index, text);
      case byte[] bytes when kind == Kind.BINARY -> rows.setBytes(index, bytes, 0, bytes.length);
      case UUID id when kind == Kind.UUID ->
          rows.setUuid(index, id.getMostSignificantBits(), id.getLeastSignificantBits());
      case LocalDate day when kind == Kind.DATE -> rows.setDate(index, day.toEpochDay());
      case LocalTime time when kind == Kind.TIME ->
          rows.setTime(index, time.toNanoOfDay(), TimeUnit.NANOSECONDS);
      case Record fields when kind == Kind.STRUCT -> {
        rows.beginStruct(index);
        setFields(fields, type.fields(), true);
        rows.endStruct();
      }
      case Map<?, ?> map when kind == Kind.MAP -> setEntries(index, type, map, column);
      default -> {
        return kind == Kind.TIMESTAMP
            ? trySetTimestamp(index, type, value)
            : (kind == Kind.LIST || kind == Kind.FIXED_SIZE_LIST)
                && trySetElements(index, type, value, column);
      }
    }
    return true;
  }

  private boolean trySetNumber(int index, Type type, Number number) {
    if (JavaValues.isWhole(number) && type.isInteger() && type.kind() != Kind.U64) {
      rows.setLong(index, number.longValue());
      return true;
    }
    if (type.isFloat()) {
      rows.setDouble(index, number.doubleValue());
      return true;
    }
    BigDecimal exact = JavaValues.decimalOf(number);
    if (exact == null || !(type.isInteger() || type.kind() == Kind.DECIMAL)) {
      return false;
    }
    if (type.kind() == Kind.DECIMAL) {
      rows.setDecimal(index, exact);
    } else if (type.kind() == Kind.U64) {
      // Less 2^63, exactly the values of a u64 fit a long.
      rows.setLong(
          index, exact.add(BigDecimal.valueOf(Long.MIN_VALUE)).longValueExact() ^ Long.MIN_VALUE);
    } else {
      rows.setLong(index, exact.longValueExact());
    }
    return true;
  }

  private boolean trySetTimestamp(int index, Type type, Object value) {
    Instant instant = JavaTimes.instantOf(value, type);
    if (instant != null) {
      TimeUnit unit = JavaTimes.unitOf(instant);
      rows.setTimestamp(index, JavaTimes.count(instant, unit), unit);
    }
    return instant != null;
  }

  private boolean trySetElements(int index, Type type, Object value, String column) {
    @Nullable Object[] elements = JavaValues.elementsOf(value);
    if (elements == null) {
      return false;
    }
    rows.beginList(index);
    for (int i = 0; i < elements.length; i++) {
      set(i, type.element(), elements[i], column);
    }
    rows.endList();
    return true;
  }

  private void setEntries(int index, Type type, Map<?, ?> map, String column) {
    Fields sides = type.element().fields();
    rows.beginList(index);
    int count = 0;
    for (Map.Entry<?, ?> entry : map.entrySet()) {
      rows.beginStruct(count++);
      set(0, sides.type(0), entry.getKey(), column);
      set(1, sides.type(1), entry.getValue(), column);
      rows.endStruct();
    }
    rows.endList();
  }
}
