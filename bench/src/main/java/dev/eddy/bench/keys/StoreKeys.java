package dev.eddy.bench.keys;

import dev.eddy.bench.Contender;
import dev.eddy.bench.checksum.Tally;
import dev.eddy.bench.data.Dice;
import dev.eddy.bench.data.KeyValueStores;
import dev.eddy.bench.data.KeyedTable;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/// A key-value store on a [KeyLookup]. Its keys are made ready before the clock starts.
abstract class StoreKeys implements Contender {
  final ByteBuffer[] keys;

  private final KeyedTable table;
  private final double scale;
  private final Dice dice = new Dice(0);
  private final long[] rows;
  private final StringBuilder text = new StringBuilder();

  StoreKeys(KeyLookup lookup, double scale) {
    table = lookup.table();
    this.scale = scale;
    rows = new long[lookup.keys()];
    keys = new ByteBuffer[rows.length];
    Arrays.setAll(keys, _ -> KeyValueStores.newBuffer());
  }

  @Override
  public final void draw(long number) {
    KeyLookup.draw(number, scale, dice, rows);
    for (int i = 0; i < rows.length; i++) {
      table.key(rows[i], text, keys[i]);
    }
  }

  /// Decodes each field of a row, as [KeyedTable#value] lays them out.
  final void add(ByteBuffer value, Tally tally) {
    value.order(ByteOrder.LITTLE_ENDIAN);
    tally.addRows(1);
    for (int i = 0; i < table.floats; i++) {
      tally.addSum(i, value.getInt(4 * i));
    }
    if (table == KeyedTable.MIXED) {
      int end = 4 * (table.floats + KeyedTable.DIMENSIONS);
      long sum = 0;
      for (int at = 4 * table.floats; at < end; at += 4) {
        sum += value.getInt(at);
      }
      tally.addSum(table.floats, Tally.ofString(value.limit() - end, value.get(end)));
      tally.addSum(table.floats + 1, sum);
    }
  }
}
