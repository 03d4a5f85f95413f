package dev.eddy.bench.live;

import dev.eddy.Appender;
import dev.eddy.Durability;
import dev.eddy.Eddy;
import dev.eddy.LiveOptions;
import dev.eddy.LiveTable;
import dev.eddy.bench.Disagreement;
import dev.eddy.bench.data.KeyValueStores;
import io.questdb.cairo.CairoEngine;
import io.questdb.cairo.DefaultCairoConfiguration;
import io.questdb.cairo.TableWriter;
import io.questdb.griffin.SqlException;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.rocksdb.Cache;
import org.rocksdb.LRUCache;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.WriteBatch;
import org.rocksdb.WriteOptions;

/// Times writers, each in a new folder. Each checks afterwards that its rows are there.
final class Ingest {
  private static final int UPSERTS_PER_COMMIT = 100;

  /// @param diskBytes once the table has been sealed or closed
  record Result(double perSecond, long diskBytes) {}

  private Ingest() {}

  private static double rateSince(long start, long count) {
    return (double) count * 1e9 / (double) (System.nanoTime() - start);
  }

  static long diskBytes(Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      return files.map(Path::toFile).filter(File::isFile).mapToLong(File::length).sum();
    }
  }

  private static void expect(long found, long rows) {
    if (found != rows) {
      throw new Disagreement("the table has " + found + " rows, and not " + rows);
    }
  }

  static Result eddyTicks(Path folder, long commits, int each, Durability durability)
      throws IOException {
    try (Eddy eddy = Eddy.create();
        LiveTable table = TickFeed.table(eddy, folder).durability(durability).open();
        Appender in = table.appender()) {
      TickFeed feed = new TickFeed();
      long start = System.nanoTime();
      for (long i = 0; i < commits; i++) {
        feed.commit(in, each);
      }
      double rate = rateSince(start, commits * each);
      table.seal();
      expect(table.stats().rows(), commits * each);
      return new Result(rate, diskBytes(folder));
    }
  }

  /// Says how long a table of sealed ticks takes to reopen, at the median.
  static String eddyReopening(Path folder, long rows) {
    try (Eddy eddy = Eddy.create()) {
      LiveOptions options = TickFeed.table(eddy, folder);
      int files;
      try (LiveTable table = options.open();
          Appender in = table.appender()) {
        TickFeed feed = new TickFeed();
        for (long done = 0; done < rows; done += 1000) {
          feed.commit(in, 1000);
        }
        table.seal();
        // Lets compaction finish.
        for (long seen = -1;
            seen != table.stats().compactions();
            LockSupport.parkNanos(4_000_000_000L)) {
          seen = table.stats().compactions();
        }
        files = table.stats().files();
      }
      long[] nanos = new long[31];
      for (int i = 0; i < nanos.length; i++) {
        long start = System.nanoTime();
        try (LiveTable table = options.open()) {
          nanos[i] = System.nanoTime() - start;
          expect(table.stats().rows(), rows);
        }
      }
      Arrays.sort(nanos);
      return String.format(
          Locale.ROOT,
          "Reopening %,d rows in %d files: %.1f ms",
          rows,
          files,
          (double) nanos[nanos.length / 2] / 1e6);
    }
  }

  /// By its direct writer, which syncs nothing.
  static Result questTicks(Path folder, long commits, int each) throws IOException, SqlException {
    Files.createDirectories(folder);
    double rate;
    try (CairoEngine engine = new CairoEngine(new DefaultCairoConfiguration(folder.toString()))) {
      engine.execute(
          "CREATE TABLE ticks (symbol SYMBOL CAPACITY 4096, ts TIMESTAMP, price DOUBLE, size LONG) TIMESTAMP(ts) PARTITION BY DAY BYPASS WAL");
      try (TableWriter writer = engine.getWriter(engine.verifyTableName("ticks"), "benchmark")) {
        TickFeed feed = new TickFeed();
        long start = System.nanoTime();
        for (long i = 0; i < commits; i++) {
          commit(feed, writer, each);
        }
        rate = rateSince(start, commits * each);
        expect(writer.size(), commits * each);
      }
    }
    return new Result(rate, diskBytes(folder));
  }

  private static void commit(TickFeed feed, TableWriter writer, int rows) {
    for (int i = 0; i < rows; i++) {
      feed.next();
      TableWriter.Row row = writer.newRow(feed.micros);
      row.putSym(0, feed.symbol);
      row.putDouble(2, feed.price);
      row.putLong(3, feed.size);
      row.append();
    }
    writer.commit();
  }

  /// Appends and syncs as many bytes as the record of one tick has.
  static Result bareSyncs(Path folder, long commits) throws IOException {
    byte[] record = new byte[120];
    try (FileOutputStream out =
        new FileOutputStream(Files.createDirectories(folder).resolve("log").toFile())) {
      long start = System.nanoTime();
      for (long i = 0; i < commits; i++) {
        out.write(record);
        out.getFD().sync();
      }
      return new Result(rateSince(start, commits), diskBytes(folder));
    }
  }

  static Result eddyUpserts(Path folder, int keys, long upserts) throws IOException {
    try (Eddy eddy = Eddy.create();
        LiveTable table = UserFeed.table(eddy, folder).open();
        Appender in = table.appender()) {
      UserFeed feed = new UserFeed(keys);
      long start = 0;
      for (long done = -keys; done < upserts; done += UPSERTS_PER_COMMIT) {
        start = done <= 0 ? System.nanoTime() : start;
        feed.commit(in, UPSERTS_PER_COMMIT);
      }
      double rate = rateSince(start, upserts);
      table.seal();
      expect(table.stats().rows(), keys);
      return new Result(rate, diskBytes(folder));
    }
  }

  /// With its log on, and not synced.
  static Result rocksUpserts(Path folder, int keys, long upserts)
      throws IOException, RocksDBException {
    RocksDB.loadLibrary();
    ByteBuffer key = KeyValueStores.newBuffer();
    ByteBuffer value = KeyValueStores.newBuffer();
    try (Cache cache = new LRUCache(256 << 20);
        Options options = KeyValueStores.rocksOptions(cache);
        RocksDB rocks = RocksDB.open(options, folder.toString());
        WriteOptions logged = new WriteOptions();
        WriteBatch batch = new WriteBatch()) {
      UserFeed feed = new UserFeed(keys);
      long start = 0;
      for (long done = -keys; done < upserts; done += UPSERTS_PER_COMMIT) {
        start = done <= 0 ? System.nanoTime() : start;
        batch.clear();
        for (int i = 0; i < UPSERTS_PER_COMMIT; i++) {
          key.clear().putLong(feed.nextId()).flip();
          value.clear();
          for (int column = 0; column < UserFeed.FLOATS; column++) {
            value.putFloat(feed.nextFloat());
          }
          batch.put(key, value.flip());
        }
        rocks.write(logged, batch);
      }
      double rate = rateSince(start, upserts);
      expect(rocks.getLatestSequenceNumber(), keys + upserts);
      return new Result(rate, diskBytes(folder));
    }
  }
}
