package dev.eddy.bench.board;

import dev.eddy.bench.CommonOptions;
import dev.eddy.bench.Race.Result;
import dev.eddy.bench.Workload;
import dev.eddy.bench.board.Scoreboard.Entry;
import dev.eddy.bench.board.Scoreboard.Target;
import dev.eddy.bench.board.Standing.Score;
import dev.eddy.bench.lookup.Lookup;
import dev.eddy.memory.kernel.Simd;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/// Runs scoreboards, prints their tables as it goes, and saves them with their charts.
@Command(
    name = "bin/bench",
    description =
        "Times Eddy and its peers side by side, and writes each scoreboard's table and chart.",
    footer =
        "%nOther benchmarks, each with its own --help: bin/bench profile, cli, keys, latency, soak, write and jmh.")
public final class Main implements Callable<Integer> {
  private static final String UNCACHED = "eddy:cache=0";
  private static final String QUARTER_CACHED = "eddy:cache=quarter";

  @Parameters(
      paramLabel = "WORKLOAD",
      description =
          "A scoreboard (a to f), or a workload such as q6 or 'dict@*'. None means all, or"
              + " with --quick a fifth of b, d, e and f.")
  private List<String> names = List.of();

  @Option(
      names = "--peers",
      split = ",",
      paramLabel = "ENGINE",
      description = "Only these, such as vortex-jni,duckdb. With --quick, those with targets.")
  private List<String> peers = List.of();

  @Option(
      names = "--out",
      paramLabel = "FOLDER",
      description = "Where tables and charts go: ${DEFAULT-VALUE}.")
  private Path out = Path.of(System.getProperty("eddy.bench.results", "target/results"));

  @Mixin private Pacing pacing = new Pacing();

  public static void main(String[] arguments) {
    System.exit(CommonOptions.execute(new Main(), arguments));
  }

  @Override
  public Integer call() throws IOException, SQLException {
    peers.forEach(Engine::parse);
    List<Workload> chosen = Scoreboard.workloads(names.isEmpty() ? List.of("*") : names);
    for (Scoreboard board : Scoreboard.values()) {
      List<Entry> entries =
          (pacing.isQuick() && names.isEmpty() ? board.sample() : board.entries)
              .stream().filter(entry -> chosen.contains(entry.workload())).toList();
      if (!entries.isEmpty()) {
        run(board, entries);
      }
    }
    System.out.println("The tables and charts are in " + out);
    return 0;
  }

  private void run(Scoreboard board, List<Entry> entries) throws IOException, SQLException {
    List<String> wanted =
        !peers.isEmpty() ? peers : pacing.isQuick() ? board.targetPeers() : board.peers;
    List<Engine> engines =
        Stream.concat(
                board.peers.stream().filter(wanted::contains),
                Stream.of("eddy", QUARTER_CACHED, UNCACHED))
            .map(Engine::parse)
            .filter(engine -> entries.stream().anyMatch(entry -> enters(engine, entry.workload())))
            .toList();
    List<String> titles = new ArrayList<>(List.of("Workload"));
    engines.forEach(engine -> titles.add(engine.name()));
    titles.addAll(List.of("Eddy's heap bytes", "Speed (target)"));
    String title = board + ". " + board.title;
    StringBuilder text = new StringBuilder();
    show("## " + title + "\n\n" + pacing.describe() + Figures.heading(titles), text);
    List<Standing> standings = new ArrayList<>();
    for (Entry entry : entries) {
      standings.add(measure(entry, engines));
      show(row(standings.getLast(), engines), text);
    }
    board.means.forEach(mean -> show(summary(mean, standings), text));
    if (pacing.data().scale() != 1) {
      show("\nThe targets are those for scale 1.\n", text);
    }
    show("\nAt the end, SIMD was " + Simd.describe() + ".\n", text);
    System.out.println();
    String name = "scoreboard-" + board.name().toLowerCase(Locale.ROOT);
    Files.writeString(Files.createDirectories(out).resolve(name + ".md"), text);
    Files.writeString(
        out.resolve(name + ".svg"),
        Chart.of(title, standings.stream().flatMap(Standing::bars).toList()));
  }

  private static String summary(Scoreboard.Mean wanted, List<Standing> standings) {
    Target target = wanted.target();
    String peer = target.peers().getFirst().toString();
    double mean =
        Figures.geometricMean(
            standings.stream()
                .filter(row -> wanted.covers().test(row.entry().workload()))
                .flatMap(row -> row.scores().stream())
                .filter(score -> score.peer().equals(peer))
                .mapToDouble(Score::speed));
    return Double.isNaN(mean)
        ? ""
        : "\nThe geometric mean of %s is %s %s, against a target of %s.\n"
            .formatted(wanted.name(), Figures.speed(mean), peer, Figures.target(target.speed()));
  }

  private static void show(String lines, StringBuilder text) {
    System.out.print(lines);
    text.append(lines);
  }

  private static boolean enters(Engine engine, Workload workload) {
    return switch (engine.name()) {
      case UNCACHED -> workload instanceof Lookup;
      case QUARTER_CACHED -> workload == Lookup.FEATURES;
      default -> engine.kind().runs(workload);
    };
  }

  private Standing measure(Entry entry, List<Engine> engines) throws IOException, SQLException {
    List<Engine> entered =
        engines.stream().filter(engine -> enters(engine, entry.workload())).toList();
    List<Result> results = Engine.race(entered, entry.workload(), pacing.data(), pacing.pace());
    Map<String, Result> byName = new HashMap<>();
    for (int i = 0; i < entered.size(); i++) {
      byName.put(entered.get(i).name(), results.get(i));
    }
    return new Standing(entry, byName);
  }

  private static String row(Standing standing, List<Engine> engines) {
    List<String> cells = new ArrayList<>(List.of(standing.entry().workload().toString()));
    long heapBytes = 0;
    for (Engine engine : engines) {
      Result result = standing.results().get(engine.name());
      cells.add(result == null ? "" : Figures.millis(result.nanos()));
      if (result != null && engine.kind() == Kind.EDDY) {
        heapBytes = Math.max(heapBytes, result.heapBytes());
      }
    }
    cells.add(String.valueOf(heapBytes));
    cells.add(standing.scores().stream().map(Main::describe).collect(Collectors.joining(", ")));
    return Figures.row(cells);
  }

  private static String describe(Score score) {
    return "%s %s (%s%s)"
        .formatted(
            Figures.speed(score.speed()),
            score.peer(),
            Figures.target(score.target()),
            score.isMet() ? "" : ", missed");
  }
}
