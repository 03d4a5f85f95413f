package dev.eddy.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Query;
import dev.eddy.Table;
import dev.eddy.TableWriter;
import dev.eddy.data.Batch;
import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import java.io.ByteArrayOutputStream;
import java.nio.channels.Channels;

/// A file of ascending ids, each with a value that does not compress.
final class Events {
  static final int ROWS = 400_000;
  static final byte[] FILE = write(ROWS, 32 << 10, 8192);

  private Events() {}

  static long value(long id) {
    return Long.rotateLeft(id * 0x9E3779B97F4A7C15L, 29) * 0xBF58476D1CE4E5B9L;
  }

  static byte[] write(int rows, int segmentBytes, int blockRows) {
    Schema schema = Schema.builder().add("id", DataType.i64()).add("value", DataType.i64()).build();
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (Eddy eddy = Eddy.create();
        TableWriter writer =
            eddy.write(Channels.newChannel(bytes), schema)
                .segmentBytes(segmentBytes)
                .blockRows(blockRows)
                .open()) {
      for (int id = 0; id < rows; id++) {
        writer.setLong(0, id).setLong(1, value(id)).endRow();
      }
      writer.commit();
    }
    return bytes.toByteArray();
  }

  /// Checks every row, and returns how many reads that took.
  static long readAll(Table table) {
    try (Query query = table.select().prepare();
        Cursor cursor = query.cursor()) {
      long id = 0;
      for (cursor.execute(); cursor.next(); ) {
        Batch batch = cursor.batch();
        for (int row = 0; row < batch.rowCount(); row++, id++) {
          if (batch.longs(0).get(row) != id || batch.longs(1).get(row) != value(id)) {
            throw new AssertionError("row " + id + " is wrong");
          }
        }
      }
      assertThat(id).isEqualTo(table.rowCount());
      return cursor.stats().reads();
    }
  }

  /// Checks one row, and returns how many bytes the engine asked for.
  static long lookUp(Table table, long id) {
    try (Query query = table.select("value").where("id = ?").prepare();
        Cursor cursor = query.cursor()) {
      assertThat(cursor.setLong(0, id).execute().next()).isTrue();
      assertThat(cursor.batch().longs(0).get(0)).isEqualTo(value(id));
      assertThat(cursor.next()).isFalse();
      return cursor.stats().bytesRead();
    }
  }
}
