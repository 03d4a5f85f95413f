package dev.eddy.memory;

import java.util.function.BooleanSupplier;

/// Waiting that must not be cut short, since memory is about to be freed.
public final class Monitors {
  private Monitors() {}

  /// Waits on `monitor`, which the caller holds, until `done`. An interrupt is kept for later.
  public static void awaitUninterruptibly(Object monitor, BooleanSupplier done) {
    boolean interrupted = false;
    while (!done.getAsBoolean()) {
      try {
        monitor.wait();
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
