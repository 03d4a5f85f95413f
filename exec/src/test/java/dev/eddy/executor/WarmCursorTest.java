package dev.eddy.executor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.testkit.Jvm;
import dev.eddy.testkit.corpus.CorpusCase;
import java.io.IOException;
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
    String output =
        Jvm.running(GarbageProbe.class, (Object[]) arguments)
            .with("-XX:+UseSerialGC", "--enable-native-access=ALL-UNNAMED")
            .with("-Deddy.corpus=" + System.getProperty("eddy.corpus"))
            .with(flags.split(" "))
            .output();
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
