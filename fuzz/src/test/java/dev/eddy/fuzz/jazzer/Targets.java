package dev.eddy.fuzz.jazzer;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/// The targets that `bin/fuzz` gives to Jazzer, and their first inputs.
public final class Targets {
  record Target(Class<?> type, Supplier<Stream<byte[]>> seeds) {}

  static final List<Target> ALL =
      List.of(
          new Target(FileTarget.class, FileTarget::seeds),
          new Target(ArrayTarget.class, ArrayTarget::seeds),
          new Target(ExpressionTarget.class, ExpressionTarget::seeds),
          new Target(CsvTarget.class, CsvTarget::seeds));

  private Targets() {}

  /// Takes a target's name and a folder, and writes the target's seeds there.
  public static void main(String[] arguments) throws IOException {
    Target target =
        ALL.stream()
            .filter(each -> each.type().getSimpleName().equals(arguments[0]))
            .findFirst()
            .orElseThrow();
    Path folder = Files.createDirectories(Path.of(arguments[1]));
    List<byte[]> seeds = target.seeds().get().toList();
    for (int i = 0; i < seeds.size(); i++) {
      Files.write(folder.resolve("seed-" + i), seeds.get(i));
    }
  }
}
