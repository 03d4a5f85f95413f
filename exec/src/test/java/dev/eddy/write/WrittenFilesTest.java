package dev.eddy.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.eddy.ColumnData;
import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Table;
import dev.eddy.TableWriter;
import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import dev.eddy.error.LimitReachedException;
import dev.eddy.io.verify.Report;
import dev.eddy.testkit.GarbageMeter;
import dev.eddy.testkit.GarbageMeter.Run;
import dev.eddy.testkit.reference.ReferenceReader;
import dev.eddy.testkit.tables.NormalForm;
import dev.eddy.testkit.write.ObjectReader;
import dev.eddy.testkit.write.ObjectWriter;
import dev.eddy.testkit.write.RandomTable;
import dev.eddy.testkit.write.WrittenFiles;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WrittenFilesTest {

  @TempDir Path folder;
  private final Eddy eddy = Eddy.builder().simd(false).cacheLimit(0).build();

  @AfterEach
  void closeEngine() {
    eddy.close();
  }

  /// The resource is never rewritten: a file that a release wrote must open in every later one.
  @Test
  void aFileFromTheFirstReleaseOpensAndIsChecked() throws IOException {
    byte[] bytes;
    try (InputStream resource = getClass().getResourceAsStream("orders-0.1.0.vortex")) {
      bytes = resource.readAllBytes();
    }
    try (Table old = eddy.open(MemorySegment.ofArray(bytes));
        Table fresh =
            eddy.open(MemorySegment.ofArray(Orders.bytes(eddy, 1000, options -> options)))) {
      Report report = WrittenFiles.verify(old);
      assertThat(report.problems()).isEmpty();
      assertThat(report.checksums()).isGreaterThanOrEqualTo(report.segments());
      assertThat(Orders.rows(old, "true")).isEqualTo(Orders.rows(fresh, "true"));
      assertThat(Orders.rows(old, "id = 1"))
          .containsExactly(
              "{\"id\":1,\"mode\":\"SHIP, THEN TRUCK\",\"note\":\"order 10368889 is on its way\",\"price\":\"0x404371eb851eb852\",\"placed\":\"2024-03-13T22:28:09Z\",\"parts\":[{\"cost\":0.00,\"spare\":false}]}");
    }
  }

  @Test
  void theSameRowsMakeTheSameBytes() {
    assertThat(Orders.bytes(eddy, 20_000, options -> options))
        .isEqualTo(Orders.bytes(eddy, 20_000, options -> options));
  }

  @Test
  void nothingIsAllocatedForARowOrForAChecksum() {
    Path file = folder.resolve("orders.vortex");
    try (TableWriter writer = eddy.write(file, Orders.SCHEMA).open()) {
      Orders.add(writer, 0, 300_000);
      long bytes = GarbageMeter.THIS_THREAD.measure(() -> Orders.add(writer, 300_000, 800_000));
      // Each segment allocates its description. The smallest object for each row would be 8 MB.
      assertThat(bytes).isLessThan(1_500_000);
      writer.commit();
    }
    try (Table table = eddy.open(file);
        Cursor cursor = table.select("price").prepare().cursor()) {
      long[] fewestRead = {Long.MAX_VALUE};
      GarbageMeter.EDDY_THREADS.assertNoGarbage(
          "a read with checksums",
          Run.LONG,
          () -> {
            cursor.execute(0, 1000).next();
            fewestRead[0] = Math.min(fewestRead[0], cursor.stats().bytesRead());
          });
      assertThat(fewestRead[0]).isPositive();
    }
  }

  @Test
  void zoneMapsPruneAndCanBeLeftOut() {
    for (boolean zoned : new boolean[] {true, false}) {
      try (Table table =
              eddy.open(
                  MemorySegment.ofArray(
                      Orders.bytes(
                          eddy,
                          4096,
                          options -> options.blockRows(256).segmentBytes(0).zoneMaps(zoned))));
          Cursor cursor = table.select("id").where("id = 300").prepare().cursor()) {
        assertThat(NormalForm.rows(cursor.execute())).hasSize(1);
        assertThat(cursor.stats().zonesPruned()).isEqualTo(zoned ? 15 : 0);
      }
    }
  }

  @Test
  void valuesFarLargerThanABlocksShareOfMemoryAndWithNoUpperBound() {
    Path file = folder.resolve("blobs.vortex");
    byte[] blob = new byte[200_000];
    Arrays.fill(blob, (byte) 0xFF);
    try (Eddy small = Eddy.builder().memoryLimit(16 << 20).build();
        TableWriter writer =
            small.write(file, Schema.builder().add("x", DataType.binary()).build()).open()) {
      for (int row = 0; row < 200; row++) {
        blob[blob.length - 1] = (byte) row;
        writer.setBytes(0, blob).endRow();
      }
      writer.commit();
    }
    try (Table table = eddy.open(file);
        Cursor cursor = table.select("row_index()").where("x = ?").prepare().cursor()) {
      assertThat(ObjectReader.read(cursor.setBytes(0, blob).execute(), 0)).containsExactly(199L);
    }
  }

  @Test
  void structsWithNoFieldsAndListsWithNoRoom() throws IOException {
    DataType nothing = DataType.struct(Schema.builder().build()).nullable();
    Schema schema =
        Schema.builder()
            .add("struct", nothing)
            .add("fixed", DataType.fixedSizeList(DataType.utf8(), 0).nullable())
            .add("list", DataType.list(nothing))
            .build();
    List<Object> emptyAndNull = Arrays.asList(List.of(), null);
    RandomTable rows =
        new RandomTable(
            schema, List.of(emptyAndNull, emptyAndNull, List.of(emptyAndNull, List.of())));
    Path file = folder.resolve("empty.vortex");
    try (TableWriter writer = eddy.write(file, schema).open()) {
      ObjectWriter.write(rows, writer, new Random(1));
      writer.commit();
    }
    try (Table table = eddy.open(file);
        Cursor cursor = table.select().prepare().cursor()) {
      assertThat(WrittenFiles.verify(table).problems()).isEmpty();
      for (int i = 0; i < schema.size(); i++) {
        assertThat(ObjectReader.read(cursor.execute(), i)).isEqualTo(rows.columns().get(i));
        assertThat(
                ReferenceReader.read(
                    ReferenceReader.open(file), schema.name(i), schema.type(i), Optional.empty()))
            .isEqualTo(rows.columns().get(i));
      }
    }
  }

  @Test
  void thousandsOfColumnsShareASmallMemoryLimit() {
    Schema.Builder schema = Schema.builder();
    IntStream.range(0, 2000).forEach(column -> schema.add("c" + column, DataType.i64()));
    ColumnData[] columns = new ColumnData[2000];
    Arrays.fill(
        columns, ColumnData.values(MemorySegment.ofArray(LongStream.range(0, 4000).toArray())));
    Path file = folder.resolve("wide.vortex");
    // The rows have 64 MB.
    try (Eddy small = Eddy.builder().memoryLimit(40 << 20).build();
        TableWriter writer = small.write(file, schema.build()).open()) {
      writer.append(4000, columns).commit();
    }
    try (Table table = eddy.open(file);
        Cursor cursor = table.select("c0").where("c1999 = 3210").prepare().cursor()) {
      assertThat(ObjectReader.read(cursor.execute(), 0)).containsExactly(3210L);
    }
  }

  @Test
  void theReferenceReadsTheDeepestTypeAndTimesThatItCannotName() throws IOException {
    DataType deep = DataType.date();
    Object value = 1L;
    for (int depth = 1; depth < 28; depth++) {
      deep = DataType.list(deep);
      value = List.of(value);
    }
    Schema tooDeep = Schema.builder().add("x", DataType.list(deep)).build();
    Path file = folder.resolve("edges.vortex");
    assertThatThrownBy(() -> eddy.write(file, tooDeep).open())
        .isInstanceOf(LimitReachedException.class)
        .hasMessageContaining("28 levels");
    Schema schema =
        Schema.builder()
            .add("deep", deep)
            .add("far", DataType.timestamp(TimeUnit.SECONDS))
            .add("offset", DataType.timestamp(TimeUnit.SECONDS, "+01:00"))
            .add("midnight", DataType.time(TimeUnit.SECONDS))
            .build();
    RandomTable rows =
        new RandomTable(
            schema,
            List.of(
                List.of(value, value),
                List.of(Long.MAX_VALUE, 0L),
                List.of(1L, 2L),
                List.of(86_400L, 0L)));
    try (TableWriter writer = eddy.write(file, schema).open()) {
      ObjectWriter.write(rows, writer, new Random(1));
      writer.commit();
    }
    for (int i = 0; i < schema.size(); i++) {
      assertThat(
              ReferenceReader.read(
                  ReferenceReader.open(file), schema.name(i), schema.type(i), Optional.empty()))
          .isEqualTo(rows.columns().get(i));
    }
  }
}
