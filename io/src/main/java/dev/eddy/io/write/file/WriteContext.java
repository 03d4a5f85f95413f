package dev.eddy.io.write.file;

import dev.eddy.encodings.compress.CompressionTables;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.MemoryAccount;

/// What the columns of one file share. It is for the writer's thread, but a job on any thread may
/// read the settings and the budget.
final class WriteContext {
  private final WriteSettings settings;
  private final CompressionSlots slots;
  private final CompressionQueue queue;
  private final SegmentWriter segments;

  /// For the jobs that do not go through the queue.
  private final Workspace workspace;

  /// It changes only while the queue is empty.
  private WriteBudget budget;

  WriteContext(
      WriteSettings settings,
      WriteBudget budget,
      Workspace workspace,
      CompressionSlots slots,
      CompressionQueue queue,
      SegmentWriter segments) {
    this.settings = settings;
    this.budget = budget;
    this.workspace = workspace;
    this.slots = slots;
    this.queue = queue;
    this.segments = segments;
  }

  WriteSettings settings() {
    return settings;
  }

  WriteBudget budget() {
    return budget;
  }

  /// Never calls the sink.
  void setBudget(WriteBudget budget) {
    queue.finishAll();
    this.budget = budget;
    workspace.scratch().limitBlockSize(budget.shared() ? budget.columnBytes() : Long.MAX_VALUE);
  }

  CompressionQueue queue() {
    return queue;
  }

  SegmentWriter segments() {
    return segments;
  }

  MemoryAccount memory() {
    return workspace.scratch().memory();
  }

  /// Has `job`, of about `bytes` bytes, done after those before it: in the queue, or else at once.
  void compress(CompressionJob job, long bytes) {
    if (!queue.offer(job, bytes, budget.queuedBytes())) {
      compressNow(job);
    }
    writeOutput();
  }

  /// Does `job` on this thread. It keeps one of the engine's slots until it has taken back the
  /// scratch memory.
  private void compressNow(CompressionJob job) {
    queue.finishAll();
    CompressionTables tables = slots.acquire(budget.compressions());
    try {
      job.compressWith(workspace, tables);
      job.write();
    } finally {
      if (budget.shared()) {
        releaseScratch();
      } else {
        workspace.scratch().reset();
      }
      slots.release(tables);
    }
  }

  /// Writes the output to the sink if there is enough of it.
  void writeOutput() {
    if (segments.out.length() >= budget.outputBytes()) {
      segments.flush();
      if (budget.shared() && segments.out.span().length() > 2 * budget.outputBytes()) {
        segments.out.release();
      }
    }
  }

  void releaseScratch() {
    workspace.scratch().release();
  }
}
