package dev.eddy.bench.question;

import dev.eddy.Catalog;
import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Query;
import dev.eddy.Table;
import dev.eddy.bench.Contender;
import dev.eddy.bench.EddySetup;
import dev.eddy.bench.checksum.BatchSums;
import dev.eddy.bench.checksum.Tally;
import dev.eddy.bench.data.DataFolder;
import dev.eddy.bench.data.Dice;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;

/// Eddy, through its public API, on files that stay in its cache.
public final class EddyQuestion implements Contender {
  private final Eddy eddy;
  private final Cursor cursor;
  private final BatchSums sums;
  private final double scale;
  private final Dice dice = new Dice(0);
  private final long[] keys;

  private EddyQuestion(Eddy eddy, Query query, double scale, EddySetup setup) {
    this.eddy = eddy;
    this.scale = scale;
    setup.warmUp(query);
    cursor = query.cursor();
    sums = new BatchSums(query.schema(), Question.DOUBLE_SCALE);
    keys = new long[query.parameterCount()];
  }

  public static EddyQuestion of(Question question, Path file, EddySetup setup) throws IOException {
    Eddy eddy = setup.build(file, EddySetup.RESIDENT);
    return new EddyQuestion(eddy, question.on(eddy.open(file)).prepare(), 1, setup);
  }

  public static EddyQuestion of(SqlQuestion question, DataFolder data, EddySetup setup)
      throws IOException, SQLException {
    List<String> names = question.database().tables;
    Eddy eddy = setup.build(data.vortex(question.database(), names.getFirst()), EddySetup.RESIDENT);
    Catalog catalog = eddy.catalog();
    for (String name : names) {
      Table table = eddy.open(data.vortex(question.database(), name));
      catalog.add(name, question.database().isIndexed() ? table.index("id").preload() : table);
    }
    return new EddyQuestion(eddy, catalog.prepare(question.sql()), data.scale(), setup);
  }

  @Override
  public void draw(long number) {
    SqlQuestion.draw(number, scale, dice, keys);
  }

  @Override
  public void run(Tally tally) {
    for (int i = 0; i < keys.length; i++) {
      cursor.setLong(i, keys[i]);
    }
    for (cursor.execute(); cursor.next(); ) {
      sums.add(cursor.batch(), tally);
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
