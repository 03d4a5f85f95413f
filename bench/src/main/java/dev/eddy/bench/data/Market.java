package dev.eddy.bench.data;

import dev.eddy.TableWriter;
import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/// One day's trades and quotes of 2,000 symbols, each sorted by symbol and time. At scale 1 there
/// are 5 million trades and 20 million quotes. No symbol has two of a kind at one time.
final class Market {
  private static final int SYMBOLS = 2000;
  private static final long OPENING = 1_767_277_800_000_000L;
  private static final long DAY_MICROS = 23_400_000_000L;

  private Market() {}

  static void write(boolean trades, double scale, Function<Schema, TableWriter> writers) {
    Schema schema =
        Schema.builder()
            .add("symbol", DataType.utf8())
            .add("ts", DataType.timestamp(TimeUnit.MICROSECONDS))
            .add(trades ? "price" : "mid", DataType.f64())
            .add("size", DataType.i32())
            .build();
    Dice dice = new Dice(trades ? 11 : 12);
    long mean = Math.max(1, Math.round((trades ? 5e6 : 20e6) * scale / SYMBOLS));
    try (TableWriter out = writers.apply(schema)) {
      for (int number = 0; number < SYMBOLS; number++) {
        String symbol = "S" + (10_000 + number);
        // Symbols are from a tenth as busy as the mean to nearly twice.
        long rows = Math.max(1, mean * (1 + number * 7 % 19) / 10);
        long ts = OPENING;
        // In 1/64ths, so that sums are exact in any order.
        long price = 64 * (20 + Dice.mix(number) % 10 + number % 400);
        for (long row = 0; row < rows; row++) {
          ts += 1 + dice.below(2 * DAY_MICROS / rows);
          price = Math.max(1, price + dice.below(5) - 2);
          out.setString(0, symbol)
              .setTimestamp(1, ts, TimeUnit.MICROSECONDS)
              .setDouble(2, (double) price / 64)
              .setLong(3, 1 + dice.below(1000))
              .endRow();
        }
      }
      out.commit();
    }
  }
}
