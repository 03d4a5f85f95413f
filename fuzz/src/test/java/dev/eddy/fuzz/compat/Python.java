package dev.eddy.fuzz.compat;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/// Runs the scripts of `src/test/python` beside a release that `bin/exchange` has installed.
public final class Python {
  public static final String NEWEST = System.getProperty("eddy.newest");
  private static final Path ENVIRONMENTS = Path.of(System.getProperty("eddy.environments"));

  private Python() {}

  /// Prints the script's output, and fails unless it succeeds.
  public static void run(String release, String script, List<String> arguments)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>();
    command.add(ENVIRONMENTS.resolve(release).resolve("bin/python").toString());
    command.addAll(List.of("-B", "src/test/python/" + script));
    command.addAll(arguments);
    Path log = Files.createTempFile("python", ".log");
    Process process =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile()).start();
    try {
      assertThat(process.waitFor(10, TimeUnit.MINUTES)).as("%s ends", script).isTrue();
      String output = Files.readString(log);
      assertThat(process.exitValue()).as("%s with %s: %s", script, release, output).isZero();
      output.lines().forEach(line -> System.out.println(release + ": " + line));
    } finally {
      process.destroyForcibly();
      Files.delete(log);
    }
  }
}
