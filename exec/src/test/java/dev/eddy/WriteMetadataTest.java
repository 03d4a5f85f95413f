package dev.eddy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import dev.eddy.error.CorruptFileException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WriteMetadataTest {
  private static final Schema SCHEMA = Schema.builder().add("id", DataType.i64()).build();

  @TempDir Path folder;

  @Test
  void metadataReadsBackAndHasAChecksum() throws IOException {
    Path file = folder.resolve("a.vortex");
    byte[] large = new byte[200_001];
    new Random(0).nextBytes(large);
    try (Eddy eddy = Eddy.create()) {
      WriteOptions options =
          eddy.write(file, SCHEMA).metadata("large", large).metadata("empty", new byte[0]);
      try (TableWriter writer = options.metadata("é", new byte[] {7}).open()) {
        writer.setLong(0, 1).endRow().commit();
      }
      try (Table table = eddy.open(file)) {
        assertThat(table.metadataKeys()).containsExactly("large", "empty", "é");
        assertThat(table.metadata("large")).isEqualTo(large);
        assertThat(table.metadata("empty")).isEmpty();
        assertThat(table.metadata("é")).containsExactly(7);
      }
      byte[] bytes = Files.readAllBytes(file);
      bytes[bytes.length / 2] ^= 1;
      Path damaged = Files.write(folder.resolve("damaged.vortex"), bytes);
      assertThatThrownBy(() -> eddy.open(damaged)).isInstanceOf(CorruptFileException.class);
    }
  }

  @Test
  void keysKeepToTheLimitsOfTheFormat() {
    try (Eddy eddy = Eddy.create()) {
      WriteOptions options = eddy.write(folder.resolve("a.vortex"), SCHEMA);
      byte[] value = {};
      assertThatIllegalArgumentException().isThrownBy(() -> options.metadata("", value));
      assertThatIllegalArgumentException()
          .isThrownBy(() -> options.metadata("é".repeat(33), value));
      for (int i = 0; i < 16; i++) {
        options.metadata("k" + i, value);
      }
      options.metadata("k0", value);
      assertThatIllegalArgumentException().isThrownBy(() -> options.metadata("k16", value));
    }
  }
}
