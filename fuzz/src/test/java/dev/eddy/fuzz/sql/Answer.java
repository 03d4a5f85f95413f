package dev.eddy.fuzz.sql;

import dev.eddy.Cursor;
import dev.eddy.data.Batch;
import dev.eddy.data.Column;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Array;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Struct;
import java.sql.Timestamp;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// The rows of a result, as plain values that are the same whichever engine gave them. An exact
/// number of any type is a `BigDecimal`, and a list or a struct is a `List`.
record Answer(List<List<@Nullable Object>> rows) {
  private static final LocalDateTime EPOCH = LocalDateTime.ofEpochSecond(0, 0, ZoneOffset.UTC);

  static Answer of(Cursor cursor) {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    while (cursor.next()) {
      Batch batch = cursor.batch();
      for (int row = 0; row < batch.rowCount(); row++) {
        List<@Nullable Object> values = new ArrayList<>();
        for (int i = 0; i < cursor.schema().size(); i++) {
          if (batch.column(i).isNull(row) && !cursor.schema().type(i).isNullable()) {
            throw new AssertionError("column " + i + " has a null that its type does not admit");
          }
          values.add(value(batch.column(i), row));
        }
        rows.add(values);
      }
    }
    return new Answer(rows);
  }

  private static @Nullable Object value(Column column, int row) {
    if (column.isNull(row)) {
      return null;
    }
    return switch (column.type().kind()) {
      case BOOL -> column.asBooleans().get(row);
      case F16, F32 -> column.asFloats().get(row);
      case F64 -> column.asDoubles().get(row);
      case U64 -> new BigDecimal(Long.toUnsignedString(column.asLongs().get(row)));
      case DECIMAL -> column.asDecimals().getBigDecimal(row);
      case UTF8 -> column.asStrings().getString(row);
      case DATE -> LocalDate.ofEpochDay(column.asLongs().get(row));
      case TIMESTAMP ->
          EPOCH.plus(column.type().unit().toMicros(column.asLongs().get(row)), ChronoUnit.MICROS);
      case STRUCT ->
          IntStream.range(0, column.asStructs().schema().size())
              .mapToObj(field -> value(column.asStructs().column(field), row))
              .toList();
      case LIST ->
          IntStream.range(0, column.asLists().length(row))
              .mapToObj(i -> value(column.asLists().elements(), column.asLists().offset(row) + i))
              .toList();
      default -> BigDecimal.valueOf(column.asLongs().get(row));
    };
  }

  static Answer of(ResultSet result) throws SQLException {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    int width = result.getMetaData().getColumnCount();
    while (result.next()) {
      List<@Nullable Object> values = new ArrayList<>();
      for (int i = 1; i <= width; i++) {
        values.add(plain(result.getObject(i)));
      }
      rows.add(values);
    }
    return new Answer(rows);
  }

  private static @Nullable Object plain(@Nullable Object value) throws SQLException {
    return switch (value) {
      case null -> null;
      case Double _, Float _, BigDecimal _ -> value;
      case BigInteger number -> new BigDecimal(number);
      case Number number -> BigDecimal.valueOf(number.longValue());
      case Timestamp time -> time.toLocalDateTime();
      case Array list -> plainList((Object[]) list.getArray());
      case Struct struct -> plainList(struct.getAttributes());
      default -> value;
    };
  }

  private static List<@Nullable Object> plainList(Object[] values) throws SQLException {
    List<@Nullable Object> list = new ArrayList<>();
    for (Object value : values) {
      list.add(plain(value));
    }
    return list;
  }

  Answer sorted() {
    return new Answer(rows.stream().sorted(Answer::compare).toList());
  }

  /// Says where it first differs from DuckDB's answer, row for row; or null if it does not.
  @Nullable String differenceFrom(Answer expected) {
    for (int i = 0; i < Math.max(rows.size(), expected.rows.size()); i++) {
      Object ours = i < rows.size() ? rows.get(i) : null;
      Object theirs = i < expected.rows.size() ? expected.rows.get(i) : null;
      if (compare(ours, theirs) != 0) {
        return "row %d is %s of %d rows, but DuckDB has %s of %d"
            .formatted(i, ours, rows.size(), theirs, expected.rows.size());
      }
    }
    return null;
  }

  private static int compare(@Nullable Object a, @Nullable Object b) {
    if (a == null || b == null) {
      return Boolean.compare(a == null, b == null);
    }
    if (a instanceof BigDecimal x && b instanceof BigDecimal y) {
      return x.compareTo(y);
    }
    if (a instanceof Number x && b instanceof Number y) {
      double tolerance = a instanceof Float || b instanceof Float ? 1e-6 : 1e-11;
      double error = Math.abs(x.doubleValue() - y.doubleValue());
      return Double.isFinite(error) && error <= tolerance * Math.abs(x.doubleValue())
          ? 0
          : Double.compare(x.doubleValue(), y.doubleValue());
    }
    if (a instanceof List<?> x && b instanceof List<?> y) {
      return Arrays.compare(x.toArray(), y.toArray(), Answer::compare);
    }
    return a.toString().compareTo(b.toString());
  }
}
