package dev.eddy.bench.live;

import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.bench.ChildJvm;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Each of these checks its own rows, and fails if they are wrong.
@Tag("slow")
class LiveBenchmarkTest {
  @TempDir Path folder;

  @Test
  void everyWorkloadRunsBesideItsPeer() throws Exception {
    ChildJvm run =
        ChildJvm.run(
            List.of("--add-exports=java.base/jdk.internal.vm=ALL-UNNAMED"),
            LiveBenchmark.class,
            "--scale=0.005",
            "--rounds=1",
            "--data=" + folder);
    assertThat(run.exitCode()).as(run.output()).isZero();
    assertThat(run.output()).contains("QuestDB", "RocksDB", "Bars: p50", "Key lookup: p50");
  }

  @Test
  void aShortSoakStaysFlat() throws Exception {
    ChildJvm run =
        ChildJvm.run(
            List.of("-Xmx64m"), LiveSoak.class, "--seconds=40", "--keys=100000", "--memory=64");
    assertThat(run.exitCode()).as(run.output()).isZero();
  }
}
