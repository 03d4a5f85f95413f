package dev.eddy.testkit.tables;

import dev.eddy.Cursor;
import dev.eddy.Query;
import dev.eddy.Table;
import dev.eddy.data.Column;
import dev.eddy.memory.type.Type;
import dev.eddy.testkit.arrays.Values;
import dev.eddy.testkit.arrays.Variant;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/// Reads results through the public API, as the plain objects of [Values].
public final class Results {
  private Results() {}

  /// The rest of an execution's first column.
  public static List<Object> values(Cursor cursor) {
    List<Object> values = new ArrayList<>();
    while (cursor.next()) {
      values.addAll(values(cursor.batch().column(0), 0, cursor.batch().rowCount()));
    }
    return values;
  }

  public static List<Object> values(Table table, String column) {
    try (Query query = table.select(column).prepare()) {
      return values(query.cursor().execute());
    }
  }

  /// The numbers of the rows that pass.
  public static List<Long> rowsWhere(Table table, String condition) {
    try (Query query = table.select("1").where(condition).prepare()) {
      List<Long> rows = new ArrayList<>();
      for (Cursor cursor = query.cursor().execute(); cursor.next(); ) {
        IntStream.range(0, cursor.batch().rowCount())
            .forEach(row -> rows.add(cursor.batch().rowIndex(row)));
      }
      return rows;
    }
  }

  private static List<Object> values(Column column, int from, int count) {
    return IntStream.range(from, from + count).mapToObj(row -> value(column, row)).toList();
  }

  public static Object value(Column column, int row) {
    if (column.isNull(row)) {
      return null;
    }
    return switch (column.type().kind()) {
      case BOOL -> column.asBooleans().get(row);
      case F16 -> Values.floatBits(Type.F16, column.asFloats().get(row));
      case F32 -> (long) Float.floatToRawIntBits(column.asFloats().get(row));
      case F64 -> Double.doubleToRawLongBits(column.asDoubles().get(row));
      case DECIMAL -> column.asDecimals().getBigDecimal(row).unscaledValue();
      case UTF8, BINARY, UUID ->
          new String(column.asBinaries().getBytes(row), StandardCharsets.ISO_8859_1);
      case VARIANT -> Variant.shownAs(column.asStrings().getString(row));
      case STRUCT ->
          IntStream.range(0, column.asStructs().schema().size())
              .mapToObj(field -> value(column.asStructs().column(field), row))
              .toList();
      case LIST, FIXED_SIZE_LIST, MAP ->
          values(
              column.asLists().elements(),
              column.asLists().offset(row),
              column.asLists().length(row));
      default -> column.asLongs().get(row);
    };
  }
}
