package dev.eddy.bench;

import dev.eddy.Eddy;
import dev.eddy.Query;
import dev.eddy.Switches;
import dev.eddy.exec.context.Mechanism;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;

/// Eddy's settings, as the command line gives them.
public record EddySetup(Map<String, String> settings) {
  /// A cache limit that keeps all that a workload reads.
  public static final long RESIDENT = 1L << 40;

  private static final long WORKING_BYTES = 4L << 30;

  public EddySetup {
    settings.forEach((name, value) -> apply(Eddy.builder(), name, value));
  }

  private long cacheLimit(Path file, long usual) throws IOException {
    String value = settings.getOrDefault("cache", String.valueOf(usual));
    return switch (value) {
      case "quarter" -> Files.size(file) / 4;
      case "resident" -> RESIDENT;
      default -> Long.parseLong(value);
    };
  }

  public Eddy build(Path file, long usualCacheLimit) throws IOException {
    return build(Eddy.builder(), file, usualCacheLimit);
  }

  public Eddy build(Eddy.Builder builder, Path file, long usualCacheLimit) throws IOException {
    long cacheLimit = cacheLimit(file, usualCacheLimit);
    builder.cacheLimit(cacheLimit).memoryLimit(cacheLimit + WORKING_BYTES);
    settings.forEach((name, value) -> apply(builder, name, value));
    return builder.build();
  }

  public void warmUp(Query query) {
    if (isOn(settings.getOrDefault("warm", "on"))) {
      query.warmUp();
    }
  }

  private static boolean isOn(String value) {
    CommonOptions.require(value.matches("on|off"), "a switch is on or off, not " + value);
    return value.equals("on");
  }

  private static void apply(Eddy.Builder builder, String name, String value) {
    switch (name) {
      case "simd" -> builder.simd(isOn(value));
      case "io_uring" -> builder.ioUring(isOn(value));
      case "dense" -> builder.denseThreshold(Double.parseDouble(value));
      case "batch" -> builder.batchRows(Integer.parseInt(value));
      case "split" -> builder.splitRows(Integer.parseInt(value));
      case "threads" -> builder.parallelism(Integer.parseInt(value));
      case "memory" -> builder.memoryLimit(Long.parseLong(value));
      case "spill" -> builder.spillDirectory(Path.of(value));
      case "cache", "warm" -> {}
      case "pruning", "ordering", "matching", "decode_cache" -> {
        if (!isOn(value)) {
          Switches.switchOff(builder, Mechanism.valueOf(name.toUpperCase(Locale.ROOT)));
        }
      }
      default -> throw new IllegalArgumentException("Eddy has no setting " + name);
    }
  }
}
