package dev.eddy.arrow;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.eddy.Eddy;
import dev.eddy.Query;
import dev.eddy.TableWriter;
import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import dev.eddy.error.CorruptFileException;
import dev.eddy.error.EddyIoException;
import dev.eddy.error.UnsupportedException;
import dev.eddy.testkit.convert.Converted;
import dev.eddy.testkit.convert.Damage;
import dev.eddy.testkit.convert.DuckDb;
import dev.eddy.testkit.tables.NormalForm;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.DoubleConsumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.c.ArrowArrayStream;
import org.apache.arrow.c.Data;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.compression.CompressionCodec;
import org.apache.arrow.vector.compression.CompressionUtil.CodecType;
import org.apache.arrow.vector.ipc.ArrowFileReader;
import org.apache.arrow.vector.ipc.ArrowFileWriter;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.arrow.vector.ipc.ArrowWriter;
import org.apache.arrow.vector.ipc.message.IpcOption;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBResultSet;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/// Inputs are DuckDB's arrays, framed by Arrow Java; outputs go back to DuckDB the same way.
class ArrowIpcTest {
  @TempDir Path folder;
  private DuckDb duck;
  private final BufferAllocator allocator = new RootAllocator();

  @BeforeEach
  void createTable() throws SQLException {
    duck = new DuckDb();
    duck.createEveryType(150);
  }

  @AfterEach
  void closeDuckDb() throws SQLException {
    duck.close();
  }

  private Path write(String query, boolean stream, CodecType codec) throws Exception {
    Path file = folder.resolve("input.arrow");
    CompressionCodec.Factory codecs = CompressionCodec.Factory.INSTANCE;
    try (Statement statement = duck.connection.createStatement();
        ArrowReader batches =
            (ArrowReader)
                ((DuckDBResultSet) statement.executeQuery(query))
                    .arrowExportStream(allocator, 128);
        FileChannel out = FileChannel.open(file, CREATE_NEW, WRITE)) {
      VectorSchemaRoot root = batches.getVectorSchemaRoot();
      try (ArrowWriter writer =
          stream
              ? new ArrowStreamWriter(root, batches, out, IpcOption.DEFAULT, codecs, codec)
              : new ArrowFileWriter(root, batches, out, null, IpcOption.DEFAULT, codecs, codec)) {
        while (batches.loadNextBatch()) {
          writer.writeBatch();
        }
        writer.end();
      }
    }
    return file;
  }

  private Converted convert(Path file) {
    try (ArrowInput input = ArrowInput.open(file)) {
      return new Converted(folder, input.schema(), input::copyTo);
    }
  }

  private static void copy(
      Path file, Function<Schema, TableWriter> writers, DoubleConsumer progress) {
    try (ArrowInput input = ArrowInput.open(file)) {
      input.copyTo(writers.apply(input.schema()), progress);
    }
  }

  private Path export(Converted table) throws IOException {
    Path file = folder.resolve("output.arrow");
    try (FileChannel out = FileChannel.open(file, CREATE_NEW, WRITE)) {
      assertThat(ArrowOutput.write(table.scan(), out)).isEqualTo(table.rows().size());
      assertThat(out.isOpen()).isTrue();
    }
    return file;
  }

  @Test
  void theFileFormatKeepsEveryValue() throws Exception {
    try (Converted table = convert(write("FROM every", false, CodecType.ZSTD))) {
      duck.assertSameRows(table, "every");
    }
  }

  @Test
  void lz4IsRead() throws Exception {
    String query = "SELECT i64, text FROM every";
    try (Converted table = convert(write(query, false, CodecType.LZ4_FRAME))) {
      duck.assertSameRows(table, "(" + query + ")");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SET arrow_large_buffer_size = true",
        "SET arrow_output_version = '1.4'; SET produce_arrow_string_view = true",
        "SET arrow_output_version = '1.4'; SET arrow_output_list_view = true"
      })
  void theStreamFormatKeepsEveryValueInEveryLayout(String layout) throws Exception {
    duck.run(layout);
    try (Converted table = convert(write("FROM every", true, CodecType.NO_COMPRESSION))) {
      duck.assertSameRows(table, "every");
    }
  }

  @Test
  void duckDbReadsWhatIsWritten() throws Exception {
    String query = "SELECT *, if(bool, NULL, [i8, NULL]::TINYINT[2]) AS pair FROM every";
    try (Converted table = convert(write(query, true, CodecType.NO_COMPRESSION));
        ArrowReader reader = new ArrowFileReader(FileChannel.open(export(table)), allocator);
        ArrowArrayStream stream = ArrowArrayStream.allocateNew(allocator)) {
      Data.exportArrayStream(allocator, reader, stream);
      duck.connection.unwrap(DuckDBConnection.class).registerArrowStream("written", stream);
      duck.run("CREATE TABLE back AS FROM written");
      duck.assertSameRows(table, "back");
    }
  }

  @Test
  void typesThatDuckDbLacksComeBackTheSameOverManyBatches() throws IOException {
    Schema point =
        Schema.builder()
            .add("name", DataType.utf8())
            .add("xy", DataType.fixedSizeList(DataType.f16(), 2))
            .add("tags", DataType.list(DataType.bool()))
            .build();
    Schema schema =
        Schema.builder()
            .add("nothing", DataType.nullType())
            .add("id", DataType.uuid())
            .add("huge", DataType.decimal(76, 2))
            .add("day", DataType.date(TimeUnit.MILLISECONDS))
            .add("clock", DataType.time(TimeUnit.SECONDS))
            .add("paris", DataType.timestamp(TimeUnit.SECONDS, "Europe/Paris"))
            .add("point", DataType.struct(point).nullable())
            .build();
    int rows = 66_000;
    try (Converted table =
            new Converted(
                folder,
                schema,
                (writer, progress) -> {
                  IntStream.range(0, rows).forEach(i -> writeRareTypes(writer, i));
                  progress.accept(1);
                  return rows;
                });
        Converted back = convert(export(table))) {
      assertThat(back.schema()).isEqualTo(schema);
      assertThat(back.rows()).isEqualTo(table.rows());
    }
  }

  private static void writeRareTypes(TableWriter writer, int i) {
    writer.setNull(0).setUuid(1, -i, i).setUnscaledWords(2, i, 1, 2, i % 3 - 1);
    writer.setDate(3, i - 5).setTime(4, i, TimeUnit.SECONDS).setTimestamp(5, -i, TimeUnit.SECONDS);
    if (i % 3 == 0) {
      writer.setNull(6);
    } else {
      writer.beginStruct(6).setString(0, "p" + i % 7);
      writer.beginList(1).setDouble(0, i % 100 / 4.0).setDouble(1, -1).endList();
      writer.beginList(2).setBoolean(0, i % 2 == 0).endList().endStruct();
    }
    writer.endRow();
  }

  /// Written by pyarrow, since Arrow Java writes no dictionary delta.
  @Test
  void runsAndGrowingDictionariesAreDecoded() throws IOException {
    try (Converted table =
        convert(Converted.resource(getClass(), "runs-and-deltas.arrows", folder))) {
      assertThat(table.rows())
          .containsExactly(
              "{\"run\":7,\"code\":\"b\",\"wait\":1000000000}",
              "{\"run\":7,\"code\":null,\"wait\":2000000000}",
              "{\"run\":null,\"code\":\"c\",\"wait\":3000000000}",
              "{\"run\":8,\"code\":\"a\",\"wait\":4000000000}");
    }
  }

  @Test
  void anOffsetFarBeyondTheDataIsRefusedWithoutMakingRoomForIt() throws Exception {
    Path file = write("SELECT range(291) AS a", true, CodecType.NO_COMPRESSION);
    byte[] bytes = Files.readAllBytes(file);
    // The list's offsets are 0 and 291, just before its elements.
    String text = new String(bytes, StandardCharsets.ISO_8859_1);
    int offsets = text.lastIndexOf("\0\0\0\0#\1\0\0");
    bytes[offsets + 7] = 0x20;
    Files.write(file, bytes);
    assertThatThrownBy(() -> convert(file))
        .isInstanceOf(CorruptFileException.class)
        .hasMessageEndingWith("row 0, column \"a\": the value is damaged");
  }

  @Test
  @Tag("corpus")
  void everyCorpusFileComesBackFromArrow() throws IOException {
    List<Path> files;
    try (Stream<Path> all = Files.walk(Path.of(System.getProperty("eddy.corpus")))) {
      files = all.filter(file -> file.toString().matches("(?!.*prerelease).*\\.vortex")).toList();
    }
    assertThat(files).isNotEmpty();
    for (Path file : files) {
      Path arrow = folder.resolve(UUID.randomUUID() + ".arrow");
      try (Eddy eddy = Eddy.builder().simd(false).build();
          Query query = eddy.open(file).select().limit(20_000).prepare();
          FileChannel out = FileChannel.open(arrow, CREATE_NEW, WRITE)) {
        ArrowOutput.write(query.cursor().execute(), out);
        try (Converted back = convert(arrow)) {
          assertThat(NormalForm.rows(back.scan()))
              .as("%s", file)
              .isEqualTo(NormalForm.rows(query.cursor().execute()));
        }
      }
    }
  }

  @Test
  void aTypeWithoutACounterpartIsNamed() throws Exception {
    Path file = write("SELECT union_value(n := 1) AS either", false, CodecType.NO_COMPRESSION);
    assertThatThrownBy(() -> ArrowInput.open(file))
        .isInstanceOf(UnsupportedException.class)
        .hasMessageContainingAll("input.arrow", "column \"either\"", "union");
  }

  @Test
  void aFailedWriteIsAnIoError() throws Exception {
    FileChannel closed = FileChannel.open(folder.resolve("out.arrow"), CREATE_NEW, WRITE);
    closed.close();
    try (Converted table = convert(write("SELECT 1", false, CodecType.NO_COMPRESSION))) {
      assertThatThrownBy(() -> ArrowOutput.write(table.scan(), closed))
          .isInstanceOf(EddyIoException.class);
    }
  }

  @ParameterizedTest
  @EnumSource
  @Tag("slow")
  @Timeout(value = 5, unit = TimeUnit.MINUTES)
  void damageGivesRowsOrAShortErrorAndLeavesNothingOpen(CodecType codec) throws Exception {
    boolean stream = codec == CodecType.ZSTD;
    Path file = write("SELECT i64, text, mood, structs FROM every LIMIT 20", stream, codec);
    assertThat(Damage.refusals(file, Damage.truncations(file, 101), ArrowIpcTest::copy))
        .isEqualTo(Math.ceilDiv(Files.size(file), 101));
    assertThat(Damage.refusals(file, Damage.flips(file, 13), ArrowIpcTest::copy)).isPositive();
  }
}
