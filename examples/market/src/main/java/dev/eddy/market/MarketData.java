package dev.eddy.market;

import dev.eddy.Appender;
import dev.eddy.Catalog;
import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.LiveTable;
import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.TimeUnit;

/// Keeps thirty days of quotes and trades, and answers questions about them as they arrive. Times
/// are microseconds since 1970. One thread at a time; a busier service would give each of its
/// readers cursors of their own.
public final class MarketData implements AutoCloseable {
  private static final DataType TIME = DataType.timestamp(TimeUnit.MICROSECONDS);
  private static final Schema QUOTES =
      Schema.builder()
          .add("symbol", DataType.utf8())
          .add("ts", TIME)
          .add("bid", DataType.f64())
          .add("ask", DataType.f64())
          .build();
  private static final Schema TRADES =
      Schema.builder()
          .add("symbol", DataType.utf8())
          .add("ts", TIME)
          .add("price", DataType.f64())
          .add("size", DataType.i64())
          .build();

  private final Eddy eddy = Eddy.create();
  private final LiveTable quotes;
  private final LiveTable trades;
  private final Appender newQuotes;
  private final Appender newTrades;
  private final Cursor lastQuote;
  private final Cursor bars;
  private final Cursor tradesWithQuotes;

  /// Makes the tables, or recovers them.
  public MarketData(Path folder, InstantSource clock) {
    quotes = open(folder.resolve("quotes"), QUOTES, clock);
    trades = open(folder.resolve("trades"), TRADES, clock);
    newQuotes = quotes.appender();
    newTrades = trades.appender();
    lastQuote =
        quotes
            .select("bid", "ask")
            .where("symbol = ?")
            .orderBy("ts DESC")
            .limit(1)
            .prepare()
            .cursor();
    Catalog market = eddy.catalog().add("quotes", quotes).add("trades", trades);
    bars =
        market
            .prepare(
                """
                SELECT date_trunc('minute', ts), arg_min(price, ts), max(price), min(price), arg_max(price, ts), sum(size)
                FROM trades WHERE symbol = ? AND ts >= ? GROUP BY 1 ORDER BY 1
                """)
            .cursor();
    tradesWithQuotes =
        market
            .prepare(
                """
                SELECT t.ts, t.price, q.bid, q.ask
                FROM trades t ASOF JOIN quotes q ON t.symbol = q.symbol AND t.ts >= q.ts
                WHERE t.symbol = ? AND t.ts >= ? ORDER BY t.ts
                """)
            .cursor();
  }

  private LiveTable open(Path folder, Schema schema, InstantSource clock) {
    return eddy.live(folder, schema)
        .sortBy("symbol", "ts")
        .partitionBy("ts", ChronoUnit.DAYS)
        .retain(Duration.ofDays(30))
        .clock(clock)
        .open();
  }

  /// The feed's offset to go on from, after a start or a crash.
  public long nextOffset() {
    return Math.min(quotes.position(), trades.position()) + 1;
  }

  /// The two tables commit apart, so after a crash one may be ahead. It passes over what it has.
  public void onQuote(long offset, String symbol, long time, double bid, double ask) {
    if (offset > quotes.position()) {
      newQuotes
          .setString(0, symbol)
          .setTimestamp(1, time, TimeUnit.MICROSECONDS)
          .setDouble(2, bid)
          .setDouble(3, ask)
          .endRow();
    }
  }

  public void onTrade(long offset, String symbol, long time, double price, long size) {
    if (offset > trades.position()) {
      newTrades
          .setString(0, symbol)
          .setTimestamp(1, time, TimeUnit.MICROSECONDS)
          .setDouble(2, price)
          .setLong(3, size)
          .endRow();
    }
  }

  /// Makes the feed's messages up to `offset` visible and durable.
  public void commit(long offset) {
    newQuotes.commit(Math.max(offset, quotes.position()));
    newTrades.commit(Math.max(offset, trades.position()));
  }

  /// The bid and the ask. Like the other answers, it is borrowed until the same question is asked
  /// again.
  public Cursor lastQuote(String symbol) {
    return lastQuote.setString(0, symbol).execute();
  }

  /// Each minute's start, open, high, low, close and volume.
  public Cursor bars(String symbol, long since) {
    return bars.setString(0, symbol).setTimestamp(1, since, TimeUnit.MICROSECONDS).execute();
  }

  /// Each trade's time and price, with the bid and the ask that stood then.
  public Cursor tradesWithQuotes(String symbol, long since) {
    return tradesWithQuotes
        .setString(0, symbol)
        .setTimestamp(1, since, TimeUnit.MICROSECONDS)
        .execute();
  }

  /// Closing the engine closes all the rest.
  @Override
  public void close() {
    eddy.close();
  }
}
