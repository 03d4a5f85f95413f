package dev.eddy.jdbc;

import static java.util.Objects.requireNonNull;

import dev.eddy.Catalog;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.logging.Logger;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/// Connections to the tables of a [Catalog], for an application that has its own engine.
/// Thread-safe.
///
/// ```java
/// DataSource source = new EddyDataSource(eddy.catalog().add("trades", trades));
/// ```
///
/// It borrows the catalog, and sees the tables that are added later. A connection costs almost
/// nothing to make, but keeps the plans of its statements, so a pool still pays.
public final class EddyDataSource implements DataSource {
  private final Database database;
  private volatile @Nullable PrintWriter logWriter;
  private volatile int loginTimeout;

  public EddyDataSource(Catalog catalog) {
    database = new CatalogDatabase(requireNonNull(catalog));
  }

  @Override
  public Connection getConnection() {
    return new EddyConnection(database, null);
  }

  /// Eddy has no users, and ignores both.
  @Override
  public Connection getConnection(@Nullable String user, @Nullable String password) {
    return getConnection();
  }

  @Override
  public @Nullable PrintWriter getLogWriter() {
    return logWriter;
  }

  /// Nothing is written to it.
  @Override
  public void setLogWriter(@Nullable PrintWriter writer) {
    logWriter = writer;
  }

  @Override
  public int getLoginTimeout() {
    return loginTimeout;
  }

  /// Connecting never waits.
  @Override
  public void setLoginTimeout(int seconds) {
    loginTimeout = seconds;
  }

  @Override
  public Logger getParentLogger() throws SQLFeatureNotSupportedException {
    throw SqlErrors.unsupported("logging");
  }

  @Override
  public <T> T unwrap(Class<T> type) throws SQLException {
    return Wrapped.cast(this, type);
  }

  @Override
  public boolean isWrapperFor(Class<?> type) {
    return type.isInstance(this);
  }
}
