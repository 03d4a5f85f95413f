package dev.eddy.bench.keys;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Table;
import dev.eddy.bench.CommonOptions;
import dev.eddy.bench.Disagreement;
import dev.eddy.bench.Race;
import dev.eddy.bench.data.DataFolder;
import dev.eddy.bench.data.Dice;
import dev.eddy.bench.data.KeyedTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/// What keys cost apart from their requests: memory, and the time to the first answer.
@Command(
    name = "bin/bench keys",
    description =
        "Weighs pinned rows beside LMDB's file, and times opening a file to answer one key.")
public final class KeysBenchmark implements Callable<Integer> {
  private static final int OPENINGS = 1000;

  @Mixin private CommonOptions common = new CommonOptions();

  public static void main(String[] arguments) {
    System.exit(CommonOptions.execute(new KeysBenchmark(), arguments));
  }

  @Override
  public Integer call() throws IOException, SQLException {
    DataFolder data = common.data(1);
    System.out.println("| Table | Index and pinned rows, MB | LMDB's file, MB |\n|---|--:|--:|");
    for (KeyedTable table : KeyedTable.values()) {
      System.out.printf(
          "| %s | %,d | %,d |%n",
          table,
          pinnedBytes(table, data.vortex(table)) / 1_000_000,
          Files.size(data.lmdb(table)) / 1_000_000);
    }
    timeOpenings(data, new DataFolder(data.folder(), 10 * data.scale()));
    return 0;
  }

  /// With no cache, so that what was read to build them does not count.
  private static long pinnedBytes(KeyedTable shape, Path file) {
    try (Eddy eddy = Eddy.builder().memoryLimit(8L << 30).cacheLimit(0).build()) {
      eddy.open(file)
          .index(shape.key.columns.getFirst(), shape.key.laterColumns())
          .pinRows(shape.valueColumns());
      return eddy.memoryUsed();
    }
  }

  private static void timeOpenings(DataFolder... sizes) throws IOException, SQLException {
    long[][] nanos = new long[sizes.length][OPENINGS];
    Dice dice = new Dice(0);
    try (Eddy eddy = Eddy.builder().cacheLimit(0).build()) {
      // The first half warms the JVM, and is overwritten.
      for (int round = 0; round < 2 * OPENINGS; round++) {
        for (int i = 0; i < sizes.length; i++) {
          Path file = sizes[i].vortex(KeyedTable.STORED);
          nanos[i][round % OPENINGS] =
              open(eddy, file, dice.below(KeyedTable.rowCount(sizes[i].scale())));
        }
      }
    }
    System.out.println("\n| Rows | Opening, preparing and one key, µs |\n|--:|--:|");
    for (int i = 0; i < sizes.length; i++) {
      System.out.printf(
          "| %,d | %,d |%n", KeyedTable.rowCount(sizes[i].scale()), Race.median(nanos[i]) / 1000);
    }
  }

  private static long open(Eddy eddy, Path file, long row) {
    long start = System.nanoTime();
    try (Table table = eddy.open(file).index("id");
        Cursor cursor =
            table.select(KeyedTable.STORED.valueColumns()).lookup("id").prepare().cursor()) {
      cursor.addKey(KeyedTable.id(row)).execute();
      if (!cursor.next() || cursor.batch().rowIndex(0) != row) {
        throw new Disagreement("the key of row " + row + " did not find it");
      }
      return System.nanoTime() - start;
    }
  }
}
