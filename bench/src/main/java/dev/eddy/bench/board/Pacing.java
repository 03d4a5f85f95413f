package dev.eddy.bench.board;

import dev.eddy.bench.CommonOptions;
import dev.eddy.bench.Race;
import dev.eddy.bench.data.DataFolder;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/// The options that say how long a race lasts, and on which tables.
final class Pacing {
  @Option(names = "--quick", description = "A rough run: a tenth of the rows, and few short turns.")
  private boolean quick;

  @Option(names = "--rounds", description = "Timed turns of each engine: 9, or 3 if quick.")
  private @Nullable Integer rounds;

  @Option(
      names = "--turn",
      paramLabel = "MILLIS",
      description = "How long a turn lasts: 150, or 40 if quick.")
  private @Nullable Integer turnMillis;

  @Option(
      names = "--warm-up",
      paramLabel = "MILLIS",
      description =
          "Each engine warms until the JIT has been idle this long: 1,000, or 150 if quick.")
  private @Nullable Integer warmUpMillis;

  @Mixin private CommonOptions common = new CommonOptions();

  boolean isQuick() {
    return quick;
  }

  DataFolder data() {
    return common.data(quick ? 0.1 : 1);
  }

  Race.Pace pace() {
    CommonOptions.require(rounds == null || rounds > 0, "--rounds must be positive");
    return new Race.Pace(
        Duration.ofMillis(or(warmUpMillis, 1000, 150)),
        Duration.ofMillis(or(turnMillis, 150, 40)),
        or(rounds, 9, 3));
  }

  private int or(@Nullable Integer given, int usual, int ifQuick) {
    return given != null ? given : quick ? ifQuick : usual;
  }

  String describe() {
    return "Scale %s, on %d core(s). Times are milliseconds: medians of %d interleaved turns.%n%n"
        .formatted(data().scale(), Runtime.getRuntime().availableProcessors(), pace().rounds());
  }
}
