package dev.eddy.fuzz.compat;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Internals;
import dev.eddy.Query;
import dev.eddy.Table;
import dev.eddy.TableWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/// Exchanges the source tables with installed releases of Vortex, and with DuckDB. Only
/// `bin/exchange` runs it, having installed them.
class LiveExchange {
  private static final long LARGEST_COMMITTED_BYTES = 200_000;

  /// Earlier releases lack the form of FSST that Eddy writes.
  private static final int OLDEST_READER = 59;

  /// Columns whose types Eddy only reads.
  private static final Set<String> NOT_WRITTEN = Set.of("variant");

  /// DuckDB reads no file that has a column of these types.
  private static final Set<String> NOT_IN_DUCKDB =
      Set.of("f16", "decimal76", "date_ms", "time_s", "time_ns", "timestamp_zoned", "uuid", "map");

  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  static Path work;

  @BeforeAll
  static void exportSources() throws IOException {
    Sources.export(Python.NEWEST, work.resolve("sources"));
  }

  @TestFactory
  Stream<DynamicTest> exchange() {
    return Stream.of(System.getProperty("eddy.releases").split(",")).flatMap(LiveExchange::steps);
  }

  /// Each step uses the files of the first.
  private static Stream<DynamicTest> steps(String release) {
    Path theirs = work.resolve(release);
    Stream.Builder<DynamicTest> steps = Stream.builder();
    steps.add(dynamicTest(release + " writes", () -> write(release, theirs)));
    steps.add(dynamicTest("Eddy reads " + release, () -> verify(theirs)));
    if (SourceTable.minor(release) >= OLDEST_READER) {
      steps.add(dynamicTest(release + " reads Eddy", () -> readBack(release, "vortex", Set.of())));
    }
    if (release.equals(Python.NEWEST)) {
      steps.add(dynamicTest("DuckDB reads Eddy", () -> readBack(release, "duckdb", NOT_IN_DUCKDB)));
    }
    return steps.build();
  }

  private static void write(String release, Path folder) throws IOException, InterruptedException {
    python(release, "write.py", null, folder);
    if (release.equals(Python.NEWEST)) {
      python(release, "assemble.py", null, folder);
      python(release, "duck.py", null, folder);
    }
    if (Boolean.getBoolean("eddy.save")) {
      Path saved = Files.createDirectories(Fixture.COMMITTED.resolve(release));
      for (Fixture fixture : Fixture.under(folder)) {
        if (Files.size(fixture.file()) <= LARGEST_COMMITTED_BYTES) {
          Files.copy(
              fixture.file(),
              saved.resolve(fixture.file().getFileName()),
              StandardCopyOption.REPLACE_EXISTING);
        }
      }
    }
  }

  private static void verify(Path folder) {
    assertThat(Fixture.under(folder))
        .isNotEmpty()
        .allSatisfy(fixture -> FileCheck.verify(fixture, Internals.forceSimd(Eddy.builder())));
  }

  /// Eddy copies each of the release's files, and so writes only types and styles that it knows.
  private static void readBack(String release, String reader, Set<String> leftOut)
      throws IOException, InterruptedException {
    Path ours = Files.createDirectories(work.resolve("eddy-for-" + reader + "-" + release));
    for (Fixture fixture : Fixture.under(work.resolve(release))) {
      if (fixture.toString().matches(".*-(default|compact).vortex")) {
        String[] columns =
            fixture.columns().stream()
                .map(SourceColumn::name)
                .filter(name -> !leftOut.contains(name) && !NOT_WRITTEN.contains(name))
                .toArray(String[]::new);
        copy(fixture.file(), columns, ours.resolve(fixture.file().getFileName()));
      }
    }
    python(release, "read.py", reader, ours);
  }

  private static void copy(Path from, String[] columns, Path to) {
    boolean compact = from.toString().endsWith("-compact.vortex");
    try (Eddy eddy = Eddy.create();
        Table table = eddy.open(from);
        Query query = table.select(columns).prepare();
        Cursor cursor = query.cursor().execute();
        TableWriter writer = eddy.write(to, query.schema()).compact(compact).open()) {
      while (cursor.next()) {
        writer.append(cursor.batch());
      }
      writer.commit();
    }
  }

  private static void python(String release, String script, String option, Path folder)
      throws IOException, InterruptedException {
    List<String> arguments =
        new ArrayList<>(List.of(work.resolve("sources").toString(), folder.toString()));
    if (option != null) {
      arguments.add(option);
    }
    Python.run(release, script, arguments);
  }
}
