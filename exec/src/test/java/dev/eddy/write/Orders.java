package dev.eddy.write;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Query;
import dev.eddy.Table;
import dev.eddy.TableWriter;
import dev.eddy.WriteOptions;
import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import dev.eddy.testkit.tables.NormalForm;
import java.io.ByteArrayOutputStream;
import java.nio.channels.Channels;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;

/// A small table with a column for each family of encodings, whose values follow from their row.
final class Orders {
  static final Schema SCHEMA =
      Schema.builder()
          .add("id", DataType.i64())
          .add("mode", DataType.utf8().nullable())
          .add("note", DataType.utf8())
          .add("price", DataType.f64().nullable())
          .add("placed", DataType.timestamp(TimeUnit.MICROSECONDS, "UTC"))
          .add(
              "parts",
              DataType.list(
                  DataType.struct(
                      Schema.builder()
                          .add("cost", DataType.decimal(9, 2))
                          .add("spare", DataType.bool())
                          .build())))
          .build();

  private Orders() {}

  static void add(TableWriter writer, long from, long to) {
    StringBuilder note = new StringBuilder();
    for (long row = from; row < to; row++) {
      long noise = (row * 0x9E3779B97F4A7C15L) >>> 40;
      note.setLength(0);
      writer
          .setLong(0, row)
          .setString(2, note.append("order ").append(noise).append(" is on its way"));
      writer.setTimestamp(4, 1_700_000_000 + noise, TimeUnit.SECONDS);
      if (row % 13 == 0) {
        writer.setNull(1).setNull(3);
      } else {
        writer
            .setString(1, noise % 3 == 0 ? "AIR" : "SHIP, THEN TRUCK")
            .setDouble(3, (double) (noise % 5000) / 100);
      }
      writer.beginList(5);
      for (int i = 0; i < row % 3; i++) {
        writer.beginStruct(i).setDecimal(0, row / 50, 0).setBoolean(1, noise % 2 == 0).endStruct();
      }
      writer.endList().endRow();
    }
  }

  static byte[] bytes(Eddy eddy, int rows, UnaryOperator<WriteOptions> options) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (TableWriter writer =
        options.apply(eddy.write(Channels.newChannel(bytes), SCHEMA)).open()) {
      add(writer, 0, rows);
      writer.commit();
    }
    return bytes.toByteArray();
  }

  static List<String> rows(Table table, String filter) {
    try (Query query = table.select().where(filter).prepare();
        Cursor cursor = query.cursor()) {
      return NormalForm.rows(cursor.execute());
    }
  }
}
