package dev.eddy.cli;

import dev.eddy.Eddy;
import picocli.CommandLine.Option;

/// The option that sets an engine's parallelism.
final class ThreadsOption {
  private static final int MAX_THREADS = 1024;

  @Option(
      names = "--threads",
      paramLabel = "N",
      description = "Work on up to N threads. The default is one for each core.")
  int threads = Math.min(Runtime.getRuntime().availableProcessors(), MAX_THREADS);

  Eddy.Builder engine() {
    if (threads < 1 || threads > MAX_THREADS) {
      throw new UsageException("--threads must be from 1 to " + MAX_THREADS);
    }
    return Engines.builder().parallelism(threads);
  }
}
