package dev.eddy.jdbc;

import dev.eddy.Eddy;
import dev.eddy.data.Schema;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// The tables behind a connection. Thread-safe. Its methods throw the engine's exceptions.
interface Database {
  /// By name. A schema is read only when it is asked for.
  Map<String, Supplier<Schema>> tables();

  Plan prepare(String sql);

  /// Null if the driver did not make the engine.
  @Nullable Eddy engine();

  /// Called once by each connection, as it closes.
  void release();
}
