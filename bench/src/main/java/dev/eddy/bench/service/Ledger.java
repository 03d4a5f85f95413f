package dev.eddy.bench.service;

import dev.eddy.Eddy;
import dev.eddy.TableWriter;
import dev.eddy.data.Batch;
import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import java.nio.file.Path;

/// A table whose every value follows from its row number and its edition, so that any result can be
/// checked without garbage.
final class Ledger {
  private static final String[] TAGS = {"deposit", "withdrawal", "a transfer between accounts"};

  private static final Schema SCHEMA =
      Schema.builder()
          .add("id", DataType.i64())
          .add("account", DataType.utf8())
          .add("edition", DataType.i32())
          .add("amount", DataType.i64())
          .add("rate", DataType.f64().nullable())
          .add("tag", DataType.utf8())
          .build();

  private Ledger() {}

  static Path write(Path file, int rows, int edition) {
    StringBuilder text = new StringBuilder();
    try (Eddy eddy = Eddy.create();
        TableWriter writer = eddy.write(file, SCHEMA).segmentBytes(128 << 10).open()) {
      for (int row = 0; row < rows; row++) {
        writer.setLong(0, id(row)).setString(1, account(row, text)).setLong(2, edition);
        writer.setLong(3, amount(row, edition)).setString(5, tag(row));
        (row % 7 == 0 ? writer.setNull(4) : writer.setDouble(4, rate(row))).endRow();
      }
      writer.commit();
    }
    return file;
  }

  /// Ascending, with gaps.
  static long id(long row) {
    return 3 * row + (scramble(row) >>> 63);
  }

  /// Unique, and in no order.
  static StringBuilder account(long row, StringBuilder text) {
    text.setLength(0);
    return text.append("a-").append((int) scramble(row));
  }

  static String tag(long row) {
    return TAGS[(int) (row % TAGS.length)];
  }

  private static long amount(long row, long edition) {
    return scramble(row + edition) >>> 24;
  }

  private static double rate(long row) {
    return row % 7 == 0 ? 0 : (scramble(row) >>> 50) / 100.0;
  }

  private static long scramble(long row) {
    return row * 0x9E3779B97F4A7C15L;
  }

  /// Throws unless row `at` of a batch of all columns is `row` of this edition.
  static void check(Batch batch, int at, long row, long edition, StringBuilder scratch) {
    if (batch.rowIndex(at) != row
        || batch.longs(0).get(at) != id(row)
        || !batch.strings(1).contentEquals(at, account(row, scratch))
        || batch.longs(2).get(at) != edition
        || batch.longs(3).get(at) != amount(row, edition)
        || batch.doubles(4).isNull(at) != (row % 7 == 0)
        || batch.doubles(4).get(at) != rate(row)
        || !batch.strings(5).contentEquals(at, tag(row))) {
      throw new AssertionError(
          "expected row %d of edition %d, but got row %d with id %d, of edition %d"
              .formatted(
                  row,
                  edition,
                  batch.rowIndex(at),
                  batch.longs(0).get(at),
                  batch.longs(2).get(at)));
    }
  }
}
