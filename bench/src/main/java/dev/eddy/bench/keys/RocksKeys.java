package dev.eddy.bench.keys;

import dev.eddy.bench.checksum.Tally;
import dev.eddy.bench.data.KeyValueStores;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import org.rocksdb.Cache;
import org.rocksdb.LRUCache;
import org.rocksdb.Options;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;

/// RocksDB, with every block in its cache.
public final class RocksKeys extends StoreKeys {
  private final Cache cache;
  private final Options options;
  private final ReadOptions reading;
  private final RocksDB rocks;
  private final ByteBuffer value = KeyValueStores.newBuffer();

  public RocksKeys(KeyLookup lookup, Path folder, double scale) throws IOException {
    super(lookup, scale);
    RocksDB.loadLibrary();
    cache = new LRUCache(8L << 30);
    options = KeyValueStores.rocksOptions(cache);
    reading = new ReadOptions();
    try {
      rocks = RocksDB.openReadOnly(options, folder.toString());
    } catch (RocksDBException e) {
      throw new IOException(e);
    }
    try (RocksIterator all = rocks.newIterator()) {
      all.seekToFirst();
      while (all.isValid()) {
        all.next();
      }
    }
  }

  @Override
  public void run(Tally tally) throws IOException {
    try {
      for (ByteBuffer key : keys) {
        rocks.get(reading, key, value.clear());
        add(value, tally);
      }
    } catch (RocksDBException e) {
      throw new IOException(e);
    }
  }

  @Override
  public void close() {
    rocks.close();
    reading.close();
    options.close();
    cache.close();
  }
}
