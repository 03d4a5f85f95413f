package dev.eddy.arrow;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.flatbuffers.FlatBufferBuilder;
import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.TableWriter;
import dev.eddy.data.Schema;
import dev.eddy.error.UnsupportedException;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.DateMilliVector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.DurationVector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.SmallIntVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.ipc.WriteChannel;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.ipc.message.IpcOption;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// The files come from `converter_inputs.py`.
class ArrowInputTest {
  @AutoClose private final Eddy eddy = Eddy.builder().simd(false).build();
  @AutoClose private final BufferAllocator allocator = new RootAllocator();
  @TempDir Path folder;

  private Path resource(String name) throws IOException {
    try (InputStream bytes = getClass().getResourceAsStream(name)) {
      return Files.write(folder.resolve(name), bytes.readAllBytes());
    }
  }

  /// Each row's values of the expressions, as text with bars between.
  private List<String> rows(Schema schema, Consumer<TableWriter> copy, String... expressions) {
    Path file = folder.resolve("copy.vortex");
    try (TableWriter writer = eddy.write(file, schema).open()) {
      copy.accept(writer);
      writer.commit();
    }
    String[] texts =
        Stream.of(expressions)
            .map(expression -> "coalesce(CAST(" + expression + " AS utf8), 'null')")
            .toArray(String[]::new);
    List<String> lines = new ArrayList<>();
    Cursor cursor = eddy.open(file).select(texts).prepare().cursor().execute();
    while (cursor.next()) {
      for (int i = 0; i < cursor.batch().rowCount(); i++) {
        StringJoiner line = new StringJoiner("|");
        for (int column = 0; column < texts.length; column++) {
          line.add(cursor.batch().strings(column).getString(i));
        }
        lines.add(line.toString());
      }
    }
    return lines;
  }

  private List<String> rows(Path file, String... expressions) {
    try (ArrowInput input = ArrowInput.open(file)) {
      return rows(input.schema(), writer -> input.copyTo(writer, _ -> {}), expressions);
    }
  }

  private List<String> rows(VectorSchemaRoot batch, String expression) {
    return rows(
        ArrowBatches.schemaOf(batch), writer -> ArrowBatches.append(writer, batch), expression);
  }

  @Test
  void theFileFormatMayGrowADictionary() throws IOException {
    assertThat(rows(resource("deltas.arrow"), "c"))
        .containsExactly("b", "a", "c", "null", "e", "a", "d");
  }

  @Test
  void aStreamMayReplaceADictionary() throws IOException {
    assertThat(rows(resource("replaced.arrows"), "c")).containsExactly("b", "a", "z", "x");
  }

  @Test
  void aSecondStreamIsNotLeftOutInSilence() throws IOException {
    Path file = resource("replaced.arrows");
    Files.write(file, Files.readAllBytes(file), APPEND);
    assertThatThrownBy(() -> rows(file, "c"))
        .isInstanceOf(UnsupportedException.class)
        .hasMessageContaining("several streams");
  }

  @Test
  void decimalsMayHave32Or64Bits() throws IOException {
    assertThat(rows(resource("decimals.arrow"), "d32", "d64"))
        .containsExactly("-9999999.99|-0.001", "null|999999999999999.999");
  }

  @Test
  void aDate64WithATimeOfDayInAnyBatchIsATimestamp() throws IOException {
    assertThat(rows(resource("date64.arrows"), "whole", "timed"))
        .containsExactly("1970-01-02|1970-01-02 00:00:00", "1969-12-31|1970-01-02 00:00:01.5");
  }

  @Test
  void lz4MayHaveLinkedBlocks() throws IOException {
    assertThat(rows(resource("lz4.arrow"), "n"))
        .isEqualTo(IntStream.range(0, 10_000).mapToObj(n -> "" + n % 7).toList());
  }

  @Test
  void aCompressedBatchMayEndInAnArrayWithNoBuffers() throws IOException {
    assertThat(rows(resource("lz4-nulls.arrow"), "c IS NULL")).containsExactly("false", "true");
  }

  @Test
  void duckDbsOwnTypesKeepTheirMeaning() throws IOException {
    Path file = resource("duckdb.arrows");
    assertThat(rows(file, "huge", "flag", "span.months", "span.days", "span.nanoseconds"))
        .containsExactly("-5|true|1|2|3000000000");
  }

  @Test
  void bigEndianNumbersAndOffsetsAreRead() throws IOException {
    SmallIntVector small = new SmallIntVector("small", allocator);
    small.setSafe(0, -300);
    Float8Vector real = new Float8Vector("real", allocator);
    real.setSafe(0, 1.5);
    DecimalVector wide = new DecimalVector("wide", allocator, 30, 1);
    wide.setSafe(0, new BigDecimal("-123456789012345678901234.5"));
    VarCharVector text = new VarCharVector("text", allocator);
    text.setSafe(0, "abc".getBytes(StandardCharsets.UTF_8));
    Path file = folder.resolve("big.arrows");
    try (VectorSchemaRoot batch = VectorSchemaRoot.of(small, real, wide, text)) {
      batch.setRowCount(1);
      try (ArrowRecordBatch body = new VectorUnloader(batch).getRecordBatch();
          WriteChannel out = new WriteChannel(FileChannel.open(file, CREATE_NEW, WRITE))) {
        reverse(small.getDataBuffer(), 0, 2);
        reverse(real.getDataBuffer(), 0, 8);
        reverse(wide.getDataBuffer(), 0, 16);
        reverse(text.getOffsetBuffer(), 4, 4);
        writeBigEndianSchema(batch, out);
        MessageSerializer.serialize(out, body);
      }
    }
    assertThat(rows(file, "small", "real", "wide", "text"))
        .containsExactly("-300|1.5|-123456789012345678901234.5|abc");
  }

  private static void reverse(ArrowBuf buffer, int start, int length) {
    byte[] bytes = new byte[length];
    buffer.getBytes(start, bytes);
    for (int i = 0; i < length; i++) {
      buffer.setByte(start + i, bytes[length - 1 - i]);
    }
  }

  private static void writeBigEndianSchema(VectorSchemaRoot batch, WriteChannel out)
      throws IOException {
    FlatBufferBuilder flat = new FlatBufferBuilder();
    int[] fields = batch.getSchema().getFields().stream().mapToInt(f -> f.getField(flat)).toArray();
    int schema =
        org.apache.arrow.flatbuf.Schema.createSchema(
            flat, org.apache.arrow.flatbuf.Endianness.Big, flat.createVectorOfTables(fields), 0, 0);
    var message =
        MessageSerializer.serializeMessage(
            flat, MessageHeader.Schema, schema, 0, IpcOption.DEFAULT);
    MessageSerializer.writeMessageBuffer(out, message.remaining(), message, IpcOption.DEFAULT);
  }

  @Test
  void aBatchInMemoryHasItsDurationsInNanoseconds() {
    FieldType seconds = FieldType.nullable(new ArrowType.Duration(TimeUnit.SECOND));
    DurationVector waits = new DurationVector("wait", seconds, allocator);
    waits.setSafe(0, 90);
    try (VectorSchemaRoot batch = VectorSchemaRoot.of(waits)) {
      batch.setRowCount(1);
      assertThat(rows(batch, "wait")).containsExactly("90000000000");
    }
  }

  @Test
  void aBatchInMemoryWithATimeInADateIsRefusedByName() {
    DateMilliVector days = new DateMilliVector("due", allocator);
    days.setSafe(0, 1500);
    try (VectorSchemaRoot batch = VectorSchemaRoot.of(days)) {
      batch.setRowCount(1);
      assertThatThrownBy(() -> rows(batch, "due"))
          .isInstanceOf(UnsupportedException.class)
          .hasMessageContainingAll("column \"due\"", "time of day");
    }
  }
}
