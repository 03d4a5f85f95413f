package dev.eddy.executor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.eddy.Eddy;
import dev.eddy.Table;
import dev.eddy.error.BadQueryException;
import dev.eddy.error.CorruptFileException;
import dev.eddy.error.EddyException;
import dev.eddy.error.EddyIoException;
import dev.eddy.error.UnsupportedException;
import dev.eddy.io.cache.Segment;
import dev.eddy.testkit.tables.NormalForm;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Each kind of bad input gives its own exception, says what is wrong, and leaks nothing.
class BadInputTest {
  private final Eddy eddy = Eddy.builder().simd(false).build();
  @TempDir Path folder;

  @AfterEach
  void nothingLeaked() {
    assertThat(eddy.memoryUsed()).isZero();
    eddy.close();
  }

  private Path file(byte[] bytes) throws IOException {
    return Files.write(folder.resolve("bad.vortex"), bytes);
  }

  @Test
  void aMissingFile() {
    assertThatThrownBy(() -> eddy.open(folder.resolve("absent.vortex")))
        .isInstanceOf(EddyIoException.class)
        .hasMessageContaining("absent.vortex");
  }

  @Test
  void anEmptyFile() {
    assertThatThrownBy(() -> eddy.open(file(new byte[0])))
        .isInstanceOf(CorruptFileException.class)
        .hasMessageContaining("bad.vortex is empty");
  }

  @Test
  void aFileOfAnotherKind() {
    assertThatThrownBy(() -> eddy.open(file("id,name\n1,first\n".getBytes(StandardCharsets.UTF_8))))
        .isInstanceOf(CorruptFileException.class)
        .hasMessageContaining("not a Vortex file");
  }

  @Test
  void aFileWithoutItsEnd() {
    assertThatThrownBy(() -> eddy.open(file(Arrays.copyOf(Trades.bytes(), 100_000))))
        .isInstanceOf(CorruptFileException.class)
        .hasMessageContaining("truncated");
  }

  @Test
  void aFileWithoutItsStart() {
    byte[] whole = Trades.bytes();
    assertThatThrownBy(() -> eddy.open(file(Arrays.copyOfRange(whole, 100_000, whole.length))))
        .isInstanceOf(CorruptFileException.class)
        .hasMessageContaining("outside the file");
  }

  @Test
  void anUnknownEncodingFailsOnlyTheColumnsThatUseIt() throws IOException {
    String renamed =
        new String(Trades.bytes(), StandardCharsets.ISO_8859_1)
            .replace("vortex.alp\0", "vortex.new\0");
    try (Table table = eddy.open(file(renamed.getBytes(StandardCharsets.ISO_8859_1)))) {
      assertThat(Trades.rowsOf(table.select("noise").prepare().cursor().execute()))
          .hasSize(Trades.ROWS);
      assertThatThrownBy(() -> table.select("price").prepare().cursor().execute().next())
          .isInstanceOf(UnsupportedException.class)
          .hasMessageContainingAll("bad.vortex", "\"price\"", "\"vortex.new\"");
    }
  }

  @Test
  void aDamagedSegmentIsNamedWithItsColumn() throws IOException {
    byte[] bytes = Trades.bytes();
    Segment segment;
    try (Table table = eddy.open(Trades.file())) {
      segment = Trades.segments(table, "noise").get(1);
    }
    bytes[(int) segment.position() + segment.length() - 1] = 0x7F;
    try (Table table = eddy.open(file(bytes))) {
      assertThatThrownBy(() -> Trades.rowsOf(table.select().prepare().cursor().execute()))
          .isInstanceOf(CorruptFileException.class)
          .hasMessageContainingAll("\"noise\"", "byte " + segment.position(), "restore it");
    }
  }

  @Test
  void damagedMetadataGivesAnAnswerOrAnEddyException() {
    byte[] bytes = Trades.bytes();
    Random random = new Random(7);
    int refused = 0;
    for (int trial = 0; trial < 1500; trial++) {
      int at = bytes.length - 1 - random.nextInt(16_000);
      byte original = bytes[at];
      bytes[at] =
          (byte) (random.nextBoolean() ? random.nextInt() : original ^ (1 << random.nextInt(8)));
      try (Table table = eddy.open(MemorySegment.ofArray(bytes))) {
        NormalForm.rows(
            table
                .select()
                .where("id >= 0 AND symbol <> 'A' AND note > 'a'")
                .prepare()
                .cursor()
                .execute(Trades.ROWS - 3, Trades.ROWS));
      } catch (EddyException e) {
        refused++;
      }
      bytes[at] = original;
    }
    assertThat(refused).isBetween(100, 1400);
  }

  @Test
  void badQueries() {
    try (Table table = eddy.open(Trades.file())) {
      assertThatThrownBy(() -> table.select("prise").prepare())
          .isInstanceOf(BadQueryException.class)
          .hasMessageContainingAll("prise", "price");
      assertThatThrownBy(() -> table.select().where("symbol > 3").prepare())
          .isInstanceOf(BadQueryException.class)
          .hasMessageContainingAll("symbol", "utf8");
      assertThatThrownBy(() -> table.select().where("size > > 3").prepare())
          .isInstanceOf(BadQueryException.class)
          .hasMessageContaining("^");
    }
  }
}
