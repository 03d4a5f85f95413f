package dev.eddy.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.eddy.Eddy;
import dev.eddy.Internals;
import dev.eddy.Table;
import dev.eddy.TableWriter;
import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import dev.eddy.encodings.encode.Scheme;
import dev.eddy.error.CorruptFileException;
import dev.eddy.io.file.Seal;
import dev.eddy.io.verify.Report;
import dev.eddy.testkit.write.WrittenFiles;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Any one flipped bit gives the right answer or a corruption error, and never passes verification.
class ChecksumTest {
  private static final String FILTER = "price > 20 AND mode = 'AIR'";

  private final Eddy eddy = Eddy.builder().simd(false).build();

  @AfterEach
  void closeEngine() {
    eddy.close();
  }

  private static List<List<String>> answers(Table table) {
    return List.of(Orders.rows(table, "true"), Orders.rows(table, FILTER));
  }

  /// Returns how many of the flips left every answer right.
  private int flipEach(MemorySegment file, IntStream bits, Supplier<Table> opener) {
    List<List<String>> expected;
    try (Table table = opener.get()) {
      expected = answers(table);
      assertThat(expected.getLast()).isNotEmpty();
    }
    int harmless = 0;
    for (int bit : bits.toArray()) {
      flip(file, bit);
      try (Table table = opener.get()) {
        assertThat(WrittenFiles.verify(table).isSound())
            .as("verified with bit %d flipped", bit)
            .isFalse();
        assertThat(answers(table)).as("bit %d", bit).isEqualTo(expected);
        harmless++;
      } catch (CorruptFileException e) {
        assertThat(e).hasMessageContaining("checksum");
      }
      flip(file, bit);
    }
    assertThat(eddy.memoryUsed()).isZero();
    return harmless;
  }

  private static void flip(MemorySegment file, int bit) {
    file.set(
        ValueLayout.JAVA_BYTE,
        bit / 8,
        (byte) (file.get(ValueLayout.JAVA_BYTE, bit / 8) ^ 1 << bit % 8));
  }

  private int flipInPlace(int step) {
    byte[] bytes = Orders.bytes(eddy, 24, options -> options.blockRows(8));
    try (Arena arena = Arena.ofShared()) {
      MemorySegment file = arena.allocateFrom(ValueLayout.JAVA_BYTE, bytes);
      int bits = 8 * bytes.length;
      return flipEach(
          file,
          IntStream.range(0, bits)
              .filter(bit -> bit % step == 0 || bit >= bits - 8 * Seal.TAIL_BYTES),
          () -> eddy.open(file));
    }
  }

  @Test
  void someBitsOfASmallFileAndAllOfItsSeal() {
    assertThat(flipInPlace(37)).isPositive();
  }

  @Tag("slow")
  @Test
  void everyBitOfASmallFile() {
    assertThat(flipInPlace(1)).isGreaterThanOrEqualTo(8 * 64);
  }

  @Test
  void segmentsOfManyBlocksThatAreCopied() {
    MemorySegment file =
        MemorySegment.ofArray(
            Orders.bytes(eddy, 4000, options -> Internals.force(options, Scheme.PLAIN)));
    flipEach(file, new Random(1).ints(60, 0, 8 * (int) file.byteSize()), () -> eddy.open(file));
  }

  @Test
  void metadataBeyondTheFirstRead() {
    MemorySegment file =
        MemorySegment.ofArray(
            Orders.bytes(eddy, 400, options -> options.blockRows(1).segmentBytes(0)));
    int size = (int) file.byteSize();
    assertThat(
            flipEach(
                file,
                new Random(1).ints(40, 8 * (size - 100_000), 8 * (size - 65_535)),
                () -> eddy.open(file)))
        .isZero();
  }

  @Test
  void aFileIsCheckedOnEveryRead(@TempDir Path folder) throws IOException {
    Path path =
        Files.write(folder.resolve("orders.vortex"), Orders.bytes(eddy, 100, options -> options));
    try (Eddy uncached = Eddy.builder().cacheLimit(0).build();
        Table table = uncached.open(path);
        FileChannel channel = FileChannel.open(path, StandardOpenOption.WRITE)) {
      assertThat(Orders.rows(table, "true")).hasSize(100);
      // A failing disk changes bytes, and not the file's time.
      FileTime modified = Files.getLastModifiedTime(path);
      channel.write(ByteBuffer.wrap(new byte[] {0x55}), 70);
      Files.setLastModifiedTime(path, modified);
      assertThatThrownBy(() -> Orders.rows(table, "true"))
          .isInstanceOf(CorruptFileException.class)
          .hasMessageContainingAll("orders.vortex", "\"id\"", "from byte 64 fail their checksum");
    }
  }

  /// With the seal wiped out, the data can be changed, and the statistics then lie about it.
  @Test
  void theVerifierFindsFalseStatistics() {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try (TableWriter writer =
        Internals.force(
                eddy.write(
                    Channels.newChannel(out), Schema.builder().add("x", DataType.f64()).build()),
                Scheme.PLAIN)
            .blockRows(2)
            .open()) {
      IntStream.range(0, 6).forEach(row -> writer.setDouble(0, row).endRow());
      writer.commit();
    }
    ByteBuffer bytes = ByteBuffer.wrap(out.toByteArray()).order(ByteOrder.LITTLE_ENDIAN);
    try (Table table = eddy.open(MemorySegment.ofBuffer(bytes))) {
      assertThat(WrittenFiles.verify(table))
          .isEqualTo(new Report(true, 6, 2, 2, 9, 16, 0, List.of()));
    }
    bytes.putLong(bytes.capacity() - 16, 0).putDouble(64, Double.NaN).putDouble(64 + 16, 9);
    try (Table table = eddy.open(MemorySegment.ofBuffer(bytes))) {
      Report report = WrittenFiles.verify(table);
      assertThat(report.hasChecksums()).isFalse();
      assertThat(report.problems())
          .containsExactlyInAnyOrder(
              "column \"x\": the zone map for rows 0 to 1 counts 0 NaNs, but there are 1",
              "column \"x\": the zone map for rows 2 to 3 has a maximum that a value lies beyond",
              "column \"x\": the file's statistic for rows 0 to 5 has an exact minimum that no row holds",
              "column \"x\": the file's statistic for rows 0 to 5 has a maximum that a value lies beyond",
              "column \"x\": the file's statistic for rows 0 to 5 counts 0 NaNs, but there are 1");
    }
  }
}
