package dev.eddy.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

/// A script written against a release still parses.
class ReleasedOptionsTest {
  private static final Path RELEASED = Path.of("..", "fuzz", "released");

  @Test
  void everyReleasesCommandsAndOptionsAreStillThere() throws IOException {
    List<String> today = describe(Main.wholeParser()).sorted().toList();
    String newRelease = System.getProperty("eddy.release");
    if (newRelease != null) {
      Files.write(RELEASED.resolve(newRelease).resolve("options.txt"), today);
    }
    try (Stream<Path> folders = Files.list(RELEASED)) {
      List<Path> releases = folders.toList();
      assertThat(releases).isNotEmpty();
      for (Path release : releases) {
        assertThat(today).containsAll(Files.readAllLines(release.resolve("options.txt")));
      }
    }
  }

  private static Stream<String> describe(CommandLine command) {
    CommandSpec spec = command.getCommandSpec();
    Stream<String> options =
        spec.options().stream()
            .flatMap(option ->
                Stream.of(option.names())
                    .map(
                        name -> spec.qualifiedName() + " " + name + ", values: " + option.arity()));
    return Stream.of(
            Stream.of(spec.qualifiedName()),
            options,
            command.getSubcommands().values().stream().flatMap(ReleasedOptionsTest::describe))
        .flatMap(lines -> lines);
  }
}
