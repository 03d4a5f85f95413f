package dev.eddy.market;

import dev.eddy.Cursor;
import dev.eddy.data.Batch;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.Random;

/// Feeds a minute of made-up ticks to a [MarketData], and prints some of its answers.
public final class Main {
  private static final List<String> SYMBOLS = List.of("ACME", "BOLT", "CRANE");
  private static final int MESSAGES = 60_000;

  private Main() {}

  public static void main(String[] arguments) {
    if (arguments.length != 1) {
      System.err.println("Usage: examples/market/run FOLDER");
      System.exit(2);
    }
    long start = (System.currentTimeMillis() - MESSAGES) * 1000;
    try (MarketData market = new MarketData(Path.of(arguments[0]), InstantSource.system())) {
      System.out.println("Reading the feed from offset " + market.nextOffset());
      feed(market, start);
      for (Cursor quote = market.lastQuote("ACME"); quote.next(); ) {
        System.out.printf("ACME is bid at %.2f%n", quote.batch().doubles(0).get(0));
      }
      for (Cursor bars = market.bars("ACME", start); bars.next(); ) {
        Batch batch = bars.batch();
        for (int row = 0; row < batch.rowCount(); row++) {
          System.out.printf(
              "A minute opened at %.2f and closed at %.2f%n",
              batch.doubles(1).get(row), batch.doubles(4).get(row));
        }
      }
      long matched = 0;
      for (Cursor trades = market.tradesWithQuotes("ACME", start); trades.next(); ) {
        matched += trades.batch().rowCount();
      }
      System.out.println(matched + " trades have a quote");
    }
  }

  private static void feed(MarketData market, long start) {
    Random random = new Random();
    long offset = market.nextOffset();
    for (int i = 0; i < MESSAGES; i++, offset++) {
      String symbol = SYMBOLS.get(random.nextInt(SYMBOLS.size()));
      double price = (10_000 + random.nextInt(100)) / 100.0;
      if (random.nextInt(5) == 0) {
        market.onTrade(offset, symbol, start + 1000L * i, price, 1 + random.nextInt(500));
      } else {
        market.onQuote(offset, symbol, start + 1000L * i, price, price + 0.01);
      }
      if (i % 1000 == 999) {
        market.commit(offset);
      }
    }
  }
}
