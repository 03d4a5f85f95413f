package dev.eddy.bench.live;

import dev.eddy.Appender;
import dev.eddy.Durability;
import dev.eddy.Eddy;
import dev.eddy.LiveOptions;
import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import java.nio.file.Path;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/// Makes up ticks, a millisecond apart: one of 2,000 symbols, a price that wanders by cents, and a
/// size. It shows one at a time, with no garbage.
final class TickFeed {
  static final int SYMBOLS = 2000;
  static final long START_MICROS = 1_767_600_000_000_000L;
  static final Schema SCHEMA =
      Schema.builder()
          .add("symbol", DataType.utf8())
          .add("ts", DataType.timestamp(TimeUnit.MICROSECONDS))
          .add("price", DataType.f64())
          .add("size", DataType.i64())
          .build();

  private static final String[] NAMES =
      IntStream.range(0, SYMBOLS)
          .mapToObj(i -> "S" + Integer.toString(50_000 + 97 * i, 36).toUpperCase(Locale.ROOT))
          .toArray(String[]::new);

  private final SplittableRandom random = new SplittableRandom(1);
  private final int[] cents = random.ints(SYMBOLS, 5_000, 50_000).toArray();

  String symbol = "";
  long micros = START_MICROS;
  double price;
  long size;

  static String name(int symbol) {
    return NAMES[symbol];
  }

  static LiveOptions table(Eddy eddy, Path folder) {
    return eddy.live(folder, SCHEMA)
        .sortBy("symbol", "ts")
        .partitionBy("ts", ChronoUnit.DAYS)
        .durability(Durability.WRITTEN);
  }

  void next() {
    long bits = random.nextLong();
    int which = (int) (((bits >>> 32) * SYMBOLS) >>> 32);
    symbol = NAMES[which];
    micros += 1000;
    cents[which] += (int) (bits & 3) - (int) (bits >> 2 & 3);
    price = cents[which] / 100.0;
    size = 1 + (bits >> 4 & 1023);
  }

  void commit(Appender in, int rows) {
    for (int i = 0; i < rows; i++) {
      next();
      in.setString(0, symbol)
          .setTimestamp(1, micros, TimeUnit.MICROSECONDS)
          .setDouble(2, price)
          .setLong(3, size)
          .endRow();
    }
    in.commit();
  }
}
