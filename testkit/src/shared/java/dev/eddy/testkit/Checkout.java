package dev.eddy.testkit;

import java.nio.file.Files;
import java.nio.file.Path;

/// Finds files of the checkout. A test runs in its module's folder, and modules lie at various
/// depths.
public final class Checkout {
  private Checkout() {}

  /// Turns a path from the checkout's root into one from the working directory.
  public static Path resolve(String path) {
    Path here = Path.of("").toAbsolutePath();
    for (Path root = here; root != null; root = root.getParent()) {
      if (Files.exists(root.resolve("testkit/pom.xml"))) {
        return here.relativize(root.resolve(path));
      }
    }
    throw new IllegalStateException(here + " is not inside Eddy's checkout");
  }
}
