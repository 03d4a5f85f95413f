package dev.eddy.chronicle;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.TableWriter;
import dev.eddy.data.Batch;
import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import java.nio.BufferOverflowException;
import java.nio.file.Path;
import net.openhft.chronicle.bytes.Bytes;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/// The expected bytes are made with Chronicle's own writing methods.
class BytesAppenderTest {
  private static final String TEXT = "é".repeat(200);
  private static final Schema SCHEMA =
      Schema.builder()
          .add("flag", DataType.bool().nullable())
          .add("small", DataType.i8().nullable())
          .add("half", DataType.f16().nullable())
          .add("double", DataType.f64().nullable())
          .add("money", DataType.decimal(10, 2).nullable())
          .add("wide", DataType.decimal(30, 0).nullable())
          .add("text", DataType.utf8().nullable())
          .add("uuid", DataType.uuid().nullable())
          .add(
              "struct",
              DataType.struct(Schema.builder().add("day", DataType.date()).build()).nullable())
          .add("list", DataType.list(DataType.f32().nullable()).nullable())
          .add("nothing", DataType.nullType())
          .build();

  @AutoClose static final Eddy EDDY = Eddy.create();

  /// A row of values, and then one of nulls.
  private static Batch batch;

  private final BytesAppender appender = new BytesAppender();
  private final Bytes<?> expected = Bytes.allocateElasticOnHeap();
  @TempDir Path folder;

  @BeforeAll
  static void read() {
    Bytes<?> file = Bytes.allocateElasticOnHeap();
    try (TableWriter writer = BytesFiles.write(EDDY, file, SCHEMA).open()) {
      writer.setBoolean(0, true).setLong(1, -7).setDouble(2, 1.5).setDouble(3, 0.1);
      writer.setDecimal(4, 1234, 2).setDecimal(5, -5, 0).setString(6, TEXT).setUuid(7, 1, 2);
      writer.beginStruct(8).setDate(0, 20_000).endStruct();
      writer.beginList(9).setDouble(0, 2.5).setNull(1).endList().setNull(10).endRow();
      for (int column = 0; column < SCHEMA.size(); column++) {
        writer.setNull(column);
      }
      writer.endRow().commit();
    }
    Cursor cursor = BytesFiles.open(EDDY, file).select().prepare().cursor().execute();
    assertThat(cursor.next()).isTrue();
    batch = cursor.batch();
  }

  private Bytes<?> bytes(int... values) {
    for (int value : values) {
      expected.writeUnsignedByte(value);
    }
    return expected;
  }

  private void expectValue(int column) {
    switch (column) {
      case 0 -> bytes(1);
      case 1 -> expected.writeLong(-7);
      case 2 -> expected.writeFloat(1.5f);
      case 3 -> expected.writeDouble(0.1);
      case 4 -> expected.writeLong(1234);
      case 5 -> expected.writeLong(-5).writeLong(-1).writeLong(-1).writeLong(-1);
      case 6 -> expected.writeUtf8(TEXT);
      case 7 -> bytes(16, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 2);
      case 8 -> bytes(1).writeLong(20_000);
      default -> bytes(2, 1, 0b01).writeFloat(2.5f).writeFloat(0);
    }
  }

  @ParameterizedTest
  @EnumSource
  void appendsRows(Kind kind) {
    Bytes<?> out = kind.create(folder);
    appender.appendRow(batch, 0, out);
    appender.appendRow(batch, 1, out);
    for (int column = 0; column < 10; column++) {
      bytes(1);
      expectValue(column);
    }
    bytes(0).write(new byte[SCHEMA.size()]);
    assertThat(Kind.contents(out)).isEqualTo(expected.toByteArray());
    out.releaseLast();
  }

  @ParameterizedTest
  @EnumSource
  void appendsBatches(Kind kind) {
    Bytes<?> out = kind.create(folder);
    appender.appendBatch(batch, out);
    int[] bytesOfNull = {1, 8, 4, 8, 8, 32, 1, 1, 1, 2};
    expected.writeInt(2);
    for (int column = 0; column < bytesOfNull.length; column++) {
      bytes(1, 0b01);
      expectValue(column);
      expected.write(new byte[bytesOfNull[column]]);
    }
    bytes(1, 0b00);
    assertThat(Kind.contents(out)).isEqualTo(expected.toByteArray());
    out.releaseLast();
  }

  @ParameterizedTest
  @EnumSource
  void appendsBareStrings(Kind kind) {
    Bytes<?> out = kind.create(folder);
    assertThat(appender.appendBytes(batch.strings(6), 1, out)).isZero();
    for (int i = 0; i < 400; i++) {
      assertThat(appender.appendBytes(batch.strings(6), 0, out)).isEqualTo(400);
    }
    assertThat(new String(Kind.contents(out), UTF_8)).isEqualTo(TEXT.repeat(400));
    out.releaseLast();
  }

  @ParameterizedTest
  @EnumSource
  void whatDoesNotFitLeavesNothing(Kind kind) {
    Bytes<?> out = kind.create(folder).append("kept");
    for (int limit = 4; limit < 404; limit += 3) {
      out.writeLimit(limit);
      for (Runnable append :
          new Runnable[] {
            () -> appender.appendBytes(batch.strings(6), 0, out),
            () -> appender.appendRow(batch, 0, out),
            () -> appender.appendBatch(batch, out)
          }) {
        assertThatThrownBy(append::run).isInstanceOf(BufferOverflowException.class);
        assertThat(out.writePosition()).isEqualTo(4);
      }
    }
    out.releaseLast();
  }
}
