package dev.eddy.bench.data;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import org.lmdbjava.Dbi;
import org.lmdbjava.Env;
import org.lmdbjava.EnvFlags;
import org.lmdbjava.Txn;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.BloomFilter;
import org.rocksdb.Cache;
import org.rocksdb.CompressionType;
import org.rocksdb.DataBlockIndexType;
import org.rocksdb.LRUCache;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;

/// Loads a [KeyedTable] into LMDB or RocksDB, with each row as one value.
public final class KeyValueStores {
  private static final long MAP_BYTES = 1L << 36;

  private interface Store {
    void put(ByteBuffer key, ByteBuffer value) throws RocksDBException;
  }

  private KeyValueStores() {}

  public static ByteBuffer newBuffer() {
    return ByteBuffer.allocateDirect(KeyedTable.MOST_BYTES).order(ByteOrder.LITTLE_ENDIAN);
  }

  /// With no lock, which is its quickest.
  public static Env<ByteBuffer> openLmdb(Path file) {
    return Env.create()
        .setMapSize(MAP_BYTES)
        .open(file.toFile(), EnvFlags.MDB_NOSUBDIR, EnvFlags.MDB_NOLOCK, EnvFlags.MDB_NOSYNC);
  }

  public static Dbi<ByteBuffer> rowsOf(Env<ByteBuffer> lmdb) {
    return lmdb.openDbi((byte[]) null);
  }

  static void writeLmdb(KeyedTable table, double scale, Path file) throws IOException {
    try (Env<ByteBuffer> lmdb = openLmdb(file)) {
      Dbi<ByteBuffer> rows = rowsOf(lmdb);
      try (Txn<ByteBuffer> transaction = lmdb.txnWrite()) {
        load(table, scale, (key, value) -> rows.put(transaction, key, value));
        transaction.commit();
      }
    }
  }

  /// Uncompressed, with a Bloom filter and a hash index in each block. The caller closes the
  /// result.
  public static Options rocksOptions(Cache cache) {
    BlockBasedTableConfig blocks =
        new BlockBasedTableConfig()
            .setBlockCache(cache)
            .setFilterPolicy(new BloomFilter(10))
            .setDataBlockIndexType(DataBlockIndexType.kDataBlockBinaryAndHash);
    return new Options()
        .setCreateIfMissing(true)
        .setCompressionType(CompressionType.NO_COMPRESSION)
        .setTableFormatConfig(blocks);
  }

  static void writeRocksDb(KeyedTable table, double scale, Path folder) throws IOException {
    RocksDB.loadLibrary();
    try (Cache cache = new LRUCache(1 << 20);
        Options options = rocksOptions(cache);
        RocksDB rocks = RocksDB.open(options, folder.toString());
        org.rocksdb.WriteOptions unlogged = new org.rocksdb.WriteOptions()) {
      unlogged.setDisableWAL(true);
      load(table, scale, (key, value) -> rocks.put(unlogged, key, value));
      rocks.compactRange();
    } catch (RocksDBException e) {
      throw new IOException(e);
    }
  }

  private static void load(KeyedTable table, double scale, Store store) throws IOException {
    ByteBuffer key = newBuffer();
    ByteBuffer value = newBuffer();
    StringBuilder text = new StringBuilder();
    try {
      for (long row = 0; row < KeyedTable.rowCount(scale); row++) {
        store.put(table.key(row, text, key), table.value(row, value));
      }
    } catch (RocksDBException e) {
      throw new IOException(e);
    }
  }
}
