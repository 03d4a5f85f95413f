package dev.eddy.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BadInputTest {
  @TempDir Path folder;
  private Path trades;

  @BeforeEach
  void copyFile() throws IOException {
    trades = Run.fixture("trades.vortex", folder);
  }

  @ParameterizedTest
  @ValueSource(strings = {"query", "inspect", "verify"})
  void aBadFileIsNamedWithItsFault(String command) throws IOException {
    Path file = folder.resolve("bad.vortex");
    assertThat(Run.piped(command, file).failedWith(1)).contains("bad.vortex", "no such file");
    Files.write(file, new byte[0]);
    assertThat(Run.piped(command, file).failedWith(1)).contains("bad.vortex", "empty");
    Files.write(file, Arrays.copyOf(Files.readAllBytes(trades), 30_000));
    assertThat(Run.piped(command, file).failedWith(1)).contains("bad.vortex", "truncated");
    Files.writeString(file, "These are plain words, and there are enough of them for a footer.");
    assertThat(Run.piped(command, file).failedWith(1)).contains("bad.vortex", "not a Vortex file");
  }

  private void rename(String id, String newId) throws IOException {
    Files.writeString(trades, Files.readString(trades, ISO_8859_1).replace(id, newId), ISO_8859_1);
  }

  @Test
  void anUnknownEncodingFailsOnlyTheQueriesThatReadIt() throws IOException {
    rename("vortex.alp\0", "future.xyz\0");
    assertThat(Run.piped("query", trades).failedWith(1)).contains("future.xyz", "price");
    assertThat(Run.piped("query", trades, "--select", "id", "--limit", 1).succeeded())
        .isEqualTo("id\n0\n");
    assertThat(Run.piped("inspect", trades).succeeded())
        .containsPattern("future.xyz\\(for\\(bitpacked\\)\\); unsupported")
        .containsPattern("size +i32");
  }

  @Test
  void inspectShowsTheColumnsAroundAnUnknownLayout() throws IOException {
    rename("vortex.dict\0", "future.\033[2J\0");
    assertThat(Run.piped("inspect", trades).succeeded())
        .contains("symbol: unsupported", "future.\\x1b[2J", "alp(for(bitpacked))");
    assertThat(Run.piped("query", trades).failedWith(1)).contains("future.\\x1b[2J");
  }

  @Test
  void anUnknownColumnGetsTheNearest() {
    assertThat(Run.piped("query", trades, "--select", "id,prise").failedWith(1))
        .contains("prise", "price");
  }

  @Test
  void aTypeMismatchNamesBothTypes() {
    assertThat(Run.piped("query", trades, "--where", "symbol > size").failedWith(1))
        .contains("utf8", "i32");
  }

  @Test
  void aSyntaxErrorIsPointedAt() {
    assertThat(Run.piped("query", trades, "--where", "size > > 1").failedWith(1))
        .containsPattern("( *)size > > 1\n\\1       \\^");
  }

  @Test
  void aFailureHalfWayKeepsTheWholeRowsBeforeIt() {
    Run run = Run.piped("query", trades, "--select", "CAST(id * 2 AS i16) AS n");
    assertThat(run.status()).isOne();
    assertThat(run.out()).startsWith("n\n0\n2\n").endsWith("\n32766\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          query                      | missing required parameter
          qeury a                    | Did you mean query?
          query a --selct b          | Did you mean --select?
          query a --threads 0        | from 1 to 1024
          query [a                   | neither a file nor a glob
          query a --rows 5           | BEGIN:END
          query a --rows 9:2         | ends before it begins
          query a --rows -1:2        | BEGIN:END
          query a --limit -1         | negative
          query a --limit many       | 'many'
          query a --format xml       | 'xml'
          query a --where            | --where
          inspect a b                | unexpected argument 'b'
          """)
  void badUsageExitsWithTwo(String line, String expected) {
    assertThat(Run.piped((Object[]) line.split(" ")).failedWith(2)).contains(expected);
  }

  @Test
  void noCommandGetsTheListOfThem() {
    Run run = Run.piped();
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.out()).isEmpty();
    assertThat(run.err()).contains("query", "inspect");
  }

  @Test
  void debugAddsTheStackTrace() {
    assertThat(Run.piped("query", "missing", "--debug").err()).contains("\tat dev.eddy");
    assertThat(Run.piped("--debug", "query", "missing").err()).contains("\tat dev.eddy");
  }

  @Test
  void aClosedPipeEndsItQuietly() throws IOException {
    Pipe pipe = Pipe.open();
    pipe.source().close();
    try (OutputStream out = Channels.newOutputStream(pipe.sink())) {
      assertThat(Run.into(out, 0, "query", trades, "--stats")).isEqualTo(new Run(0, "", ""));
    }
  }

  @Test
  void aFullDiskIsReported() {
    OutputStream full =
        new OutputStream() {
          @Override
          public void write(int b) throws IOException {
            throw new IOException("No space left on device");
          }
        };
    assertThat(Run.into(full, 0, "query", trades).failedWith(1)).contains("No space left");
  }
}
