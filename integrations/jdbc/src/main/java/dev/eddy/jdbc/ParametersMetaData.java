package dev.eddy.jdbc;

import dev.eddy.data.DataType;
import java.sql.ParameterMetaData;
import java.sql.SQLException;
import java.util.List;

/// The parameters of a statement. Immutable.
final class ParametersMetaData implements ParameterMetaData, Wrapped {
  private final List<DataType> types;

  ParametersMetaData(List<DataType> types) {
    this.types = types;
  }

  int slot(int index) throws SQLException {
    if (index < 1 || index > types.size()) {
      throw SqlErrors.noSuch("parameter", index, types.size());
    }
    return index - 1;
  }

  DataType dataType(int index) throws SQLException {
    return types.get(slot(index));
  }

  private SqlType type(int index) throws SQLException {
    return SqlType.of(dataType(index));
  }

  @Override
  public int getParameterCount() {
    return types.size();
  }

  @Override
  public int getParameterType(int index) throws SQLException {
    return type(index).code();
  }

  @Override
  public String getParameterTypeName(int index) throws SQLException {
    return type(index).name();
  }

  @Override
  public String getParameterClassName(int index) throws SQLException {
    return type(index).javaClass().getName();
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
  public int isNullable(int index) throws SQLException {
    slot(index);
    return parameterNullable;
  }

  @Override
  public int getParameterMode(int index) throws SQLException {
    slot(index);
    return parameterModeIn;
  }
}
