package dev.eddy.jdbc;

import java.sql.SQLException;
import java.sql.Wrapper;

/// A JDBC object that wraps nothing but itself.
interface Wrapped extends Wrapper {
  @Override
  default <T> T unwrap(Class<T> type) throws SQLException {
    return cast(this, type);
  }

  static <T> T cast(Wrapper wrapper, Class<T> type) throws SQLException {
    if (!type.isInstance(wrapper)) {
      throw SqlErrors.badArgument("this is not a " + type.getName());
    }
    return type.cast(wrapper);
  }

  @Override
  default boolean isWrapperFor(Class<?> type) {
    return type.isInstance(this);
  }
}
