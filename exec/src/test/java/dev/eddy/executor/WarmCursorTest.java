package dev.eddy.executor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.testkit.corpus.CorpusCase;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// A warm cursor allocates nothing, on every source, with the cache on and off.
@Tag("slow")
class WarmCursorTest {
  private static final int SETTINGS = 2 * SourceKind.values().length;
  private static final String SIMD = "--add-modules=jdk.incubator.vector";
  private static final String SCALAR_UNDER_C1 = "-XX:TieredStopAtLevel=1";

  /// Keeps every allocation in the source, as C1 does, but runs the corpus several times as fast.
  private static final String SCALAR_WITH_EVERY_ALLOCATION =
      "-XX:-DoEscapeAnalysis -XX:-EliminateAllocations -XX:-EliminateAutoBox";

  private static List<String> probe(String flags, String... arguments)
      throws IOException, InterruptedException {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:+UseSerialGC",
                "--enable-native-access=ALL-UNNAMED",
                "-Deddy.corpus=" + System.getProperty("eddy.corpus"),
                "-cp",
                System.getProperty("java.class.path")));
    command.addAll(List.of(flags.split(" ")));
    command.add(GarbageProbe.class.getName());
    command.addAll(List.of(arguments));
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
    return output.lines().filter(line -> !line.contains("Using incubator modules")).toList();
  }

  @ParameterizedTest
  @ValueSource(strings = {SIMD, SCALAR_UNDER_C1})
  void rebindingTakingPollingAndAggregating(String flags) throws Exception {
    assertThat(probe(flags, Trades.file().toString())).containsExactly(12 * SETTINGS + " measured");
  }

  @Tag("corpus")
  @ParameterizedTest
  @ValueSource(strings = {SIMD, SCALAR_WITH_EVERY_ALLOCATION})
  void everyCaseOfTheCorpus(String flags) throws Exception {
    assertThat(probe(flags)).containsExactly(CorpusCase.all().size() * SETTINGS + " measured");
  }
}
