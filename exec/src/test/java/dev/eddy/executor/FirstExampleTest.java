package dev.eddy.executor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Internals;
import dev.eddy.Query;
import dev.eddy.Table;
import dev.eddy.data.Batch;
import dev.eddy.data.LongColumn;
import org.junit.jupiter.api.Test;

/// The example that the API was designed around.
class FirstExampleTest {
  @Test
  void sumsTheSizesOfOneSymbolsLargeTrades() {
    try (Eddy eddy = Eddy.builder().memoryLimit(1L << 30).build();
        Table trades = eddy.open(Trades.file());
        Query query = trades.select("price", "size").where("symbol = ? AND size >= ?").prepare();
        Cursor cursor = query.cursor()) {
      query.warmUp();
      cursor.setString(0, "ACME").setLong(1, 100).execute();
      long total = 0;
      while (cursor.next()) {
        Batch batch = cursor.batch();
        LongColumn size = batch.longs(1);
        for (int row = 0; row < batch.rowCount(); row++) total += size.get(row);
      }

      assertThat(total)
          .isEqualTo(
              Trades.rowsWhere(row -> Trades.symbol(row).equals("ACME") && Trades.size(row) >= 100)
                  .stream()
                  .mapToLong(Trades::size)
                  .sum());
      assertThat(Internals.simdCalls(cursor)).as("%s", eddy.capabilities()).isPositive();
    }
  }
}
