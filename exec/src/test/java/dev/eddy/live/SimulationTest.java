package dev.eddy.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.eddy.Eddy;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/// Runs [History] after history. `-Deddy.histories` sets how many the slow suite has, and
/// `-Deddy.firstHistory` the seed that it starts from.
class SimulationTest {
  private static Map<String, Integer> run(long first, int count, SimulatedDisk.Fault fault) {
    Map<String, Integer> tally = new TreeMap<>();
    try (Eddy eddy = Eddy.builder().simd(false).batchRows(first % 2 == 0 ? 5 : 4096).build()) {
      for (long seed = first; seed < first + count; seed++) {
        try {
          new History(eddy, seed, fault, tally).run();
        } catch (RuntimeException | AssertionError e) {
          throw new AssertionError("history " + seed + " failed", e);
        }
        assertThat(eddy.memoryUsed()).as("bytes left by history %d", seed).isZero();
      }
    }
    return tally;
  }

  @Test
  void theTableAlwaysHoldsAPrefixOfItsCommits() {
    Map<String, Integer> tally = run(0, 400, SimulatedDisk.Fault.NONE);
    assertThat(tally).allSatisfy((_, times) -> assertThat(times).isPositive());
    assertThat(tally)
        .containsKeys(
            "compactions",
            "commits refused",
            "cuts in recovery",
            "cut at sync folder",
            "cut at rename _manifest.new",
            "cut at delete _.log",
            "cut at delete _.part");
    for (String file : List.of("_.log", "_.part", "_manifest.new")) {
      assertThat(tally)
          .containsKeys("cut at create " + file, "cut at write " + file, "cut at sync " + file);
    }
  }

  @Test
  @Tag("slow")
  void overManyHistories() {
    System.out.println(
        run(
            Long.getLong("eddy.firstHistory", 1001),
            Integer.getInteger("eddy.histories", 10_000),
            SimulatedDisk.Fault.NONE));
  }

  @ParameterizedTest
  @EnumSource(names = "NONE", mode = EnumSource.Mode.EXCLUDE)
  void aPlantedFaultIsCaught(SimulatedDisk.Fault fault) {
    // The same histories pass without it.
    assertThatThrownBy(() -> run(0, 400, fault)).hasMessageMatching("history [0-9]+ failed");
  }
}
