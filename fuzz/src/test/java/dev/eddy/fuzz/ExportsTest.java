package dev.eddy.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/// What is exported to all is kept working for ever, so no change to it may go unnoticed.
class ExportsTest {
  private static final Path COMMITTED = Path.of("exports.txt");

  @Test
  void theCommittedListingIsWhatTheModulesExport() throws Exception {
    String actual = ExportListing.ofModules();
    assertThat(actual).contains("module dev.eddy\n", "module dev.eddy.memory\n");
    if (Boolean.getBoolean("eddy.refreshExports")) {
      Files.writeString(COMMITTED, actual);
    }
    // Comparing files gives a diff of the lines.
    Path compiled = Files.writeString(Path.of("target", "exports.txt"), actual);
    assertThat(compiled)
        .as("The exported API has changed. If that is meant, run bin/refresh-exports")
        .hasSameTextualContentAs(COMMITTED);
  }

  @Test
  void theListingShowsAllThatCallersCanReach() {
    assertThat(ExportListing.ofType(Sample.class))
        .isEqualTo(
            """
            public abstract static class dev.eddy.fuzz.ExportsTest$Sample \
            extends dev.eddy.fuzz.ExportsTest$Hidden \
            implements java.util.function.Predicate<String>
              LIMIT: int [static final]
              find<T extends Number>(java.util.List<T>, int...): @Nullable String \
            throws java.io.IOException [protected abstract]
              inherited(): void
              new(long)
              test(String): boolean [abstract]
            """);
  }

  static class Hidden {
    public void inherited() {}
  }

  public abstract static class Sample extends Hidden implements Predicate<String> {
    public static final int LIMIT = 1;

    public Sample(long size) {}

    @Override
    public abstract boolean test(String value);

    protected abstract <T extends Number> @Nullable String find(List<T> values, int... rows)
        throws IOException;

    abstract void internal();
  }
}
