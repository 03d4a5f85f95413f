package dev.eddy.bench.data;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MINUTES;

import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.TimeStampNanoVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.Types.MinorType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/// A week of made-up market data, sorted by symbol and then time. The busiest symbol has 55 times
/// the ticks of the quietest.
public final class Ticks implements GeneratedTable {
  public static final int SYMBOLS = 3_000;
  public static final int DAYS = 5;
  public static final long MINUTE_NANOS = MINUTES.toNanos(1);
  public static final long DAY_NANOS = 24 * 60 * MINUTE_NANOS;
  private static final long OPENING_NANOS = (9 * 60 + 30) * MINUTE_NANOS;
  private static final long SESSION_NANOS = 390 * MINUTE_NANOS;
  public static final long TRADING_NANOS = DAYS * SESSION_NANOS;
  private static final long MONDAY = LocalDate.of(2025, 3, 3).toEpochDay();
  private static final String[] NAMES = names();

  private final long[] ticksBySymbol = new long[SYMBOLS];
  private final long rowCount;
  private final Dice dice = new Dice(1);
  private int symbol = -1;
  private long tick;
  private long cents;

  Ticks(double scale) {
    rowCount = Math.round(20_000_000 * scale);
    double[] weights = new double[SYMBOLS];
    Arrays.setAll(weights, i -> 1 / Math.sqrt(1 + i * 1_237 % SYMBOLS));
    double total = Arrays.stream(weights).sum();
    Arrays.setAll(ticksBySymbol, i -> (long) (rowCount * weights[i] / total));
    ticksBySymbol[0] += rowCount - LongStream.of(ticksBySymbol).sum();
  }

  private static String[] names() {
    Dice dice = new Dice(0);
    return LongStream.generate(() -> 0)
        .mapToObj(_ -> name(dice))
        .distinct()
        .limit(SYMBOLS)
        .sorted()
        .toArray(String[]::new);
  }

  private static String name(Dice dice) {
    StringBuilder name = new StringBuilder();
    for (int length = 3 + dice.below(2); length > 0; length--) {
      name.append((char) ('A' + dice.below(26)));
    }
    return name.toString();
  }

  public static String symbol(int index) {
    return NAMES[index];
  }

  public static long midnight(long day) {
    return (MONDAY + day) * DAY_NANOS;
  }

  /// The time at which the market has been open for this long in all.
  public static long time(long tradingNanos) {
    return midnight(tradingNanos / SESSION_NANOS) + OPENING_NANOS + tradingNanos % SESSION_NANOS;
  }

  @Override
  public Schema schema() {
    return new Schema(
        List.of(
            Field.notNullable("symbol", MinorType.VARCHAR.getType()),
            Field.notNullable("ts", MinorType.TIMESTAMPNANO.getType()),
            Field.notNullable("price", MinorType.FLOAT8.getType()),
            Field.nullable("bid", MinorType.FLOAT8.getType()),
            Field.nullable("ask", MinorType.FLOAT8.getType()),
            Field.nullable("size", MinorType.INT.getType())));
  }

  @Override
  public long rowCount() {
    return rowCount;
  }

  @Override
  public void fill(VectorSchemaRoot batch, int rows) {
    for (int row = 0; row < rows; row++, tick++) {
      while (symbol < 0 || tick == ticksBySymbol[symbol]) {
        symbol++;
        tick = 0;
        cents = 500 + dice.below(50_000);
      }
      long gap = TRADING_NANOS / ticksBySymbol[symbol];
      cents = Math.max(100, cents + dice.below(7) - 3);
      ((VarCharVector) batch.getVector(0)).setSafe(row, NAMES[symbol].getBytes(UTF_8));
      ((TimeStampNanoVector) batch.getVector(1)).setSafe(row, time(tick * gap + dice.below(gap)));
      ((Float8Vector) batch.getVector(2)).setSafe(row, cents / 100.0);
      if (dice.below(50) > 0) {
        ((Float8Vector) batch.getVector(3)).setSafe(row, (cents - dice.below(4)) / 100.0);
        ((Float8Vector) batch.getVector(4)).setSafe(row, (cents + 1 + dice.below(4)) / 100.0);
      }
      if (dice.below(20) > 0) {
        int size = dice.below(3) == 0 ? 1 + dice.below(99) : 100 * (1 + dice.below(20));
        ((IntVector) batch.getVector(5)).setSafe(row, size);
      }
    }
  }
}
