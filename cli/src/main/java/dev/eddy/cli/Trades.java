package dev.eddy.cli;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.eddy.TableWriter;
import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.DoubleConsumer;

/// Made-up trades in time order, the same on every run.
final class Trades {
  static final Schema SCHEMA =
      Schema.builder()
          .add("id", DataType.i64())
          .add("ts", DataType.timestamp(MILLISECONDS))
          .add("symbol", DataType.utf8())
          .add("price", DataType.f64())
          .add("size", DataType.i32())
          .build();

  /// The bytes of a row before compression.
  static final int ROW_BYTES = 8 + 8 + 4 + 8 + 4;

  private static final String[] SYMBOLS =
      "ACME BOLT CRUX DUNE ECHO FERN GLOW HALO IRIS JADE KILN LARK MOSS NOVA OPAL PINE".split(" ");
  private static final long NEW_YEAR_2024_MILLIS = 1_704_067_200_000L;
  private static final long DAY_MILLIS = 86_400_000;

  private Trades() {}

  /// Appends `rows` trades, spread over the first of January 2024.
  static void write(TableWriter writer, int rows, DoubleConsumer progress) {
    SplittableRandom random = new SplittableRandom(1);
    long[] cents = new long[SYMBOLS.length];
    Arrays.setAll(cents, symbol -> 5000 + 1500L * symbol);
    for (int id = 0; id < rows; id++) {
      int symbol = random.nextInt(SYMBOLS.length);
      cents[symbol] = Math.max(100, cents[symbol] + random.nextInt(-1, 2));
      long millis = (id * DAY_MILLIS + random.nextLong(DAY_MILLIS)) / rows;
      writer
          .setLong(0, id)
          .setTimestamp(1, NEW_YEAR_2024_MILLIS + millis, MILLISECONDS)
          .setString(2, SYMBOLS[symbol])
          .setDouble(3, cents[symbol] / 100.0)
          .setLong(4, 100L * random.nextInt(1, 17))
          .endRow();
      if (id % 65_536 == 0) {
        progress.accept((double) id / rows);
      }
    }
  }
}
