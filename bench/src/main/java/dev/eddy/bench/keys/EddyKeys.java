package dev.eddy.bench.keys;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Query;
import dev.eddy.Table;
import dev.eddy.bench.Contender;
import dev.eddy.bench.EddySetup;
import dev.eddy.bench.checksum.BatchSums;
import dev.eddy.bench.checksum.Tally;
import dev.eddy.bench.data.Dice;
import dev.eddy.bench.data.Features;
import dev.eddy.bench.data.KeyedTable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;

/// Eddy on a [KeyLookup], through the public API.
public final class EddyKeys implements Contender {
  private final KeyedTable.Key key;
  private final double scale;
  private final Eddy eddy;
  private final Cursor cursor;
  private final BatchSums sums;
  private final Dice dice = new Dice(0);
  private final long[] rows;
  private final StringBuilder[] texts;

  public EddyKeys(KeyLookup lookup, Path file, double scale, EddySetup setup) throws IOException {
    key = lookup.table().key;
    this.scale = scale;
    rows = new long[lookup.keys()];
    texts = new StringBuilder[rows.length];
    Arrays.setAll(texts, _ -> new StringBuilder());
    eddy = setup.build(file, EddySetup.RESIDENT);
    try {
      String[] columns = lookup.table().valueColumns();
      Table table = eddy.open(file).index(key.columns.getFirst(), key.laterColumns());
      if (lookup.pinsRows()) {
        table.pinRows(columns);
      } else {
        table.pin(columns);
      }
      Query query =
          table.select(columns).lookup(key.columns.getFirst(), key.laterColumns()).prepare();
      setup.warmUp(query);
      cursor = query.cursor();
      sums = new BatchSums(query.schema());
    } catch (RuntimeException e) {
      eddy.close();
      throw e;
    }
  }

  @Override
  public void draw(long number) {
    KeyLookup.draw(number, scale, dice, rows);
    for (int i = 0; key == KeyedTable.Key.TEXT && i < rows.length; i++) {
      Features.id(rows[i], texts[i]);
    }
  }

  @Override
  public void run(Tally tally) {
    cursor.clearKeys();
    for (int i = 0; i < rows.length; i++) {
      switch (key) {
        case LONG -> cursor.addKey(KeyedTable.id(rows[i]));
        case PAIR -> cursor.addKey(KeyedTable.tenant(rows[i])).addKey(KeyedTable.id(rows[i]));
        case TEXT -> cursor.addKey(texts[i]);
      }
    }
    cursor.execute();
    while (cursor.next()) {
      if (rows.length == 1) {
        sums.addOne(cursor.batch(), tally);
      } else {
        sums.add(cursor.batch(), tally);
      }
    }
  }

  @Override
  public Eddy eddy() {
    return eddy;
  }

  @Override
  public void close() {
    eddy.close();
  }
}
