package dev.eddy.fuzz.compat;

import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Table;
import dev.eddy.error.UnsupportedException;
import dev.eddy.testkit.Jvm;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// What a JVM with no flags says, with and without aircompressor.
class OptionalZstdTest {
  private static final Fixture FILE = Fixture.committed("0.85.0/pages-compact");

  /// Prints row 1 of a column.
  static final class Reader {
    public static void main(String[] arguments) {
      try (Eddy eddy = Eddy.create();
          Table table = eddy.open(Path.of(arguments[0]))) {
        for (int i = 1; i < arguments.length; i++) {
          try (Cursor cursor = table.select(arguments[i]).prepare().cursor()) {
            cursor.execute(1, 2).next();
            System.out.println(FileCheck.valueOf(cursor.batch().column(0), 0));
          } catch (UnsupportedException e) {
            System.out.println(e.getMessage());
          }
        }
      }
    }
  }

  private static String run(Predicate<String> onClassPath, String... columns) throws IOException {
    return run(List.of(), onClassPath, columns);
  }

  private static String run(List<String> flags, Predicate<String> onClassPath, String... columns)
      throws IOException {
    Object[] arguments = Stream.concat(Stream.of(FILE.file()), Stream.of(columns)).toArray();
    Process process =
        Jvm.running(Reader.class, arguments).with(flags).onClassPath(onClassPath).builder().start();
    return new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
  }

  @Test
  void withoutTheLibraryOnlyZstdFailsAndNamesIt() throws IOException {
    assertThat(run(entry -> !entry.contains("aircompressor"), "text", "ticks").lines())
        .satisfiesExactly(
            line -> assertThat(line).contains("column \"text\"", "io.airlift:aircompressor-v3"),
            line -> assertThat(line).isEqualTo(FILE.columns().getLast().at(1).toString()));
  }

  @Test
  void theLibraryIsSilentUntilZstdIsRead() throws IOException {
    assertThat(run(_ -> true, "ticks").lines())
        .containsExactly(FILE.columns().getLast().at(1).toString());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"--enable-native-access=ALL-UNNAMED", "--sun-misc-unsafe-memory-access=allow"})
  void eitherDocumentedFlagSilencesTheLibrary(String flag) throws IOException {
    assertThat(run(List.of(flag), _ -> true, "text").lines()).containsExactly("item number 1");
  }

  @Test
  void aJvmThatDeniesUnsafeIsToldOfTheFlags() throws IOException {
    assertThat(
            run(List.of("--sun-misc-unsafe-memory-access=deny"), _ -> true, "text", "text").lines())
        .hasSize(2)
        .allSatisfy(line -> assertThat(line).contains("column \"text\"", "--enable-native-access"));
  }

  @Test
  void withoutNativeAccessTheJavaCodecReads() throws IOException {
    assertThat(run(_ -> true, "text").lines())
        .contains("item number 1")
        .noneMatch(line -> line.contains("restricted"));
  }
}
