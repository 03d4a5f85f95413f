package dev.eddy.jdbc;

import dev.eddy.data.Schema;
import java.sql.SQLException;
import java.sql.Struct;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// A struct's fields. Immutable.
final class SqlStruct implements Struct {
  private final Schema schema;
  private final @Nullable Object[] fields;

  /// Takes ownership of `fields`.
  SqlStruct(Schema schema, @Nullable Object[] fields) {
    this.schema = schema;
    this.fields = fields;
  }

  @Override
  public String getSQLTypeName() {
    return "STRUCT";
  }

  @Override
  public @Nullable Object[] getAttributes() {
    return fields.clone();
  }

  @Override
  public @Nullable Object[] getAttributes(Map<String, Class<?>> map) throws SQLException {
    JdbcValues.requireNoMapping(map);
    return getAttributes();
  }

  Map<String, @Nullable Object> toMap() {
    Map<String, @Nullable Object> map = new LinkedHashMap<>();
    for (int i = 0; i < fields.length; i++) {
      map.putIfAbsent(schema.name(i), fields[i]);
    }
    return map;
  }

  @Override
  public String toString() {
    return toMap().toString();
  }
}
