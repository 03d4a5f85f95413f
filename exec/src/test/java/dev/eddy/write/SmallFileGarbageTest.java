package dev.eddy.write;

import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.Eddy;
import dev.eddy.TableWriter;
import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import dev.eddy.testkit.GarbageMeter;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/// A small file pays for describing itself, and not for the compressor's 1 MB of tables.
class SmallFileGarbageTest {
  private static final int FILES = 50;
  private static final Schema SCHEMA =
      Schema.builder().add("id", DataType.i64()).add("text", DataType.utf8()).build();

  /// They are distinct and long enough for FSST to be trained on them.
  private static final List<String> TEXTS =
      IntStream.range(0, 100)
          .mapToObj(row -> "https://example.com/users/" + row * 7919 + "/profile")
          .toList();

  private static void writeFiles(Eddy eddy) {
    for (int file = 0; file < FILES; file++) {
      try (TableWriter writer =
          eddy.write(Channels.newChannel(OutputStream.nullOutputStream()), SCHEMA).open()) {
        for (int row = 0; row < TEXTS.size(); row++) {
          writer.setLong(0, row).setString(1, TEXTS.get(row)).endRow();
        }
        writer.commit();
      }
    }
  }

  @Test
  void aHundredRowsOfTextMakeLittleGarbage() {
    try (Eddy eddy = Eddy.create()) {
      writeFiles(eddy);
      long bytes = GarbageMeter.THIS_THREAD.measure(() -> writeFiles(eddy));
      assertThat(bytes / FILES).isLessThan(128 * 1024);
    }
  }
}
