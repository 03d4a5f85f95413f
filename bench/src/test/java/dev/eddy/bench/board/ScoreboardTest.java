package dev.eddy.bench.board;

import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.bench.CommonOptions;
import dev.eddy.bench.Race;
import dev.eddy.bench.Race.Result;
import dev.eddy.bench.Workload;
import dev.eddy.bench.data.DataFolder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ScoreboardTest {
  @TempDir static Path folder;

  @Test
  void namesStandForWorkloads() {
    assertThat(Scoreboard.workloads(List.of("b"))).hasSize(48).doesNotHaveDuplicates();
    assertThat(Scoreboard.workloads(List.of("q6", "dict@plain-256@*")))
        .map(Object::toString)
        .containsExactly("q6", "dict@plain-256@layout", "dict@plain-256@64k");
    assertThat(CommonOptions.execute(new Main(), "q7")).isEqualTo(2);
    assertThat(CommonOptions.execute(new Profile(), "eddy:smid=off", "eddy")).isEqualTo(2);
  }

  @Test
  void theQuickSampleHasEachQueryLayoutAndSplit() {
    assertThat(Scoreboard.B.sample()).hasSize(10);
    assertThat(nameParts(Scoreboard.B.sample())).isEqualTo(nameParts(Scoreboard.B.entries));
  }

  private static Set<String> nameParts(List<Scoreboard.Entry> cells) {
    return cells.stream()
        .flatMap(cell -> Stream.of(cell.workload().toString().split("@")))
        .collect(Collectors.toSet());
  }

  @Test
  @Tag("slow")
  void allEnginesAgreeOnEveryWorkload() throws Exception {
    String[] arguments = {
      "--data=" + folder,
      "--out=" + folder,
      "--scale=0.01",
      "--rounds=1",
      "--turn=5",
      "--warm-up=0",
      "a",
      "b",
      "c",
      "h2o@10",
      "rows@100@*",
      "columns@1@mixed"
    };
    assertThat(CommonOptions.execute(new Main(), arguments)).isZero();
    assertThat(folder.resolve("scoreboard-f.md"))
        .content()
        .contains("lmdb", "rocksdb", "mean of rows@100");
    assertThat(folder.resolve("scoreboard-d.md")).content().contains("h2o@10", "geometric mean");
    for (Scoreboard board : List.of(Scoreboard.A, Scoreboard.B, Scoreboard.C)) {
      String name = "scoreboard-" + board.name().toLowerCase(Locale.ROOT);
      assertThat(Files.readAllLines(folder.resolve(name + ".md")))
          .filteredOn(line -> line.startsWith("| "))
          .hasSize(board.entries.size() + 1);
      var chart =
          DocumentBuilderFactory.newInstance()
              .newDocumentBuilder()
              .parse(folder.resolve(name + ".svg").toFile());
      assertThat(chart.getElementsByTagName("rect").getLength())
          .isGreaterThan(board.entries.size());
    }
  }

  /// A race throws if the answers differ. Warming up each query would take minutes.
  @Test
  @Tag("slow")
  void duckDbAgreesOnEveryQuestion() throws Exception {
    List<Engine> engines = List.of(Engine.parse("duckdb"), Engine.parse("eddy:warm=off"));
    for (Workload question :
        Scoreboard.workloads(List.of("d", "asof", "window@*", "keys", "nearest@*"))) {
      Race.Pace once = new Race.Pace(Duration.ZERO, Duration.ZERO, 1);
      assertThat(Engine.race(engines, question, new DataFolder(folder, 0.004), once))
          .as(question.toString())
          .allMatch(result -> result.rows() > 0);
    }
  }

  @Test
  @Tag("slow")
  void switchesTakeEffect() throws Exception {
    List<Result> results =
        Engine.race(
            List.of(
                Engine.parse("eddy:cache=0"),
                Engine.parse("eddy:cache=0,pruning=off"),
                Engine.parse("eddy:jvm=new,warm=off")),
            Scoreboard.workloads(List.of("quote")).getFirst(),
            new DataFolder(folder, 0.05),
            new Race.Pace(Duration.ZERO, Duration.ZERO, 1));
    assertThat(results).allMatch(result -> result.rows() == results.getFirst().rows());
    assertThat(results.get(1).bytesRead()).isGreaterThan(results.get(0).bytesRead());
  }
}
