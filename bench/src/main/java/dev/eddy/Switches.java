package dev.eddy;

import dev.eddy.exec.context.Mechanism;

/// Reaches what the API keeps to itself, for the profiler.
public final class Switches {
  private Switches() {}

  public static void switchOff(Eddy.Builder builder, Mechanism mechanism) {
    builder.without(mechanism);
  }

  /// How many buffers the engine's pool has ever handed out.
  public static long allocations(Eddy eddy) {
    return eddy.engine.pool.allocations();
  }
}
