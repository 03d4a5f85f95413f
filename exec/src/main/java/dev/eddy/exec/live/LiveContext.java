package dev.eddy.exec.live;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.error.EddyIoException;
import dev.eddy.exec.engine.Engine;
import dev.eddy.io.store.Store;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.kernel.Kernels;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.plan.bind.TableQuery;
import dev.eddy.table.ColumnPath;
import dev.eddy.table.index.KeyColumns;
import dev.eddy.table.live.LiveSchema;
import dev.eddy.table.tail.TailChunk;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/// What the pieces of one live table share. Thread-safe.
final class LiveContext {
  private static final long MOST_SEAL_BYTES = 64 << 20;

  final Engine engine;
  final Store store;
  final LiveSchema schema;
  final MemoryAccount memory;
  final TailChunk.Format tailFormat;
  final List<ColumnPath> columns;

  /// Null unless the table has a key.
  final @Nullable KeyColumns key;

  /// Held for a commit, and for any change to the list of parts. It is fair, so that a busy writer
  /// cannot keep the background work out.
  final ReentrantLock lock = new ReentrantLock(true);

  /// The next number for a log or a part.
  final AtomicLong numbers = new AtomicLong();

  /// The numbers of the parts that are being written or may be read, which clean-up leaves alone.
  final Set<Long> inUse = ConcurrentHashMap.newKeySet();

  private final long sealBytes;

  /// @param sealBytes see [LiveSettings]
  LiveContext(Engine engine, Store store, LiveSchema schema, long sealBytes) {
    this.engine = engine;
    this.store = store;
    this.schema = schema;
    this.sealBytes = sealBytes;
    memory = engine.pool.account(MemoryAccount.Purpose.TABLES, "the live table " + store.name());
    tailFormat = schema.tailFormat();
    columns = TableQuery.allColumns(schema.columns());
    key =
        schema.isKeyed() ? new KeyColumns(schema.key().stream().map(columns::get).toList()) : null;
  }

  /// A table has up to three tails of this size, and a sort of one.
  long sealBytes() {
    return sealBytes > 0
        ? sealBytes
        : Math.min(
            MOST_SEAL_BYTES, engine.pool.limit() / Math.max(32, 8 * engine.liveTables.get()));
  }

  /// Runs a change under the table's lock.
  void locked(Runnable change) {
    lock.lock();
    try {
      change.run();
    } finally {
      lock.unlock();
    }
  }

  Workspace newWorkspace() {
    return new Workspace(new Scratch(memory), new Kernels(engine.settings.kernels()));
  }

  /// @param action what could not be done, such as "commit to"
  EddyIoException failure(String action, IOException cause) {
    return failure(action, store, cause);
  }

  static EddyIoException failure(String action, Store store, IOException cause) {
    String why =
        cause instanceof NoSuchFileException
            ? cause.getMessage() + " is missing"
            : cause instanceof FileSystemException ? cause.toString() : cause.getMessage();
    return new EddyIoException(
        "cannot %s the live table %s: %s".formatted(action, store.name(), why), cause);
  }
}
