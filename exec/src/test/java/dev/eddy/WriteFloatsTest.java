package dev.eddy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WriteFloatsTest {
  @Test
  void aLongBecomesTheNearestFloat(@TempDir Path folder) {
    // Just above the midpoint of two floats, and exactly on it once it is a double.
    long value = (1L << 60) + (1L << 36) + 1;
    Path file = folder.resolve("floats");
    try (Eddy eddy = Eddy.create()) {
      Schema schema = Schema.builder().add("x", DataType.f32()).build();
      eddy.write(file, schema).open().setLong(0, value).endRow().commit();
      Cursor cursor = eddy.open(file).select().prepare().cursor().execute();
      assertThat(cursor.next()).isTrue();
      assertThat(cursor.batch().column(0).asDoubles().get(0)).isEqualTo(0x1p60 + 0x1p37);
    }
  }
}
