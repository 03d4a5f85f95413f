package dev.eddy.executor;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Table;
import dev.eddy.TableWriter;
import dev.eddy.data.Batch;
import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import dev.eddy.testkit.tables.NormalForm;
import java.io.ByteArrayOutputStream;
import java.lang.foreign.MemorySegment;
import java.nio.channels.Channels;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.LongPredicate;
import java.util.stream.LongStream;

/// A table written by Eddy and sorted by (symbol, ts), each of whose values is a function of its
/// row and the table's version. `id`, `name` and `uuid` are distinct and unsorted, and null in a
/// few rows.
final class Ticks {
  static final int ROWS = 60_000;
  static final int ROWS_PER_SYMBOL = 7_001;
  static final Schema SCHEMA =
      Schema.builder()
          .add("symbol", DataType.utf8())
          .add("ts", DataType.timestamp(TimeUnit.NANOSECONDS))
          .add("id", DataType.i64().nullable())
          .add("name", DataType.utf8().nullable())
          .add("uuid", DataType.uuid().nullable())
          .add("version", DataType.i32())
          .build();

  private static final Map<Integer, byte[]> FILES = new ConcurrentHashMap<>();

  private Ticks() {}

  static String symbol(long row) {
    return "SYM" + row / ROWS_PER_SYMBOL;
  }

  static long ts(long row) {
    return 1_700_000_000_000_000_000L + row % ROWS_PER_SYMBOL / 2 * 61_000_000_007L;
  }

  static boolean hasKey(long row) {
    return row % 1000 != 999;
  }

  static long id(long row) {
    return Trades.noise(row);
  }

  static String name(long row) {
    return row == 0
        ? ""
        : (row % 3 == 0 ? "a rather long name, né " : "u-") + Long.toHexString(id(row));
  }

  static Table open(Eddy eddy, int version) {
    return eddy.open(MemorySegment.ofArray(bytes(version)));
  }

  static byte[] bytes(int version) {
    return FILES.computeIfAbsent(version, Ticks::write);
  }

  private static byte[] write(int version) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (Eddy eddy = Eddy.builder().simd(false).build();
        TableWriter writer =
            eddy.write(Channels.newChannel(bytes), SCHEMA)
                .blockRows(1024)
                .segmentBytes(128 << 10)
                .open()) {
      for (int row = 0; row < ROWS; row++) {
        writer.setString(0, symbol(row)).setTimestamp(1, ts(row), TimeUnit.NANOSECONDS);
        if (hasKey(row)) {
          writer.setLong(2, id(row)).setString(3, name(row)).setUuid(4, id(row), row);
        } else {
          writer.setNull(2).setNull(3).setNull(4);
        }
        writer.setLong(5, version).endRow();
      }
      writer.commit();
    }
    return bytes.toByteArray();
  }

  /// The row numbers of the rest of an execution of all columns, whose values it checks.
  static List<Long> checkedRows(Cursor cursor) {
    List<Long> rows = new ArrayList<>();
    while (cursor.next()) {
      Batch batch = cursor.batch();
      Trades.addRows(batch, rows);
      for (int i = 0; i < batch.rowCount(); i++) {
        long row = batch.rowIndex(i);
        boolean keyed = row >= 0 && hasKey(row);
        boolean right =
            batch.strings(0).contentEquals(i, row < 0 ? "" : symbol(row))
                && batch.column(1).isNull(i) == row < 0
                && batch.longs(1).get(i) == (row < 0 ? 0 : ts(row))
                && batch.column(2).isNull(i) != keyed
                && batch.longs(2).get(i) == (keyed ? id(row) : 0)
                && batch.strings(3).contentEquals(i, keyed ? name(row) : "");
        if (!right) {
          throw new AssertionError("row " + row + " is " + NormalForm.of(batch, i));
        }
      }
    }
    return rows;
  }

  static List<Long> rowsWhere(LongPredicate test) {
    return LongStream.range(0, ROWS).filter(test).boxed().toList();
  }
}
