package dev.eddy.bench.data;

import dev.eddy.Eddy;
import dev.eddy.TableWriter;
import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import java.nio.file.Path;

/// The table of the group-by task in H2O.ai's database-like operations benchmark, with five million
/// rows and K = 100, written by Eddy. `v3` is a multiple of 1/64, so that its sums are exact.
final class H2o {
  private static final long ROWS = 5_000_000;
  private static final int K = 100;

  private static final Schema SCHEMA =
      Schema.builder()
          .add("id1", DataType.utf8())
          .add("id2", DataType.utf8())
          .add("id3", DataType.utf8())
          .add("id4", DataType.i32())
          .add("id5", DataType.i32())
          .add("id6", DataType.i32())
          .add("v1", DataType.i32())
          .add("v2", DataType.i32())
          .add("v3", DataType.f64())
          .build();

  private H2o() {}

  static void write(Path file, double scale) {
    long rows = Math.round(ROWS * scale);
    long many = Math.ceilDiv(rows, K);
    Dice dice = new Dice(2);
    try (Eddy eddy = Eddy.create();
        TableWriter out = eddy.write(file, SCHEMA).open()) {
      for (long row = 0; row < rows; row++) {
        out.setString(0, id(1 + dice.below(K), 3))
            .setString(1, id(1 + dice.below(K), 3))
            .setString(2, id(1 + dice.below(many), 10))
            .setLong(3, 1 + dice.below(K))
            .setLong(4, 1 + dice.below(K))
            .setLong(5, 1 + dice.below(many))
            .setLong(6, 1 + dice.below(5))
            .setLong(7, 1 + dice.below(15))
            .setDouble(8, dice.below(6400) / 64.0)
            .endRow();
      }
      out.commit();
    }
  }

  private static String id(long number, int digits) {
    String text = Long.toString(number);
    return "id" + "0".repeat(digits - text.length()) + text;
  }
}
