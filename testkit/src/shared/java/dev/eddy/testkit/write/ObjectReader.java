package dev.eddy.testkit.write;

import dev.eddy.Cursor;
import dev.eddy.data.Column;
import dev.eddy.data.DataType;
import dev.eddy.data.ListColumn;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;

/// Reads one column as the objects of a [RandomTable].
public final class ObjectReader {
  private ObjectReader() {}

  /// One column of the rest of an execution.
  public static List<Object> read(Cursor cursor, int column) {
    List<Object> values = new ArrayList<>();
    while (cursor.next()) {
      for (int row = 0; row < cursor.batch().rowCount(); row++) {
        values.add(value(cursor.batch().column(column), row));
      }
    }
    return values;
  }

  public static Object value(Column column, int row) {
    DataType type = column.type();
    if (column.isNull(row)) {
      return null;
    }
    return switch (type.kind()) {
      case BOOL -> column.asBooleans().get(row);
      case F16, F32, F64 -> RandomValues.bits(type, column.asDoubles().get(row));
      case DECIMAL -> column.asDecimals().getBigDecimal(row).unscaledValue();
      case UTF8, BINARY, UUID -> HexFormat.of().formatHex(column.asBinaries().getBytes(row));
      case STRUCT ->
          IntStream.range(0, type.fields().size())
              .mapToObj(i -> value(column.asStructs().column(i), row))
              .toList();
      case LIST, FIXED_SIZE_LIST, MAP -> {
        ListColumn lists = column.asLists();
        yield IntStream.range(0, lists.length(row))
            .mapToObj(i -> value(lists.elements(), lists.offset(row) + i))
            .toList();
      }
      default -> column.asLongs().get(row);
    };
  }
}
