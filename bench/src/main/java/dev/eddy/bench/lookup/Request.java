package dev.eddy.bench.lookup;

import dev.eddy.bench.data.Dice;
import dev.eddy.bench.data.Features;
import dev.eddy.bench.data.Ticks;
import java.util.Arrays;

/// The parameters of one lookup. They follow from its number alone, so every engine can be asked
/// the same. One thread reuses it, and drawing allocates nothing.
final class Request {
  static final int TAKE_ROWS = 100;
  static final int FEATURE_IDS = 500;
  private static final int MISSING_ONE_IN = 20;
  private static final int ORDERS_AT_SCALE_1 = 1_500_000;

  private final Lookup lookup;
  private final double scale;
  private final long rowCount;
  private final Dice dice = new Dice(0);
  private final long[] drawn;

  /// An order key, or the first of a range of keys or times.
  long from;

  /// The last key or time of a range.
  long to;

  String symbol = "";

  /// Distinct row numbers, in no order: those to take, or those of the ids that exist.
  final long[] rows = new long[FEATURE_IDS];

  int rowsDrawn;
  final StringBuilder[] ids = new StringBuilder[FEATURE_IDS];

  Request(Lookup lookup, double scale, long rowCount) {
    this.lookup = lookup;
    this.scale = scale;
    this.rowCount = rowCount;
    drawn = new long[lookup == Lookup.TAKE || lookup == Lookup.FEATURES ? bitWords(rowCount) : 0];
    Arrays.setAll(ids, _ -> new StringBuilder(32));
  }

  private static int bitWords(long bits) {
    return Math.toIntExact(Math.ceilDiv(bits, Long.SIZE));
  }

  void draw(long number) {
    dice.seed(number);
    switch (lookup) {
      case POINT -> from = orderKey(1 + dice.below((long) (ORDERS_AT_SCALE_1 * scale)));
      case TAKE -> drawRows(TAKE_ROWS);
      case RANGE -> {
        from = (long) (3_000_000 * Math.min(scale, 1));
        to = from + 6_000;
      }
      case QUOTE, NEWEST, BARS -> {
        symbol = Ticks.symbol(dice.below(Ticks.SYMBOLS));
        to = Ticks.time(dice.below(Ticks.TRADING_NANOS));
      }
      case VOLUME -> {
        from = Ticks.midnight(dice.below(Ticks.DAYS));
        to = from + Ticks.DAY_NANOS - 1;
      }
      case FEATURES -> drawIds();
    }
  }

  /// TPC-H uses the first 8 of every 32 keys.
  private static long orderKey(long order) {
    return (order >>> 3 << 5) | (order & 7);
  }

  private void drawRows(int count) {
    for (rowsDrawn = 0; rowsDrawn < count; ) {
      long row = dice.below(rowCount);
      if ((drawn[(int) (row >>> 6)] & (1L << row)) == 0) {
        drawn[(int) (row >>> 6)] |= 1L << row;
        rows[rowsDrawn++] = row;
      }
    }
    for (int i = 0; i < count; i++) {
      drawn[(int) (rows[i] >>> 6)] = 0;
    }
  }

  private void drawIds() {
    drawRows(FEATURE_IDS - FEATURE_IDS / MISSING_ONE_IN);
    for (int i = 0, present = 0; i < FEATURE_IDS; i++) {
      long row = i % MISSING_ONE_IN == 0 ? rowCount + dice.below(1L << 40) : rows[present++];
      Features.id(row, ids[i]);
    }
  }
}
