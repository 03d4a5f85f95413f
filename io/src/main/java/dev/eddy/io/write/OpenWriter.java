package dev.eddy.io.write;

import dev.eddy.io.write.file.FileWriter;
import dev.eddy.io.write.file.WriteBudget;
import dev.eddy.io.write.stage.RowInput;
import dev.eddy.io.write.stage.RowSink;
import dev.eddy.memory.Buffer;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.type.Fields;
import dev.eddy.memory.vector.Vector;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/// One file that is being written. It joins a [RowInput] to a [FileWriter], and keeps both within
/// the share that its [WriterGroup] gives it.
///
/// The input's lock guards the file. Only [#makeRoom] is called without that lock.
public final class OpenWriter {
  /// How long [#makeRoom] sleeps between looks at a busy writer.
  private static final long POLL_NANOS = 100_000;

  private final WriterGroup group;
  private final FileWriter file;
  private final RowArranger arranger;
  private final RowArranger.Output output = this::appendToFile;
  private final MemoryAccount memory;
  private final long leafCount;
  private final RowInput rows;

  /// The pool divides its room among the writers that hold memory, so each holds this from the
  /// start.
  private @Nullable Buffer membership;

  /// The share that the file's budget was made for.
  private long budgetedShare = WriterGroup.UNSHARED;

  /// The last share that the buffers were brought within.
  private volatile long honouredShare = WriterGroup.UNSHARED;

  /// This writer's part of the group's excess. Guarded by this.
  private long excessBytes;

  OpenWriter(
      WriterGroup group,
      Fields columns,
      FileWriter file,
      RowArranger arranger,
      MemoryAccount memory) {
    this.arranger = arranger;
    this.group = group;
    this.file = file;
    this.memory = memory;
    leafCount = file.leafCount();
    rows = new RowInput(columns, new FileRows(), memory);
  }

  public RowInput rows() {
    return rows;
  }

  /// Finishes and publishes the file, and closes the input.
  public void commit() {
    rows.finish(
        () -> {
          followShare(false);
          arranger.finish(output, file);
          file.commit();
        },
        "the writer has been committed");
  }

  void joinPool() {
    membership = memory.allocate(1);
  }

  /// Brings this writer within its share, from any thread. If a call is under way, it waits for
  /// that call to do so, unless the call is in the sink. Never calls the sink, except to close it
  /// after a failure.
  void makeRoom() {
    boolean interrupted = false;
    while ((file.hasQueuedChunks() || mustFlush(group.share(memory)))
        && !file.isInSink()
        && !rows.isUsedByCurrentThread()
        && !rows.tryWhileIdle(() -> followShare(true))) {
      interrupted |= Thread.interrupted();
      LockSupport.parkNanos(POLL_NANOS);
    }
    reportExcess(false);
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private boolean mustFlush(long share) {
    return isWellBelow(share, honouredShare) && memory.bytes() > share;
  }

  /// Shares move a little all the time, and budgets leave room for that.
  private static boolean isWellBelow(long share, long other) {
    return share < other - other / 8;
  }

  /// Makes the budget follow the share, and flushes if the share has fallen below what is held.
  /// Returns whether it flushed.
  private boolean followShare(boolean toMemory) {
    long share = group.share(memory);
    if (isWellBelow(share, budgetedShare) || isWellBelow(budgetedShare, share)) {
      budgetedShare = share;
      file.setBudget(
          share == WriterGroup.UNSHARED
              ? WriteBudget.alone(memory.pool().limit(), leafCount)
              : WriteBudget.within(share, group.size(), leafCount));
    }
    boolean flushes = mustFlush(share);
    if (flushes && toMemory) {
      file.flushToMemory();
    } else if (flushes) {
      file.flush();
    }
    honouredShare = flushes ? share : budgetedShare;
    return flushes;
  }

  /// Tells the group what this writer holds beyond its share. A writer that has just had its turn
  /// to flush reports nothing. What it still holds is its list of segments, and counting that would
  /// shrink the shares, and so make still more segments.
  private synchronized void reportExcess(boolean hasFlushed) {
    long excess = hasFlushed ? 0 : Math.max(memory.bytes() - group.share(memory), 0);
    if (excess != excessBytes) {
      group.addExcess(excess - excessBytes);
      excessBytes = excess;
    }
  }

  private void appendToFile(Vector columns, int count) {
    file.writeDeferred();
    followShare(false);
    file.append(columns, count);
  }

  private final class FileRows implements RowSink {
    @Override
    public long stepBytes() {
      return WriteBudget.stepBytes(memory.pool().limit(), group.share(memory));
    }

    @Override
    public boolean isShortOfMemory() {
      return group.share(memory) != WriterGroup.UNSHARED;
    }

    @Override
    public void append(Vector columns, int count) {
      arranger.append(columns, count, output);
    }

    @Override
    public void endCall() {
      file.writeDeferred();
      // A writer that opens while this one is in its sink passes it by, so look again after a
      // flush.
      boolean flushed;
      do {
        flushed = followShare(false);
      } while (flushed);
      reportExcess(true);
    }

    @Override
    public void close() {
      group.remove(OpenWriter.this);
      try (file) {
        arranger.close();
      } finally {
        if (membership != null) {
          membership.release();
        }
        reportExcess(false);
      }
    }
  }
}
