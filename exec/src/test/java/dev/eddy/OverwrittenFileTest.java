package dev.eddy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import dev.eddy.error.EddyIoException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// A table whose file is overwritten in place gives its old rows, or says that the file changed.
class OverwrittenFileTest extends FileTables {
  /// Two equal columns, which no encoding shrinks.
  private Path version(long seed, int rows) {
    Random random = new Random(seed);
    return write(
        "f.vortex",
        Schema.builder().add("a", DataType.i64()).add("b", DataType.i64()),
        writer ->
            random
                .longs(rows)
                .forEach(value -> writer.setLong(0, value).setLong(1, value).endRow()));
  }

  @ParameterizedTest
  @CsvSource({
    "false, false, 20000, false",
    "false, true, 20000, true",
    "false, false, 20000, true",
    "false, true, 100, false",
    "true, false, 20000, true",
    "true, true, 20000, false",
    "true, true, 30000, false"
  })
  void versionsAreNeverMixed(boolean many, boolean ioUring, int newRows, boolean keepsTime)
      throws IOException {
    Path file = version(1, 20_000);
    FileTime written = FileTime.fromMillis(1_000_000_000_000L);
    Files.setLastModifiedTime(file, written);
    try (Eddy reader = Eddy.builder().simd(false).ioUring(ioUring).build()) {
      Table table = reader.open(many ? folder : file);
      var old = texts(table, "a");

      version(2, newRows);
      if (keepsTime) {
        Files.setLastModifiedTime(file, written);
      }
      assertThatThrownBy(() -> texts(table.select("CAST(count(*) AS utf8)").where("a <> b")))
          .isInstanceOf(EddyIoException.class)
          .hasMessageContainingAll("f.vortex", "changed");
      assertThat(texts(table, "a")).as("what the cache holds").isEqualTo(old);
      assertThat(texts(reader.open(many ? folder : file), "b"))
          .hasSize(newRows)
          .startsWith(String.valueOf(new Random(2).nextLong()));
    }
  }
}
