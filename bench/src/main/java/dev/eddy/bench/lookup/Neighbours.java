package dev.eddy.bench.lookup;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Query;
import dev.eddy.Table;
import dev.eddy.TableRef;
import dev.eddy.TableWriter;
import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import dev.eddy.error.LimitReachedException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/// One engine under a small memory limit, with a table for lookups and other users who want all the
/// memory that they can get.
final class Neighbours implements AutoCloseable {
  static final int HOT_ROWS = 200_000;
  private static final long LIMIT = 128 << 20;
  private static final int LARGE_ROWS = 6_000_000;
  private static final int INDEXED_ROWS = 1_000_000;
  private static final Schema SCHEMA =
      Schema.builder()
          .add("id", DataType.i64())
          .add("score", DataType.i64())
          .add("tag", DataType.utf8())
          .build();

  /// Keeps a core busy until it is told to stop.
  interface Work {
    void run(BooleanSupplier going);
  }

  final Eddy eddy = Eddy.builder().memoryLimit(LIMIT).build();
  final TableRef hot;
  private final Path hotFolder;
  private final Path indexedFile;
  private final Table large;
  private final List<Cursor> idle = new ArrayList<>();

  /// Writes its tables to `folder`, unless they are there.
  Neighbours(Path folder) throws IOException {
    hotFolder = Files.createDirectories(folder.resolve("hot"));
    write(hotFolder.resolve("part.vortex"), HOT_ROWS);
    indexedFile = write(folder.resolve("indexed.vortex"), INDEXED_ROWS);
    large = eddy.open(write(folder.resolve("large.vortex"), LARGE_ROWS));
    hot = new TableRef(eddy.open(hotFolder).index("id").preload());
  }

  static long score(long id) {
    return (((id + 1) * 0x9E3779B97F4A7C15L) >>> 1) ^ (id * id);
  }

  private Path write(Path file, int rows) {
    if (!Files.exists(file)) {
      try (TableWriter writer = eddy.write(file, SCHEMA).open()) {
        addRows(writer, 0, rows);
        writer.commit();
      }
    }
    return file;
  }

  private static void addRows(TableWriter writer, long first, int count) {
    StringBuilder tag = new StringBuilder();
    for (long id = first; id < first + count; id++) {
      tag.setLength(0);
      writer.setLong(0, id).setLong(1, score(id));
      writer.setString(2, tag.append("tag-").append(score(id) % 1000)).endRow();
    }
  }

  Map<String, Work> all() {
    Map<String, Work> all = new LinkedHashMap<>();
    all.put("oversized sorts", this::sortTooMuch);
    all.put("slow readers", this::readSlowly);
    all.put("index builds", this::buildIndexes);
    all.put("swaps", this::swap);
    all.put("50 writers", this::writeMany);
    all.put("5,000 idle cursors", this::leaveCursorsIdle);
    return all;
  }

  private void sortTooMuch(BooleanSupplier going) {
    try (Query query = large.select().orderBy("score").prepare()) {
      Cursor cursor = query.cursor();
      while (going.getAsBoolean()) {
        try {
          cursor.execute().next();
          throw new IllegalStateException("the sort was meant not to fit");
        } catch (LimitReachedException expected) {
          cursor.reset();
        }
      }
    }
  }

  /// Sorts take all that they may, and their rows are then read a batch each millisecond.
  private void readSlowly(BooleanSupplier going) {
    try (Query query = large.select("score").where("id < 500000").orderBy("score").prepare()) {
      List<Cursor> readers = new ArrayList<>();
      try {
        while (going.getAsBoolean()) {
          Cursor cursor = query.cursor();
          cursor.execute().next();
          readers.add(cursor);
        }
      } catch (LimitReachedException expected) {
        while (going.getAsBoolean()) {
          for (Cursor reader : readers) {
            reader.next();
          }
          LockSupport.parkNanos(1_000_000);
        }
      }
    }
  }

  private void buildIndexes(BooleanSupplier going) {
    while (going.getAsBoolean()) {
      try (Table table = eddy.open(indexedFile)) {
        table.index("score");
      }
    }
  }

  private void swap(BooleanSupplier going) {
    while (going.getAsBoolean()) {
      hot.replace(eddy.open(hotFolder).index("id"));
    }
  }

  private void writeMany(BooleanSupplier going) {
    List<TableWriter> writers = new ArrayList<>();
    for (int i = 0; i < 50; i++) {
      writers.add(eddy.write(Channels.newChannel(OutputStream.nullOutputStream()), SCHEMA).open());
    }
    for (long turn = 0; going.getAsBoolean(); turn++) {
      addRows(writers.get((int) (turn % writers.size())), 1000 * turn, 1000);
    }
    writers.forEach(TableWriter::close);
  }

  /// Each serves one request in its turn, and then sits idle with what memory it is left.
  private void leaveCursorsIdle(BooleanSupplier going) {
    if (idle.isEmpty()) {
      Query query = hot.select().where("id BETWEEN ? AND ?").prepare();
      while (idle.size() < 5000) {
        idle.add(query.cursor());
      }
    }
    for (int turn = 0; going.getAsBoolean(); turn = (turn + 1) % idle.size()) {
      Cursor cursor = idle.get(turn).setLong(0, turn).setLong(1, turn + 5000).execute();
      while (cursor.next()) {}
    }
  }

  @Override
  public void close() {
    eddy.close();
  }
}
