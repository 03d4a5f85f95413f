package dev.eddy.fuzz.compat;

import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Internals;
import dev.eddy.Table;
import dev.eddy.data.Batch;
import dev.eddy.error.EddyException;
import dev.eddy.io.cache.Segment;
import dev.eddy.io.layout.FlatLayout;
import dev.eddy.io.layout.StructLayout;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Files;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/// A zstd or pco segment with a wrong byte gives values or a named error, and leaks nothing.
class DamagedPagesTest {
  private static final Fixture FILE = Fixture.committed("0.95.0/assembled");
  private static final int TRIES = Integer.getInteger("eddy.damage.tries", 60);

  static List<String> columns() {
    return FILE.columns().stream()
        .map(SourceColumn::name)
        .filter(name -> name.matches("(pco|zstd).*"))
        .toList();
  }

  @ParameterizedTest
  @MethodSource("columns")
  void givesValuesOrAnError(String column) throws IOException {
    SplittableRandom random = new SplittableRandom(column.hashCode());
    int refused = 0;
    try (Arena arena = Arena.ofShared();
        Eddy eddy = Eddy.builder().memoryLimit(64 << 20).build()) {
      MemorySegment bytes =
          arena.allocateFrom(ValueLayout.JAVA_BYTE, Files.readAllBytes(FILE.file()));
      Segment segment = segmentOf(eddy, column);
      for (int i = 0; i < TRIES; i++) {
        // Chunks are described at the start, and the array at the end.
        int reach = i % 3 == 0 ? segment.length() : Math.min(segment.length(), i % 3 * 150);
        int distance = random.nextInt(reach);
        long at = segment.position() + (i % 3 == 2 ? segment.length() - 1 - distance : distance);
        byte sound = bytes.get(ValueLayout.JAVA_BYTE, at);
        bytes.set(ValueLayout.JAVA_BYTE, at, (byte) (sound ^ random.nextInt(1, 256)));
        try (Table table = eddy.open(bytes);
            Cursor cursor = table.select(column).prepare().cursor()) {
          readAll(cursor.take(new long[] {1299, 0, 700}, 3));
          readAll(cursor.execute());
        } catch (EddyException e) {
          assertThat(e).hasMessageContaining(column);
          refused++;
        }
        bytes.set(ValueLayout.JAVA_BYTE, at, sound);
        assertThat(eddy.memoryUsed()).isZero();
      }
    }
    assertThat(refused).isPositive();
  }

  private static Segment segmentOf(Eddy eddy, String column) {
    int index = FILE.columns().stream().map(SourceColumn::name).toList().indexOf(column);
    try (Table table = eddy.open(FILE.file())) {
      return Internals.file(table)
          .readMetadata(root -> (FlatLayout) ((StructLayout) root).field(index))
          .segment();
    }
  }

  private static void readAll(Cursor cursor) {
    while (cursor.next()) {
      Batch batch = cursor.batch();
      for (int row = 0; row < batch.rowCount(); row++) {
        FileCheck.valueOf(batch.column(0), row);
      }
    }
  }
}
