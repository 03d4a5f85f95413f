package dev.eddy.bench.data;

import dev.eddy.TableWriter;
import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import java.util.List;
import java.util.function.Function;

/// Users, and the account that each belongs to: 2 million of each at scale 1, with scattered ids.
public final class Customers {
  private static final List<String> PLANS =
      List.of("free", "basic", "team", "business", "enterprise");

  private Customers() {}

  public static long rowCount(double scale) {
    return Math.round(2e6 * scale);
  }

  /// The id of a row of either table.
  public static long id(long row) {
    return Dice.mix(row) >>> 8;
  }

  static void write(boolean users, double scale, Function<Schema, TableWriter> writers) {
    Schema schema =
        Schema.builder()
            .add("id", DataType.i64())
            .add(users ? "account" : "balance", DataType.i64())
            .add(users ? "name" : "plan", DataType.utf8())
            .add(users ? "age" : "seats", DataType.i32())
            .build();
    Dice dice = new Dice(users ? 21 : 22);
    long rows = rowCount(scale);
    try (TableWriter out = writers.apply(schema)) {
      for (long row = 0; row < rows; row++) {
        out.setLong(0, id(row))
            .setLong(1, users ? id(dice.below(rows)) : dice.below(10_000_000L))
            .setString(
                2, users ? "user" + dice.below(100_000_000) : PLANS.get(dice.below(PLANS.size())))
            .setLong(3, 18 + dice.below(70))
            .endRow();
      }
      out.commit();
    }
  }
}
