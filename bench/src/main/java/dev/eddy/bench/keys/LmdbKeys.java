package dev.eddy.bench.keys;

import dev.eddy.bench.checksum.Tally;
import dev.eddy.bench.data.KeyValueStores;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import org.lmdbjava.CursorIterable;
import org.lmdbjava.Dbi;
import org.lmdbjava.Env;
import org.lmdbjava.Txn;

/// LMDB, which lends each value from its mapped file. Each request renews one read transaction.
public final class LmdbKeys extends StoreKeys {
  private final Env<ByteBuffer> lmdb;
  private final Dbi<ByteBuffer> rows;
  private final Txn<ByteBuffer> transaction;

  public LmdbKeys(KeyLookup lookup, Path file, double scale) {
    super(lookup, scale);
    lmdb = KeyValueStores.openLmdb(file);
    rows = KeyValueStores.rowsOf(lmdb);
    transaction = lmdb.txnRead();
    // So that no request pays for mapping a page.
    try (CursorIterable<ByteBuffer> all = rows.iterate(transaction)) {
      all.forEach(entry -> add(entry.val(), new Tally()));
    }
    transaction.reset();
  }

  @Override
  public void run(Tally tally) {
    transaction.renew();
    for (ByteBuffer key : keys) {
      add(rows.get(transaction, key), tally);
    }
    transaction.reset();
  }

  @Override
  public void close() {
    transaction.close();
    lmdb.close();
  }
}
