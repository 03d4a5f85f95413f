package dev.eddy.exec.sort;

import dev.eddy.memory.OwnCompilation;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

/// Calls a hot loop over a range of rows as an [OwnCompilation]. The loop is an instance method of
/// two ints, and finds the rest of its input in fields. Immutable.
///
/// Each loop counts from 0. From any other start, C2 works out every address afresh, and the loop
/// takes over twice as long.
final class Loop {
  private final MethodHandle method;

  Loop(MethodHandles.Lookup owner, String name) {
    method =
        new OwnCompilation(owner, name, int.class, int.class)
            .method()
            .asType(MethodType.methodType(int.class, Object.class, int.class, int.class));
  }

  /// Returns what the loop does, or 0 if it is void.
  int run(Object owner, int from, int to) {
    try {
      return (int) method.invokeExact(owner, from, to);
    } catch (Throwable e) {
      throw OwnCompilation.rethrow(e);
    }
  }
}
