package dev.eddy.fuzz.compat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/// A file that a release of Vortex wrote, at `RELEASE/TABLE-STYLE.vortex`.
record Fixture(Path file) {
  /// Tests run in their module's folder.
  static final Path COMMITTED = Path.of("src/test/releases");

  static List<Fixture> under(Path folder) {
    try (Stream<Path> files = Files.walk(folder)) {
      return files
          .filter(file -> file.toString().endsWith(".vortex"))
          .sorted()
          .map(Fixture::new)
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static Fixture committed(String name) {
    return new Fixture(COMMITTED.resolve(name + ".vortex"));
  }

  String release() {
    return file.getParent().getFileName().toString();
  }

  SourceTable source() {
    return SourceTable.valueOf(
        file.getFileName().toString().split("[-.]")[0].toUpperCase(Locale.ROOT));
  }

  List<SourceColumn> columns() {
    return source().columns(release());
  }

  @Override
  public String toString() {
    return release() + "/" + file.getFileName();
  }
}
