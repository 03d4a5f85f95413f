package dev.eddy.jdbc;

import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Rows that are already on the heap: metadata, or the elements of an array.
final class ListResultSet extends AbstractResultSet {
  private final List<@Nullable Object[]> rows = new ArrayList<>();
  private int position;
  private boolean wasNull;
  private boolean closed;

  ListResultSet(Schema schema) {
    super(schema);
  }

  /// @param columns names between spaces. One that ends in `:i` is an integer, in `:s` a short, in
  ///   `:l` a long and in `:b` a bool, and any other is text
  static ListResultSet of(String columns) {
    Schema.Builder schema = Schema.builder();
    for (String column : columns.strip().split("\\s+")) {
      String[] parts = column.split(":");
      DataType type =
          switch (parts.length == 1 ? "" : parts[1]) {
            case "i" -> DataType.i32();
            case "s" -> DataType.i16();
            case "l" -> DataType.i64();
            case "b" -> DataType.bool();
            default -> DataType.utf8();
          };
      schema.add(parts[0], type.nullable());
    }
    return new ListResultSet(schema.build());
  }

  /// Adds a row, whose further columns are null.
  ListResultSet add(@Nullable Object... values) {
    rows.add(Arrays.copyOf(values, schema.size()));
    return this;
  }

  @Override
  public boolean next() throws SQLException {
    checkOpen();
    position = Math.min(position, rows.size()) + 1;
    return hasRow(position);
  }

  @Override
  long position() {
    return position;
  }

  @Override
  boolean hasRow(long position) {
    return position >= 1 && position <= rows.size();
  }

  @Override
  @Nullable Object value(int index) throws SQLException {
    if (closed || !hasRow(position) || index < 1 || index > schema.size()) {
      throw cannotRead(index);
    }
    Object value = rows.get(position - 1)[index - 1];
    wasNull = value == null;
    return value;
  }

  @Override
  public boolean wasNull() {
    return wasNull;
  }

  @Override
  public @Nullable Statement getStatement() {
    return null;
  }

  @Override
  public boolean isClosed() {
    return closed;
  }

  @Override
  public void close() {
    closed = true;
  }
}
