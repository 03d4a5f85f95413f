package dev.eddy.chronicle;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.eddy.Eddy;
import dev.eddy.TableWriter;
import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import net.openhft.chronicle.bytes.Bytes;

/// A table whose values follow from their row numbers, and that spans several mapped chunks.
final class Users {
  static final int ROWS = 20_000;

  static final Schema SCHEMA =
      Schema.builder()
          .add("id", DataType.utf8())
          .add("hash", DataType.i64())
          .add("score", DataType.f64().nullable())
          .add("embedding", DataType.list(DataType.f32()))
          .add("raw", DataType.binary())
          .build();

  private Users() {}

  static String id(int row) {
    return "usér-number-" + row;
  }

  static long hash(int row) {
    return row * 0x9E3779B97F4A7C15L;
  }

  static void addRows(TableWriter writer) {
    for (int row = 0; row < ROWS; row++) {
      writer.setString(0, id(row)).setLong(1, hash(row));
      if (row % 3 == 0) {
        writer.setNull(2);
      } else {
        writer.setDouble(2, row / 4.0);
      }
      writer.beginList(3).setDouble(0, row).setDouble(1, -row).endList();
      writer.setBytes(4, id(row).getBytes(UTF_8)).endRow();
    }
  }

  static void write(Eddy eddy, Bytes<?> out) {
    try (TableWriter writer = BytesFiles.write(eddy, out, SCHEMA).open()) {
      addRows(writer);
      writer.commit();
    }
  }
}
