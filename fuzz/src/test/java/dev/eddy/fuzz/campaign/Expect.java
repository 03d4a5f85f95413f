package dev.eddy.fuzz.campaign;

import java.util.List;
import java.util.stream.Stream;

/// Holds a call to the outcome that the model gives it.
final class Expect {
  private Expect() {}

  /// The call must throw one of these.
  static void refusal(Runnable call, Class<?>... kinds) {
    if (mayRefuse(call, kinds)) {
      return;
    }
    throw new AssertionError("a call should have thrown one of " + List.of(kinds));
  }

  /// The call must be refused if `closed`, and otherwise succeed. Returns whether it succeeded.
  static boolean unless(boolean closed, Runnable call) {
    if (closed) {
      refusal(call, IllegalStateException.class);
    } else {
      call.run();
    }
    return !closed;
  }

  /// The call may succeed or throw one of these. Returns whether it threw.
  static boolean mayRefuse(Runnable call, Class<?>... kinds) {
    try {
      call.run();
      return false;
    } catch (RuntimeException e) {
      if (Stream.of(kinds).noneMatch(kind -> kind.isInstance(e)) || e.getMessage() == null) {
        throw e;
      }
      Tally.add("calls refused with " + e.getClass().getSimpleName());
      return true;
    }
  }
}
