package dev.eddy.market;

import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.Cursor;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MarketDataTest {
  private static final long SECOND = 1_000_000;

  @TempDir Path folder;

  private static List<Double> column(Cursor cursor, int column) {
    List<Double> values = new ArrayList<>();
    while (cursor.next()) {
      for (int row = 0; row < cursor.batch().rowCount(); row++) {
        values.add(cursor.batch().doubles(column).get(row));
      }
    }
    return values;
  }

  @Test
  void lateTicksFindTheirPlaceAcrossARestart() {
    InstantSource clock = () -> Instant.EPOCH;
    try (MarketData market = new MarketData(folder, clock)) {
      market.onQuote(0, "ACME", 10 * SECOND, 1, 2);
      market.onQuote(1, "ACME", 50 * SECOND, 5, 6);
      market.onTrade(2, "ACME", 40 * SECOND, 3.5, 100);
      market.commit(2);
      market.onTrade(3, "ACME", 45 * SECOND, 99, 100);
    }
    try (MarketData market = new MarketData(folder, clock)) {
      assertThat(market.nextOffset()).isEqualTo(3);
      market.onTrade(2, "ACME", 40 * SECOND, 3.5, 100);
      market.onTrade(3, "ACME", 20 * SECOND, 1.5, 100);
      market.onQuote(4, "ACME", 30 * SECOND, 3, 4);
      market.commit(4);
      assertThat(column(market.lastQuote("ACME"), 0)).containsExactly(5.0);
      assertThat(column(market.bars("ACME", 0), 1)).containsExactly(1.5);
      assertThat(column(market.bars("ACME", 0), 4)).containsExactly(3.5);
      assertThat(column(market.tradesWithQuotes("ACME", 0), 2)).containsExactly(1.0, 3.0);
    }
  }
}
