package dev.eddy.write;

import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.eddy.ColumnData;
import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Table;
import dev.eddy.TableWriter;
import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import dev.eddy.testkit.tables.NormalForm;
import java.lang.foreign.MemorySegment;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TableWriterTest {
  @TempDir Path folder;
  private final Eddy eddy = Eddy.create();

  /// With assertions on, this fails if any buffer has leaked.
  @AfterEach
  void closeEngine() {
    eddy.close();
  }

  private Path file() {
    return folder.resolve("table.vortex");
  }

  private TableWriter open(DataType... types) {
    Schema.Builder schema = Schema.builder();
    for (int i = 0; i < types.length; i++) {
      schema.add(String.valueOf((char) ('a' + i)), types[i]);
    }
    return eddy.write(file(), schema.build()).open();
  }

  private List<String> commitAndRead(TableWriter writer) {
    writer.commit();
    try (Table table = eddy.open(file());
        Cursor cursor = table.select().prepare().cursor()) {
      assertThat(table.schema()).isEqualTo(writer.schema());
      assertThat(table.rowCount()).isEqualTo(writer.rowCount());
      return NormalForm.rows(cursor.execute()).stream().map(row -> row.replace("\"", "")).toList();
    }
  }

  private static void assertRefused(Runnable call, String words) {
    assertThatThrownBy(call::run)
        .isInstanceOfAny(IllegalArgumentException.class, IllegalStateException.class)
        .hasMessageContaining(words);
  }

  private static MemorySegment ints(int... values) {
    return MemorySegment.ofArray(values);
  }

  private static MemorySegment bytes(int... values) {
    byte[] bytes = new byte[values.length];
    for (int i = 0; i < values.length; i++) {
      bytes[i] = (byte) values[i];
    }
    return MemorySegment.ofArray(bytes);
  }

  @Test
  void settersConvertUnitsAndScalesExactly() {
    TableWriter writer =
        open(
            DataType.decimal(5, 2),
            DataType.decimal(76, 60),
            DataType.date(MILLISECONDS),
            DataType.time(MICROSECONDS),
            DataType.timestamp(SECONDS, "UTC"),
            DataType.uuid(),
            DataType.f16(),
            DataType.utf8());
    writer
        .setDecimal(0, -12_500, 3)
        .setDecimal(1, -7, 0)
        .setDate(2, 1)
        .setTime(3, 61, SECONDS)
        .setTimestamp(4, -2000, MILLISECONDS)
        .setUuid(5, 1, -1);
    // Just above a tie between two halves, by less than a float can see.
    writer.setDouble(6, 1 + 0x1p-11 + 0x1p-40).setString(7, "aé€😀 and more text").endRow();
    assertThat(commitAndRead(writer))
        .containsExactly(
            "{a:-12.50,b:-7."
                + "0".repeat(60)
                + ",c:1970-01-02,d:00:01:01,e:1969-12-31T23:59:58Z,f:00000000-0000-0001-ffff-ffffffffffff,g:0x3c01,h:aé€😀 and more text}");
  }

  @Test
  void aWrongValueIsRefusedAndChangesNothing() {
    TableWriter writer =
        open(
            DataType.u8(),
            DataType.utf8(),
            DataType.decimal(4, 2),
            DataType.timestamp(MILLISECONDS),
            DataType.f32(),
            DataType.decimal(76, 0));
    assertRefused(() -> writer.setLong(0, 256), "column \"a\" of type u8: 256 is out of range");
    assertRefused(() -> writer.setLong(0, -1), "out of range");
    assertRefused(() -> writer.setNull(0), "not nullable");
    assertRefused(() -> writer.setString(0, "1"), "setString does not suit it");
    assertRefused(() -> writer.setString(1, "ab\ud800"), "half a surrogate pair at index 2");
    assertRefused(() -> writer.setString(1, bytes('a', 0xC3), 0, 2), "not valid UTF-8");
    assertRefused(() -> writer.setDecimal(2, 100, 0), "out of range");
    assertRefused(() -> writer.setDecimal(2, 1, 3), "0.001 would lose digits");
    assertRefused(() -> writer.setDecimal(2, new BigDecimal("1e999999999")), "out of range");
    assertRefused(() -> writer.setLong(3, 1), "setLong does not suit it");
    assertRefused(() -> writer.setTimestamp(3, 1, MICROSECONDS), "would lose its fraction");
    assertRefused(() -> writer.setTimestamp(3, Long.MAX_VALUE / 10, SECONDS), "out of range");
    assertRefused(() -> writer.setDouble(4, 1e39), "out of range");
    assertRefused(() -> writer.setDecimal(5, 1, -76), "more than 76 digits");
    assertRefused(() -> writer.setDecimal(5, -3, Integer.MIN_VALUE), "more than 76 digits");
    writer
        .setLong(0, 255)
        .setDecimal(2, 9999, 2)
        .setTimestamp(3, 0, DAYS)
        .setDouble(4, 1)
        .setDecimal(5, -9, -75);
    assertRefused(() -> writer.setLong(0, 1), "already has a value");
    assertRefused(writer::endRow, "column \"b\" has no value");
    assertRefused(writer::commit, "unfinished");
    writer.setString(1, "ok").endRow();
    assertThat(commitAndRead(writer))
        .containsExactly(
            "{a:255,b:ok,c:99.99,d:1970-01-01T00:00:00,e:0x3f800000,f:-9" + "0".repeat(75) + "}");
  }

  @Test
  void nestedRowsAndDiscardedOnes() {
    DataType point =
        DataType.struct(
            Schema.builder()
                .add("x", DataType.i32())
                .add("tags", DataType.fixedSizeList(DataType.utf8(), 2))
                .build());
    TableWriter writer = open(DataType.list(point.nullable()).nullable());
    writer.beginList(0).setNull(0).beginStruct(1).setLong(0, 7).beginList(1).setString(0, "p");
    assertRefused(writer::endList, "column \"a[].tags\" needs 2 elements, and has 1");
    assertRefused(() -> writer.setString(0, "q"), "element 1 comes next");
    assertRefused(writer::endStruct, "no struct to end");
    assertRefused(writer::endRow, "begun and not ended");
    writer.setString(1, "q");
    assertRefused(() -> writer.setString(2, "r"), "full");
    writer.endList().endStruct().endList().endRow();
    writer.beginList(0).beginStruct(0).setLong(0, 8).beginList(1).setString(0, "gone").discardRow();
    writer.setNull(0).endRow().beginList(0).endList().endRow();
    assertThat(commitAndRead(writer))
        .containsExactly("{a:[null,{x:7,tags:[p,q]}]}", "{a:null}", "{a:[]}");
  }

  @Test
  void everyKindOfValueKeepsItsRowAmongNullsAndDiscardedRows() {
    TableWriter writer = open(DataType.i16().nullable(), DataType.utf8().nullable());
    String[] texts = {"", "four", "twelve bytes", "thirteen byte", "é", "\u0141", null};
    Random random = new Random(1);
    List<String> expected = new ArrayList<>();
    for (int row = 0; row < 5000; row++) {
      // Long stretches of short values alternate with mixed ones.
      boolean mixed = row / 500 % 2 == 0;
      String text = texts[random.nextInt(mixed ? texts.length : 3)];
      Integer number = mixed && random.nextInt(5) == 0 ? null : row - 2500;
      if (random.nextInt(20) == 0) {
        writer.setString(1, "gone").setLong(0, 1).discardRow();
      }
      TableWriter half = number == null ? writer.setNull(0) : writer.setLong(0, number);
      (text == null ? half.setNull(1) : half.setString(1, text)).endRow();
      expected.add("{a:" + number + ",b:" + text + "}");
    }
    assertThat(commitAndRead(writer)).isEqualTo(expected);
  }

  @Test
  void wholeColumnsAreTakenOrRefusedAsOne() {
    TableWriter writer = open(DataType.list(DataType.i32()), DataType.utf8().nullable());
    ColumnData lists = ColumnData.lists(ints(1, 3, 3), ColumnData.values(ints(9, 1, 2)));
    ColumnData text = ColumnData.strings(ints(0, 1, 2), bytes('x', 0xFF));
    writer.beginList(0).endList().setString(1, "first").endRow();
    assertRefused(() -> writer.append(2, lists, text), "not valid UTF-8");
    assertRefused(() -> writer.append(2, lists), "has 2 columns");
    assertRefused(() -> writer.append(3, lists, text), "its offsets need 16 bytes, and have 12");
    assertRefused(() -> writer.append(2, text, text), "form LISTS");
    assertRefused(() -> writer.append(1, lists.withValidity(bytes(0)), text), "not nullable");
    assertRefused(
        () -> writer.append(2, lists, ColumnData.strings(ints(0, 2, 1), bytes(1, 1))),
        "offset 2 is 1");
    writer.append(2, lists, text.withValidity(bytes(1)));
    assertThat(commitAndRead(writer))
        .containsExactly("{a:[],b:first}", "{a:[1,2],b:x}", "{a:[],b:null}");
  }

  @Test
  void decimalsOfAnotherWidthAreResizedOrRefused() {
    TableWriter writer = open(DataType.decimal(5, 0), DataType.decimal(40, 0));
    ColumnData narrow = ColumnData.decimals(ints(-2, -1), 8);
    assertRefused(
        () -> writer.append(1, ColumnData.decimals(ints(1, 0, 1, 0), 16), narrow),
        "more than 5 digits");
    writer.append(1, ColumnData.decimals(ints(-1, -1, -1, -1), 16), narrow);
    assertThat(commitAndRead(writer)).containsExactly("{a:-1,b:-2}");
  }

  @Test
  void aBatchMayDifferInNullabilityButNotInType() {
    TableWriter source = open(DataType.i32().nullable());
    source.setLong(0, 1).endRow().setNull(0).endRow().commit();
    try (Table table = eddy.open(file());
        Cursor cursor = table.select().prepare().cursor();
        TableWriter wider = open(DataType.i64());
        TableWriter strict = open(DataType.i32())) {
      assertThat(cursor.execute().next()).isTrue();
      assertRefused(() -> wider.append(cursor.batch()), "values of type i32?");
      assertRefused(() -> strict.append(cursor.batch()), "not nullable");
      assertThat(cursor.execute(0, 1).next()).isTrue();
      assertThat(commitAndRead(strict.append(cursor.batch()))).containsExactly("{a:1}");
    }
  }

  @Test
  void noRowsAndNoColumns() {
    assertThat(commitAndRead(open(DataType.utf8(), DataType.list(DataType.f64())))).isEmpty();
    assertThat(commitAndRead(open().endRow().endRow())).containsExactly("{}", "{}");
  }

  @Test
  void closingTheEngineDiscardsAnOpenWriter() {
    TableWriter writer = open(DataType.utf8());
    for (int row = 0; row < 100_000; row++) {
      writer.setString(0, "a string of some length " + row).endRow();
    }
    eddy.close();
    assertThat(folder).isEmptyDirectory();
    assertRefused(() -> writer.setString(0, "late"), "closed");
    assertRefused(() -> open(DataType.utf8()), "closed");
    writer.close();
  }
}
