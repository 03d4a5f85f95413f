package dev.eddy.bench.board;

import dev.eddy.bench.CommonOptions;
import dev.eddy.bench.Race;
import dev.eddy.bench.Race.Result;
import dev.eddy.bench.Workload;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/// Compares two engines, or one under two settings.
@Command(
    name = "bin/bench profile",
    description =
        "Runs two engines in turn, and prints B's speed as a multiple of A's, with what each costs.",
    footer = {"", Engine.HELP, "Example: bin/bench profile eddy:simd=off eddy q6 like"})
public final class Profile implements Callable<Integer> {
  @Parameters(index = "0", paramLabel = "A")
  private String first = "";

  @Parameters(index = "1", paramLabel = "B")
  private String second = "";

  @Parameters(
      index = "2..*",
      paramLabel = "WORKLOAD",
      description = "A scoreboard (a to f), or a workload such as q6 or 'dict@*'. None means a.")
  private List<String> names = List.of("a");

  @Mixin private Pacing pacing = new Pacing();

  public static void main(String[] arguments) {
    System.exit(CommonOptions.execute(new Profile(), arguments));
  }

  @Override
  public Integer call() throws IOException, SQLException {
    List<Engine> engines = List.of(Engine.parse(first), Engine.parse(second));
    List<Workload> workloads =
        Scoreboard.workloads(names).stream()
            .filter(workload -> engines.stream().allMatch(engine -> engine.kind().runs(workload)))
            .toList();
    CommonOptions.require(!workloads.isEmpty(), "these engines share none of those workloads");
    if (engines.stream().anyMatch(engine -> engine.jvm().equals("used"))) {
      runEverything();
    }
    System.out.printf("A is %s, and B is %s. %s", first, second, pacing.describe());
    System.out.print(
        Figures.heading(
            List.of(
                "Workload",
                "A",
                "B",
                "B's speed",
                "Slowest and fastest round",
                "Heap bytes",
                "Off-heap allocations",
                "Reads",
                "KB read")));
    List<Double> speeds = new ArrayList<>();
    for (Workload workload : workloads) {
      List<Result> results = Engine.race(engines, workload, pacing.data(), pacing.pace());
      speeds.add(results.get(1).speed(results.get(0)));
      System.out.print(row(workload, results));
    }
    System.out.printf(
        "%nThe geometric mean is %s.%n",
        Figures.speed(Figures.geometricMean(speeds.stream().mapToDouble(x -> x))));
    return 0;
  }

  private void runEverything() throws IOException, SQLException {
    Race.Pace briefly = new Race.Pace(Duration.ofMillis(200), Duration.ofMillis(100), 1);
    for (Workload workload : Scoreboard.workloads(List.of("*"))) {
      Engine.race(List.of(Engine.parse("eddy")), workload, pacing.data(), briefly);
    }
  }

  private static String row(Workload workload, List<Result> results) {
    Result a = results.get(0);
    Result b = results.get(1);
    double[] rounds = b.roundSpeeds(a);
    return Figures.row(
        List.of(
            workload.toString(),
            Figures.millis(a.nanos()),
            Figures.millis(b.nanos()),
            Figures.speed(b.speed(a)),
            Figures.speed(rounds[0]) + " to " + Figures.speed(rounds[rounds.length - 1]),
            both(results, result -> (double) result.heapBytes()),
            both(results, Result::allocations),
            both(results, Result::reads),
            both(results, result -> result.bytesRead() / 1e3)));
  }

  private static String both(List<Result> results, ToDoubleFunction<Result> figure) {
    return results.stream()
        .map(result -> Figures.number(figure.applyAsDouble(result)))
        .map(text -> text.isEmpty() ? "-" : text)
        .collect(Collectors.joining(" / "));
  }
}
