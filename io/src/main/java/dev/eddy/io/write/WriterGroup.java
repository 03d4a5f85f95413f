package dev.eddy.io.write;

import dev.eddy.io.write.file.CompressionSlots;
import dev.eddy.io.write.file.FileWriter;
import dev.eddy.io.write.file.Helpers;
import dev.eddy.io.write.file.WriteSettings;
import dev.eddy.io.write.sink.WriteTarget;
import dev.eddy.memory.BufferPool;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.kernel.Kernels;
import dev.eddy.memory.type.Fields;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/// The open writers of one engine, and each one's share of the memory limit. Thread-safe.
///
/// A busy writer looks at its share as it goes, and flushes when the share has fallen below what it
/// holds. An idle one cannot, so whoever opens the next writer compresses its rows for it. Only a
/// writer's owner ever writes to its sink, which may block or belong to one thread. The compressed
/// bytes therefore wait in memory for the owner's next call, and count against everyone's share.
public final class WriterGroup {
  /// The share of a writer that has the engine to itself.
  static final long UNSHARED = Long.MAX_VALUE;

  private final BufferPool pool;
  private final Kernels.Mode kernels;
  private final Helpers helpers;
  private final CompressionSlots slots = new CompressionSlots();
  private final Set<OpenWriter> writers = ConcurrentHashMap.newKeySet();

  /// What writers hold beyond their shares, and cannot give back for now.
  private final AtomicLong excessBytes = new AtomicLong();

  /// Held while room is made for a new writer, so that none starts before the room is there.
  private final Object admission = new Object();

  public WriterGroup(BufferPool pool, Kernels.Mode kernels, Helpers helpers) {
    this.pool = pool;
    this.kernels = kernels;
    this.helpers = helpers;
  }

  /// Checks the columns, opens the target, and has the other writers make room.
  ///
  /// @param arranger holds no memory yet. The writer closes it
  public OpenWriter open(
      Fields columns, WriteSettings settings, RowArranger arranger, WriteTarget target) {
    MemoryAccount memory =
        pool.account(MemoryAccount.Purpose.WRITERS, "the writer of " + target.name());
    FileWriter file =
        new FileWriter(columns, settings, memory, kernels, slots, helpers, target.opener());
    OpenWriter writer = new OpenWriter(this, columns, file, arranger, memory);
    try {
      admit(writer);
      return writer;
    } catch (RuntimeException | Error e) {
      try {
        writer.rows().close("the writer could not be opened");
      } catch (RuntimeException alsoFailed) {
        e.addSuppressed(alsoFailed);
      }
      throw e;
    }
  }

  private void admit(OpenWriter writer) {
    synchronized (admission) {
      writer.joinPool();
      writers.add(writer);
      for (OpenWriter other : writers) {
        other.makeRoom();
      }
    }
  }

  void remove(OpenWriter writer) {
    writers.remove(writer);
  }

  int size() {
    return Math.max(writers.size(), 1);
  }

  void addExcess(long bytes) {
    excessBytes.addAndGet(bytes);
  }

  /// What the writer with this account may hold between calls, or [#UNSHARED]. Takes no lock.
  long share(MemoryAccount memory) {
    long fair = memory.fairShare();
    int count = size();
    // A quarter of the limit is what `WriteBudget.alone` buffers.
    if (count == 1 && fair >= pool.limit() / 4) {
      return UNSHARED;
    }
    return Math.max(fair - excessBytes.get() / count, fair / 8);
  }
}
