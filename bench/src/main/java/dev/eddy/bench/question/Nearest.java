package dev.eddy.bench.question;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Query;
import dev.eddy.bench.Contender;
import dev.eddy.bench.EddySetup;
import dev.eddy.bench.Workload;
import dev.eddy.bench.checksum.BatchSums;
import dev.eddy.bench.checksum.Tally;
import dev.eddy.bench.data.Dice;
import dev.eddy.bench.data.DuckDb;
import dev.eddy.bench.data.Embeddings;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;

/// The ten [Embeddings] nearest to a random one. Eddy and DuckDB both get the same text.
public enum Nearest implements Workload {
  ALL("nearest@all", ""),
  TENTH("nearest@tenth", "WHERE category = 3");

  private final String title;
  private final String sql;

  Nearest(String title, String filter) {
    this.title = title;
    sql =
        "SELECT id FROM t %s ORDER BY array_distance(embedding, ?::FLOAT[%d]) LIMIT 10"
            .formatted(filter, Embeddings.DIMENSIONS);
  }

  /// Eddy, on a file that stays in its cache.
  public Contender eddy(Path file, EddySetup setup) throws IOException {
    Eddy eddy = setup.build(file, EddySetup.RESIDENT);
    Query query = eddy.catalog().add("t", eddy.open(file)).prepare(sql);
    setup.warmUp(query);
    Cursor cursor = query.cursor();
    BatchSums sums = new BatchSums(query.schema(), Question.DOUBLE_SCALE);
    return new Search() {
      @Override
      public void run(Tally tally) {
        for (cursor.setFloats(0, wanted).execute(); cursor.next(); ) {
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
    };
  }

  /// DuckDB on its own table, whose embeddings are arrays of a fixed size.
  public Contender duckDb(Path database) throws SQLException {
    Connection connection = DuckDb.connect(database);
    PreparedStatement statement = connection.prepareStatement(sql);
    return new Search() {
      @Override
      public void run(Tally tally) throws SQLException {
        Object[] boxed = new Object[wanted.length];
        Arrays.setAll(boxed, i -> wanted[i]);
        statement.setObject(1, connection.createArrayOf("FLOAT", boxed));
        try (ResultSet rows = statement.executeQuery()) {
          DuckDb.addRows(rows, tally);
        }
      }

      @Override
      public void close() throws SQLException {
        connection.close();
      }
    };
  }

  private abstract static class Search implements Contender {
    final float[] wanted = new float[Embeddings.DIMENSIONS];
    private final Dice dice = new Dice(0);

    @Override
    public void draw(long number) {
      // Negative seeds keep clear of the table's own.
      dice.seed(~number);
      Embeddings.draw(dice, wanted);
    }
  }

  @Override
  public String toString() {
    return title;
  }
}
