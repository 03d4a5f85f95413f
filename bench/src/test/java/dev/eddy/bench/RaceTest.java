package dev.eddy.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.eddy.bench.Race.Entrant;
import dev.eddy.bench.Race.Result;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class RaceTest {
  private static List<Result> race(Contender left, Contender right)
      throws IOException, SQLException {
    List<Entrant> entrants = List.of(new Entrant("left", left, 1), new Entrant("right", right, 1));
    return Race.run(entrants, new Race.Pace(Duration.ZERO, Duration.ZERO, 3));
  }

  @Test
  void warmsEachEngineAndThenTakesTurns() throws Exception {
    StringBuilder order = new StringBuilder();
    race(_ -> order.append('a'), _ -> order.append('b'));
    assertThat(order).hasToString("ab" + "ababab");
  }

  @Test
  void failsOnAnyRunThatAnswersDifferently() {
    int[] runs = {0};
    assertThatThrownBy(() -> race(_ -> {}, tally -> tally.addSum(0, runs[0]++ == 2 ? 1 : 0)))
        .hasMessageEndingWith(
            "left gave 0 rows with checksum 0, but right gave 0 rows with checksum 1");
    assertThatThrownBy(() -> race(tally -> tally.addRows(1), _ -> {}))
        .isInstanceOf(Disagreement.class);
  }

  @Test
  void countsTheGarbageOfOtherThreads() throws Exception {
    List<byte[]> kept = new ArrayList<>();
    List<Result> results =
        race(_ -> {}, _ -> kept.add(CompletableFuture.supplyAsync(() -> new byte[1 << 20]).join()));
    assertThat(kept).hasSize(4);
    assertThat(results.get(0).heapBytes()).isLessThan(1 << 20);
    assertThat(results.get(1).heapBytes()).isGreaterThanOrEqualTo(1 << 20);
  }

  @Test
  void comparesTheMediansOfEnginesThatTimeThemselves() throws Exception {
    long[] times = {1, 900, 100, 400};
    int[] runs = {0};
    List<Result> results =
        race(tally -> tally.setOwnNanos(times[runs[0]++]), tally -> tally.setOwnNanos(100));
    assertThat(results.get(1).speed(results.get(0))).isEqualTo(4);
    assertThat(results.get(1).roundSpeeds(results.get(0))).containsExactly(1, 4, 9);
    assertThat(Race.median(new long[] {100, 2, 4, 1})).isEqualTo(3);
  }
}
