package dev.eddy.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.testkit.convert.Damage;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// The damage that the other formats are put through, done to CSV.
class CsvDamageTest {
  private static final String TEXT =
      """
      city,zip,day,price,qty,paid
      Zürich,00501,2024-01-31,1234.5,3,true
      "Paris, ""XV\""",75015,2024-02-01,-0.25,,false
      "Two
      lines",10115,2024-12-05,12.0,1200,true
      """;

  @Test
  void damageGivesRowsOrAShortErrorAndLeavesNothingOpen(@TempDir Path folder) throws IOException {
    Damage.Reading reading =
        (file, writers, progress) -> {
          try (CsvInput input = CsvInput.open(file)) {
            input.copyTo(writers.apply(input.schema()), progress);
          }
        };
    Path zipped = folder.resolve("t.csv.gz");
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(zipped))) {
      out.write(TEXT.getBytes(UTF_8));
    }
    assertThat(Damage.refusals(zipped, Damage.truncations(zipped, 4), reading))
        .isEqualTo(Math.ceilDiv(Files.size(zipped), 4));
    Path plain = Files.writeString(folder.resolve("t.csv"), TEXT);
    assertThat(Damage.refusals(plain, Damage.flips(plain, 1), reading)).isPositive();
    assertThat(Damage.refusals(plain, Damage.truncations(plain, 1), reading)).isPositive();
  }
}
