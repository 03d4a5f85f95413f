package dev.eddy.bench.question;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Query;
import dev.eddy.bench.Contender;
import dev.eddy.bench.EddySetup;
import dev.eddy.bench.checksum.BatchSums;
import dev.eddy.bench.checksum.Tally;
import java.io.IOException;
import java.nio.file.Path;

/// Eddy, through its public API, on a file that stays in its cache.
public final class EddyQuestion implements Contender {
  private final Eddy eddy;
  private final Cursor cursor;
  private final BatchSums sums;

  public EddyQuestion(Question question, Path file, EddySetup setup) throws IOException {
    eddy = setup.build(file, EddySetup.RESIDENT);
    Query query = question.on(eddy.open(file)).prepare();
    setup.warmUp(query);
    cursor = query.cursor();
    sums = new BatchSums(query.schema(), Question.DOUBLE_SCALE);
  }

  @Override
  public void run(Tally tally) {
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
