package dev.eddy.bench.service;

import dev.eddy.bench.ChildJvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/// Shows that a service can run for long without collecting garbage.
@Command(
    name = "bin/bench soak",
    description =
        "Runs mixed lookups and full scans, with a cache of half the file, and checks every row."
            + " It fails if the heap runs out or is collected.",
    showDefaultValues = true)
public final class Soak implements Callable<Integer> {
  enum Jvm {
    /// Scalar kernels and reader threads, in a heap that is never collected.
    EPSILON("-XX:+UnlockExperimentalVMOptions", "-XX:+UseEpsilonGC", "-Xlog:gc+init=off"),
    /// SIMD kernels, and io_uring where it is allowed.
    G1("-XX:+UseG1GC", "--add-modules=jdk.incubator.vector", "--enable-native-access=ALL-UNNAMED");

    private final List<String> flags;

    Jvm(String first, String second, String third) {
      flags = List.of(first, second, third, "-Xms64m", "-Xmx64m");
    }

    ChildJvm soak(Path ledger, long lookups, int scans) throws IOException, InterruptedException {
      return ChildJvm.run(flags, SoakRun.class, ledger, lookups, scans);
    }
  }

  private static final int FEWEST_ROWS = 100_000;

  @Parameters(
      paramLabel = "JVM",
      description = "Any of: ${COMPLETION-CANDIDATES}. None means both.",
      showDefaultValue = CommandLine.Help.Visibility.NEVER)
  private List<Jvm> jvms = List.of(Jvm.values());

  @Option(names = "--lookups", description = "How many in all.")
  private long lookups = 10_000_000;

  @Option(names = "--scans", description = "How many, spread among the lookups.")
  private int scans = 100;

  @Option(names = "--rows", description = "The size of the table.")
  private int rows = 2_000_000;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Shows this.")
  boolean help;

  @Spec private CommandSpec spec;

  public static void main(String[] arguments) {
    System.exit(
        new CommandLine(new Soak()).setCaseInsensitiveEnumValuesAllowed(true).execute(arguments));
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (lookups < 1 || scans < 1 || rows < FEWEST_ROWS) {
      throw new ParameterException(
          spec.commandLine(),
          "--lookups and --scans must be positive, and --rows at least " + FEWEST_ROWS);
    }
    Path file = Files.createTempFile("ledger", ".vortex");
    try {
      Ledger.write(file, rows, 0);
      boolean passed = true;
      for (Jvm jvm : jvms) {
        ChildJvm child = jvm.soak(file, lookups, scans);
        System.out.printf(
            "%s: %s%n%s%n", jvm, child.exitCode() == 0 ? "passed" : "FAILED", child.output());
        passed &= child.exitCode() == 0;
      }
      return passed ? 0 : 1;
    } finally {
      Files.deleteIfExists(file);
    }
  }
}
