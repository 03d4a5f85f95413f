package dev.eddy.jdbc;

import dev.eddy.data.Schema;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;

/// The columns of a result. Immutable.
final class ColumnsMetaData implements ResultSetMetaData, Wrapped {
  private final Schema schema;

  ColumnsMetaData(Schema schema) {
    this.schema = schema;
  }

  private int slot(int index) throws SQLException {
    if (index < 1 || index > schema.size()) {
      throw SqlErrors.noSuch("column", index, schema.size());
    }
    return index - 1;
  }

  private SqlType type(int index) throws SQLException {
    return SqlType.of(schema.type(slot(index)));
  }

  @Override
  public int getColumnCount() {
    return schema.size();
  }

  @Override
  public String getColumnLabel(int index) throws SQLException {
    return schema.name(slot(index));
  }

  @Override
  public String getColumnName(int index) throws SQLException {
    return getColumnLabel(index);
  }

  @Override
  public int getColumnType(int index) throws SQLException {
    return type(index).code();
  }

  @Override
  public String getColumnTypeName(int index) throws SQLException {
    return type(index).name();
  }

  @Override
  public String getColumnClassName(int index) throws SQLException {
    return type(index).javaClass().getName();
  }

  @Override
  public int getColumnDisplaySize(int index) throws SQLException {
    return type(index).displaySize();
  }

  @Override
  public int getPrecision(int index) throws SQLException {
    return type(index).precision();
  }

  @Override
  public int getScale(int index) throws SQLException {
    return type(index).scale();
  }

  @Override
  public boolean isSigned(int index) throws SQLException {
    return type(index).isSigned();
  }

  @Override
  public boolean isCaseSensitive(int index) throws SQLException {
    return type(index).code() == Types.VARCHAR;
  }

  @Override
  public int isNullable(int index) throws SQLException {
    return schema.type(slot(index)).isNullable() ? columnNullable : columnNoNulls;
  }

  @Override
  public String getTableName(int index) throws SQLException {
    slot(index);
    return "";
  }

  @Override
  public String getSchemaName(int index) throws SQLException {
    slot(index);
    return "";
  }

  @Override
  public String getCatalogName(int index) throws SQLException {
    slot(index);
    return "";
  }

  @Override
  public boolean isSearchable(int index) throws SQLException {
    slot(index);
    return true;
  }

  @Override
  public boolean isReadOnly(int index) throws SQLException {
    slot(index);
    return true;
  }

  @Override
  public boolean isAutoIncrement(int index) throws SQLException {
    slot(index);
    return false;
  }

  @Override
  public boolean isCurrency(int index) throws SQLException {
    slot(index);
    return false;
  }

  @Override
  public boolean isWritable(int index) throws SQLException {
    slot(index);
    return false;
  }

  @Override
  public boolean isDefinitelyWritable(int index) throws SQLException {
    slot(index);
    return false;
  }
}
