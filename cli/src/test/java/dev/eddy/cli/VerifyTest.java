package dev.eddy.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class VerifyTest {
  @TempDir Path folder;

  @Test
  void aFileWithoutChecksumsPassesWithACaveat() throws IOException {
    assertThat(Run.piped("verify", Run.fixture("awkward.vortex", folder)).succeeded())
        .contains("OK. 7 rows", " 0 checksums", "no checksums");
  }

  @Test
  void oneFlippedBitIsFoundByEveryCommand() throws IOException {
    Path file = folder.resolve("own.vortex");
    Run.piped("convert", Run.fixture("trades.vortex", folder), file).succeeded();
    assertThat(Run.piped("verify", file).succeeded())
        .contains("OK. 30,000 rows")
        .doesNotContain(" 0 checksums")
        .hasLineCount(1);

    byte[] bytes = Files.readAllBytes(file);
    bytes[bytes.length / 2] ^= 1;
    Files.write(file, bytes);
    for (String command : new String[] {"verify", "inspect"}) {
      Run run = Run.piped(command, file);
      assertThat(run.status()).isOne();
      assertThat(run.out()).contains("checksum").doesNotContain("OK");
      assertThat(run.err()).contains("own.vortex is corrupt");
    }
    assertThat(Run.piped("query", file).failedWith(1)).contains("checksum");
  }

  @Test
  void anotherFormatIsPointedToConvert() throws IOException {
    assertThat(Run.piped("verify", Run.fixture("people.parquet", folder)).failedWith(1))
        .contains("Parquet", "eddy convert");
  }
}
