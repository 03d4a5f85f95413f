package dev.eddy.memory.kernel;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.lang.constant.ConstantDescs;
import java.lang.invoke.MethodHandles;

/// Makes one copy of a kernel class for each lane width, as a C++ compiler would of a template.
///
/// A copy is the same bytecode, loaded as a hidden class whose `static final` width differs. The
/// JIT then folds the width, and keeps a separate profile for each. A template has no nested
/// classes or lambdas, and never names its own type.
final class Template {
  private Template() {}

  /// The width of the calling copy. A template loaded the ordinary way works on 8-byte lanes.
  static int widthOf(MethodHandles.Lookup copy) {
    try {
      Integer width = MethodHandles.classData(copy, ConstantDescs.DEFAULT_NAME, Integer.class);
      return width == null ? 8 : width;
    } catch (IllegalAccessException e) {
      throw new LinkageError("a template must pass its own lookup", e);
    }
  }

  static Lanes instantiate(String template, int width) {
    return instantiate(template, Lanes.class, width);
  }

  static <T> T instantiate(String template, Class<T> kind, int width) {
    try (InputStream bytecode = Template.class.getResourceAsStream(template + ".class")) {
      Class<?> copy =
          MethodHandles.lookup()
              .defineHiddenClassWithClassData(
                  requireNonNull(bytecode, template).readAllBytes(), width, true)
              .lookupClass();
      return copy.asSubclass(kind).getDeclaredConstructor().newInstance();
    } catch (IOException | ReflectiveOperationException e) {
      throw new LinkageError("cannot load the kernels of " + template, e);
    }
  }
}
