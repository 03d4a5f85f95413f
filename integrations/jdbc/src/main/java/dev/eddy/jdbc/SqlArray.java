package dev.eddy.jdbc;

import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import java.sql.Array;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// A list's elements. Immutable.
final class SqlArray implements Array {
  private final DataType elementType;
  private final @Nullable Object[] elements;

  /// Takes ownership of `elements`.
  SqlArray(DataType elementType, @Nullable Object[] elements) {
    this.elementType = elementType;
    this.elements = elements;
  }

  @Override
  public String getBaseTypeName() {
    return SqlType.of(elementType).name();
  }

  @Override
  public int getBaseType() {
    return SqlType.of(elementType).code();
  }

  /// An array of the elements' class, such as `String[]`.
  @Override
  public Object getArray() throws SQLException {
    return getArray(1, elements.length);
  }

  @Override
  public Object getArray(Map<String, Class<?>> map) throws SQLException {
    return getArray(1, elements.length, map);
  }

  @Override
  public Object getArray(long index, int count, Map<String, Class<?>> map) throws SQLException {
    JdbcValues.requireNoMapping(map);
    return getArray(index, count);
  }

  @Override
  public Object getArray(long index, int count) throws SQLException {
    int length = lengthFrom(index, count);
    Object slice = java.lang.reflect.Array.newInstance(SqlType.of(elementType).javaClass(), length);
    System.arraycopy(elements, (int) index - 1, slice, 0, length);
    return slice;
  }

  private int lengthFrom(long index, int count) throws SQLException {
    if (index < 1 || index > elements.length + 1L || count < 0) {
      throw SqlErrors.badArgument(
          "an array of %d has no %d elements from %d".formatted(elements.length, count, index));
    }
    return (int) Math.min(count, elements.length - index + 1);
  }

  @Override
  public ResultSet getResultSet() throws SQLException {
    return getResultSet(1, elements.length);
  }

  @Override
  public ResultSet getResultSet(Map<String, Class<?>> map) throws SQLException {
    return getResultSet(1, elements.length, map);
  }

  @Override
  public ResultSet getResultSet(long index, int count, Map<String, Class<?>> map)
      throws SQLException {
    JdbcValues.requireNoMapping(map);
    return getResultSet(index, count);
  }

  @Override
  public ResultSet getResultSet(long index, int count) throws SQLException {
    ListResultSet rows =
        new ListResultSet(
            Schema.builder().add("INDEX", DataType.i32()).add("VALUE", elementType).build());
    for (int at = (int) index, end = at + lengthFrom(index, count); at < end; at++) {
      rows.add(at, elements[at - 1]);
    }
    return rows;
  }

  @Override
  public void free() {}

  @Override
  public String toString() {
    return Arrays.deepToString(elements);
  }
}
