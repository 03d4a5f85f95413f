package dev.eddy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.testkit.Jvm;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// A table of more files than the process may open.
@EnabledOnOs(OS.LINUX)
class DescriptorLimitTest extends FileTables {
  @ParameterizedTest
  @CsvSource({"0, false", "80, false", "80, true"})
  void thePoolFitsWhatTheProcessCanSpare(int heldByHost, boolean ioUring) throws Exception {
    Path first = numbers("0.vortex", 1, 2);
    for (int i = 1; i < 400; i++) {
      Files.copy(first, folder.resolve(i + ".vortex"));
    }
    String output =
        Jvm.running(Host.class, folder, heldByHost, ioUring)
            .with("--enable-native-access=ALL-UNNAMED", "-XX:TieredStopAtLevel=1")
            .after("ulimit -n 128")
            .output();
    assertThat(output).endsWith("[1200]\n");
  }

  static final class Host {
    static void main(String[] arguments) throws IOException {
      Path folder = Path.of(arguments[0]);
      Path one = folder.resolve("0.vortex");
      List<InputStream> held = new ArrayList<>();
      try (Eddy eddy = Eddy.builder().ioUring(Boolean.parseBoolean(arguments[2])).build()) {
        // Loading a class from a folder takes a descriptor too.
        try (Table warm = eddy.open(List.of(one))) {
          texts(warm, "sum(x + 0)");
        }
        while (held.size() < Integer.parseInt(arguments[1])) {
          held.add(Files.newInputStream(one));
        }
        List<String> sum = texts(eddy.open(folder), "sum(x + 0)");
        // Something is left for the rest of the process.
        held.add(Files.newInputStream(one));
        System.out.println(sum);
      }
    }
  }
}
