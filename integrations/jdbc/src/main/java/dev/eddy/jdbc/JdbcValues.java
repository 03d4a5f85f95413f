package dev.eddy.jdbc;

import static java.util.Objects.requireNonNull;

import dev.eddy.data.Column;
import dev.eddy.data.DataType;
import dev.eddy.data.ListColumn;
import dev.eddy.data.StructColumn;
import dev.eddy.memory.batch.ColumnObjects;
import dev.eddy.memory.time.JavaTimes;
import java.math.BigDecimal;
import java.sql.Array;
import java.sql.SQLException;
import java.sql.Struct;
import java.time.OffsetDateTime;
import java.util.Arrays;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// The objects that `getObject` gives, of the classes that [SqlType] names. They are copies.
final class JdbcValues {
  private JdbcValues() {}

  static @Nullable Object of(Column column, int row) {
    if (column.isNull(row)) {
      return null;
    }
    DataType type = column.type();
    return switch (type.kind()) {
      case I8, U8, I16 -> (int) column.asLongs().get(row);
      case U64 -> new BigDecimal(Long.toUnsignedString(column.asLongs().get(row)));
      case TIMESTAMP ->
          type.zone() == null
              ? column.getObject(row)
              : OffsetDateTime.ofInstant(
                  requireNonNull(column.asLongs().getInstant(row)), JavaTimes.zoneOf(type));
      case LIST, FIXED_SIZE_LIST -> array(column.asLists(), row);
      case STRUCT -> struct(column.asStructs(), row);
      case MAP -> ColumnObjects.entries(column.asLists(), row, JdbcValues::of, JdbcValues::of);
      default -> column.getObject(row);
    };
  }

  private static Array array(ListColumn lists, int row) {
    @Nullable Object[] elements = new Object[lists.length(row)];
    Arrays.setAll(elements, i -> of(lists.elements(), lists.offset(row) + i));
    return new SqlArray(lists.type().element(), elements);
  }

  private static Struct struct(StructColumn struct, int row) {
    @Nullable Object[] fields = new Object[struct.schema().size()];
    Arrays.setAll(fields, i -> of(struct.column(i), row));
    return new SqlStruct(struct.schema(), fields);
  }

  /// Custom mappings of types are the only use of such a map.
  static void requireNoMapping(@Nullable Map<String, Class<?>> map) throws SQLException {
    if (map != null && !map.isEmpty()) {
      throw SqlErrors.unsupported("custom mappings of types");
    }
  }
}
