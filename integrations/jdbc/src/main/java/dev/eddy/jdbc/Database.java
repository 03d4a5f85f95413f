package dev.eddy.jdbc;

import dev.eddy.Eddy;
import dev.eddy.data.Schema;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The tables behind a connection. Thread-safe. Its methods throw the engine's exceptions.
interface Database {
  List<String> tableNames();

  /// For one of the [#tableNames].
  Schema schema(String table);

  Plan prepare(String sql);

  /// Null if the driver did not make the engine.
  @Nullable Eddy engine();

  /// Called once by each connection, as it closes.
  void release();
}
