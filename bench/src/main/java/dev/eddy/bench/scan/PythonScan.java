package dev.eddy.bench.scan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.eddy.bench.Contender;
import dev.eddy.bench.Remote;
import dev.eddy.bench.checksum.Tally;
import dev.eddy.bench.data.DuckDb;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// A peer from upstream's newest release, which `peer.py` runs and times.
public final class PythonScan implements Contender {
  /// The interpreter that has those packages. `bin/bench` installs them.
  private static final @Nullable String PYTHON = System.getProperty("eddy.bench.python");

  private static final ObjectMapper JSON = new ObjectMapper();

  private final Draws draws;
  private final String table;
  private final Remote peer;
  private String request = "";

  /// @param engine `vortex-data` or `duckdb-vortex`
  public PythonScan(String engine, Draws draws, Path file) throws IOException {
    this.draws = draws;
    table = "read_vortex(" + DuckDb.quote(file) + ")";
    try (InputStream script = requireNonNull(PythonScan.class.getResourceAsStream("/peer.py"))) {
      String program = new String(script.readAllBytes(), UTF_8);
      peer = new Remote(List.of(requireNonNull(PYTHON), "-c", program, engine, file.toString()));
    }
  }

  public static boolean isInstalled() {
    return PYTHON != null;
  }

  @Override
  public void draw(long number) throws IOException {
    Draws.Drawn drawn = draws.draw(number);
    Scan scan = drawn.scan();
    request =
        JSON.writeValueAsString(
            Map.of(
                "sql", scan.sql(table),
                "use", scan.use(),
                "columns", scan.columns(),
                "filter", scan.filter().stream().map(PythonScan::words).toList(),
                "rows", drawn.rows()));
  }

  /// The column, the test, the constants' type, and then the constants.
  private static List<String> words(Condition condition) {
    Object value = condition.value();
    return Stream.of(
            condition.column(),
            condition.test(),
            value.getClass().getSimpleName(),
            value,
            condition.upper() == null ? value : condition.requireUpper())
        .map(Object::toString)
        .toList();
  }

  @Override
  public void run(Tally tally) throws IOException {
    peer.ask(request, tally);
  }

  @Override
  public void close() throws IOException {
    peer.close();
  }
}
