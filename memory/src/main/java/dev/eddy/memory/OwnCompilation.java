package dev.eddy.memory;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.UndeclaredThrowableException;

/// Has C2 compile a hot loop on its own. A loop that is inlined deep into a pipeline's step comes
/// after C2's budgets have run out, so its segment accesses stay calls or keep their checks, and it
/// is several times slower. C2 does not inline through a method handle that it cannot take for a constant.
public final class OwnCompilation {
  /// An instance field, which C2 does not trust to stay as it is.
  private final MethodHandle method;

  /// @param owner a lookup in the class that declares the method
  public OwnCompilation(MethodHandles.Lookup owner, String name, Class<?>... parameters) {
    try {
      method = owner.unreflect(owner.lookupClass().getDeclaredMethod(name, parameters));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(name + " is missing", e);
    }
  }

  /// The method, to call with `invokeExact`.
  public MethodHandle method() {
    return method;
  }

  /// Throws what such a call threw. The result is only there so that callers can write `throw`.
  public static RuntimeException rethrow(Throwable failure) {
    if (failure instanceof Error error) {
      throw error;
    }
    throw failure instanceof RuntimeException e ? e : new UndeclaredThrowableException(failure);
  }
}
