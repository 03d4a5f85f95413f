package dev.eddy.bench.board;

import dev.eddy.bench.CommonOptions;
import dev.eddy.bench.Contender;
import dev.eddy.bench.Workload;
import dev.eddy.bench.checksum.Tally;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/// The cells of [Scoreboard#B] under JMH, each in a JVM of its own, for its profilers: `bin/bench
/// jmh ExecutorBenchmark -prof gc`.
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Warmup(iterations = 4, time = 1)
@Measurement(iterations = 3, time = 1)
@Fork(1)
@State(Scope.Thread)
public class ExecutorBenchmark {
  @Param({"q6", "q6_flat", "dict", "project"})
  public String query;

  @Param({"zoned", "plain", "plain-2k", "plain-256", "zoned-disk", "plain-disk"})
  public String variant;

  /// The reference chooses its own splits.
  @Param({"layout", "64k"})
  public String split;

  @Param({"eddy", "vortex-jni"})
  public String engine;

  private final Tally tally = new Tally();
  private Contender contender;

  @Setup
  public void prepare() throws IOException, SQLException {
    Workload cell = Scoreboard.workloads(List.of(query + "@" + variant + "@" + split)).getFirst();
    Engine chosen = Engine.parse(engine);
    contender = chosen.kind().prepare(cell, new CommonOptions().data(), chosen.setup());
  }

  @TearDown
  public void close() throws IOException, SQLException {
    contender.close();
  }

  @Benchmark
  public long scan() throws IOException, SQLException {
    tally.reset();
    contender.run(tally);
    return tally.checksum();
  }
}
