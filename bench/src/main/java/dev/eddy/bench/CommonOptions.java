package dev.eddy.bench;

import dev.eddy.bench.data.DataFolder;
import java.nio.file.Path;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/// What the commands share.
public final class CommonOptions {
  private static final double SMALLEST_SCALE = 0.001;

  @Option(
      names = "--scale",
      description =
          "The size of the tables. At 1, the default, lineitem has 6 million rows, ticks 20 and features 2.",
      showDefaultValue = CommandLine.Help.Visibility.NEVER)
  private @Nullable Double scale;

  @Option(names = "--data", paramLabel = "FOLDER", description = "Where generated files are kept.")
  private Path folder = Path.of(System.getProperty("eddy.bench.data", "target/data"));

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Shows this.")
  boolean help;

  public DataFolder data() {
    return data(1);
  }

  public DataFolder data(double usualScale) {
    double chosen = scale == null ? usualScale : scale;
    require(chosen >= SMALLEST_SCALE, "--scale must be at least " + SMALLEST_SCALE);
    return new DataFolder(folder, chosen);
  }

  public static void require(boolean valid, String rule) {
    if (!valid) {
      throw new IllegalArgumentException(rule);
    }
  }

  /// Returns the exit status.
  public static int execute(Callable<Integer> command, String... arguments) {
    return new CommandLine(command)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setExecutionExceptionHandler((failure, _, _) -> {
          if (failure instanceof Disagreement
              || failure.getClass() == IllegalArgumentException.class) {
            System.err.println(failure.getMessage());
            return failure instanceof Disagreement ? 1 : 2;
          }
          throw failure;
        })
        .execute(arguments);
  }

  @SuppressWarnings("AnnotateFormatMethod")
  public static String format(String format, Object... arguments) {
    return String.format(Locale.ROOT, format, arguments);
  }

  public static void print(String format, Object... arguments) {
    System.out.print(format(format, arguments));
  }
}
