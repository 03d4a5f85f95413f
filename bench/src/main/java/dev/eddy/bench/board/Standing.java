package dev.eddy.bench.board;

import dev.eddy.bench.Race.Result;
import dev.eddy.bench.board.Scoreboard.Entry;
import dev.eddy.bench.board.Scoreboard.Target;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/// How one workload went.
///
/// @param results by the engine's name
record Standing(Entry entry, Map<String, Result> results) {
  /// Eddy's speed as a multiple of one peer's.
  record Score(String peer, double speed, double target) {
    boolean isMet() {
      return speed >= target;
    }
  }

  Result eddy() {
    return Objects.requireNonNull(results.get(Kind.EDDY.toString()));
  }

  /// One for each target, against the fastest of its peers that ran.
  List<Score> scores() {
    return entry.targets().stream().flatMap(target -> score(target).stream()).toList();
  }

  Stream<Chart.Bar> bars() {
    String workload = entry.workload().toString();
    return scores().stream()
        .map(score -> new Chart.Bar(workload, score.peer, score.speed, score.target));
  }

  private Optional<Score> score(Target target) {
    return target.peers().stream()
        .map(Kind::toString)
        .filter(results::containsKey)
        .map(peer ->
            new Score(
                peer, eddy().speed(Objects.requireNonNull(results.get(peer))), target.speed()))
        .min(Comparator.comparingDouble(Score::speed));
  }
}
