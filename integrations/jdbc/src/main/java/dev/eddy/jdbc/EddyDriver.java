package dev.eddy.jdbc;

import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/// The driver for `jdbc:eddy:FOLDER`. `DriverManager` finds it by itself.
///
/// Each Vortex file, subfolder of such files and live table in the folder is a table, named without
/// its extension. Statements see the files as they are when they start. Connections to one folder
/// share an engine, which closes with the last of them.
///
/// The properties `memoryLimit`, `cacheLimit`, `parallelism` and `spillDirectory` are those of
/// [`Eddy.Builder`][dev.eddy.Eddy.Builder].
public final class EddyDriver implements Driver {
  static final int MAJOR = 0;
  static final int MINOR = 2;
  static final String VERSION = MAJOR + "." + MINOR + ".0";

  private static final String PREFIX = "jdbc:eddy:";

  static {
    try {
      DriverManager.registerDriver(new EddyDriver());
    } catch (SQLException e) {
      throw new ExceptionInInitializerError(e);
    }
  }

  /// For the service loader, and for pools that are given the driver's class.
  public EddyDriver() {}

  @Override
  public boolean acceptsURL(@Nullable String url) throws SQLException {
    if (url == null) {
      throw SqlErrors.badArgument("the URL is null");
    }
    return url.startsWith(PREFIX);
  }

  /// Null if the URL is another driver's.
  @Override
  public @Nullable Connection connect(String url, @Nullable Properties properties)
      throws SQLException {
    return acceptsURL(url)
        ? new EddyConnection(
            FolderDatabase.acquire(url.substring(PREFIX.length()), EngineOptions.of(properties)),
            url)
        : null;
  }

  @Override
  public DriverPropertyInfo[] getPropertyInfo(String url, @Nullable Properties properties) {
    List<DriverPropertyInfo> all = new ArrayList<>();
    EngineOptions.DESCRIPTIONS.forEach((name, description) -> {
      all.add(
          new DriverPropertyInfo(name, properties == null ? null : properties.getProperty(name)));
      all.getLast().description = description;
    });
    return all.toArray(DriverPropertyInfo[]::new);
  }

  @Override
  public int getMajorVersion() {
    return MAJOR;
  }

  @Override
  public int getMinorVersion() {
    return MINOR;
  }

  /// False, since that requires writing.
  @Override
  public boolean jdbcCompliant() {
    return false;
  }

  @Override
  public Logger getParentLogger() throws SQLFeatureNotSupportedException {
    throw SqlErrors.unsupported("logging");
  }
}
