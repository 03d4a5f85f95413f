package dev.eddy.exec.observe;

import jdk.jfr.FlightRecorder;

/// Says whether Flight Recorder has been started in this JVM. No event class may be touched before
/// then: loading one is slow, and fails in an image without `jdk.jfr`.
final class Recorder {
  private static final boolean IS_PRESENT = ModuleLayer.boot().findModule("jdk.jfr").isPresent();

  private Recorder() {}

  static boolean isStarted() {
    return IS_PRESENT && FlightRecorder.isInitialized();
  }
}
