package dev.eddy.memory.batch;

import dev.eddy.data.Column;
import dev.eddy.data.ListColumn;
import dev.eddy.data.StructColumn;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/// The objects that [Column#getObject] gives.
public final class ColumnObjects {
  /// Makes an object of one value.
  public interface ValueReader {
    @Nullable Object read(Column column, int row);
  }

  private ColumnObjects() {}

  /// The row is not null.
  static @Nullable Object valueOf(Column column, int row) {
    return switch (column.type().kind()) {
      case NULL, UNSUPPORTED -> null;
      case BOOL -> column.asBooleans().get(row);
      case I8 -> (byte) column.asLongs().get(row);
      case U8, I16 -> (short) column.asLongs().get(row);
      case U16, I32 -> (int) column.asLongs().get(row);
      case U32, I64 -> column.asLongs().get(row);
      case U64 -> new BigInteger(Long.toUnsignedString(column.asLongs().get(row)));
      case F16, F32 -> column.asFloats().get(row);
      case F64 -> column.asDoubles().get(row);
      case DECIMAL -> column.asDecimals().getBigDecimal(row);
      case UTF8, VARIANT -> column.asStrings().getString(row);
      case BINARY -> column.asBinaries().getBytes(row);
      case UUID -> column.asBinaries().getUuid(row);
      case DATE -> column.asLongs().getLocalDate(row);
      case TIME -> column.asLongs().getLocalTime(row);
      case TIMESTAMP ->
          column.type().zone() == null
              ? column.asLongs().getLocalDateTime(row)
              : column.asLongs().getInstant(row);
      case STRUCT -> fields(column.asStructs(), row);
      case LIST, FIXED_SIZE_LIST -> elements(column.asLists(), row);
      case MAP -> entries(column.asLists(), row, Column::getObject, Column::getObject);
    };
  }

  private static Map<String, @Nullable Object> fields(StructColumn struct, int row) {
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    for (int i = 0; i < struct.schema().size(); i++) {
      fields.putIfAbsent(struct.schema().name(i), struct.column(i).getObject(row));
    }
    return fields;
  }

  private static List<@Nullable Object> elements(ListColumn lists, int row) {
    List<@Nullable Object> elements = new ArrayList<>(lists.length(row));
    for (int i = 0; i < lists.length(row); i++) {
      elements.add(lists.elements().getObject(lists.offset(row) + i));
    }
    return elements;
  }

  /// The map in a row that is not null, in its stored order.
  public static Map<@Nullable Object, @Nullable Object> entries(
      ListColumn maps, int row, ValueReader keys, ValueReader values) {
    Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
    StructColumn entries = maps.elements().asStructs();
    for (int at = maps.offset(row), end = at + maps.length(row); at < end; at++) {
      map.put(keys.read(entries.column(0), at), values.read(entries.column(1), at));
    }
    return map;
  }
}
