package dev.eddy.fuzz.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/// Compares each statement of `statements.sql` with DuckDB, on the [SampleTables].
class StatementCasesTest {
  private static final Oracle.Setup[] SETUPS = {Oracle.Setup.INDEXED, Oracle.Setup.PARALLEL};

  private static Oracle oracle;

  @BeforeAll
  static void load(@TempDir Path directory) throws SQLException {
    oracle = new Oracle(directory, SETUPS);
    SampleTables.load(oracle);
  }

  @AfterAll
  static void close() throws SQLException {
    oracle.close();
  }

  @TestFactory
  Stream<DynamicTest> agreesWithDuckDb() throws IOException {
    try (InputStream in = StatementCasesTest.class.getResourceAsStream("statements.sql")) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8)
          .lines()
          .filter(line -> !line.isBlank() && !line.startsWith("--"))
          .map(line -> dynamicTest(line, () -> check(line)));
    }
  }

  private static void check(String line) throws SQLException {
    String[] parts = line.split(" -- with ", -1);
    List<Object> parameters =
        parts.length == 1
            ? List.of()
            : Stream.of(parts[1].split(", ", -1))
                .<Object>map(
                    text -> text.startsWith("'") ? text.replace("'", "") : Long.valueOf(text))
                .toList();
    Answer expected = oracle.expected(parts[0], parameters);
    for (Oracle.Setup setup : SETUPS) {
      assertThat(oracle.difference(setup, parts[0], parameters, expected)).as("%s", setup).isNull();
    }
  }
}
