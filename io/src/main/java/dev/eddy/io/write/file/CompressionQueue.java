package dev.eddy.io.write.file;

import static java.util.Objects.requireNonNull;

import dev.eddy.encodings.compress.CompressionTables;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.Monitors;
import dev.eddy.memory.OwnCompilation;
import java.util.ArrayDeque;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/// The chunks of one file that helpers may compress while the writer takes more rows.
///
/// Jobs are written in the order in which they were added, so the file is the same whoever
/// compresses them. The writer compresses them itself whenever it would otherwise wait, so they all
/// get done even if no helper comes. The methods are for the writer, and never call its sink.
final class CompressionQueue {
  /// Handing over a smaller chunk takes about as long as compressing it.
  private static final long MIN_SHARED_BYTES = 16 * 1024;

  /// Columns of one width fill at the same row, so jobs come in bursts.
  private static final int JOBS_PER_THREAD = 8;

  /// A helper then returns, so that a long write does not keep a shared thread to itself.
  private static final long SLICE_NANOS = 20_000_000;

  private final CompressionSlots slots;
  private final Helpers helpers;
  private final Supplier<Workspace> newWorkspace;
  private final Runnable helper = this::help;
  private final BooleanSupplier firstIsCompressed = this::isFirstCompressed;

  // For the writer's thread. An idle workspace holds no memory.
  private final ArrayDeque<CompressionJob> unwritten = new ArrayDeque<>(0);
  private final ArrayDeque<Workspace> idleWorkspaces = new ArrayDeque<>(0);
  private long unwrittenBytes;
  private boolean wasRefused;

  private volatile boolean hasJobs;

  // Guarded by this, as is each job's `compressed`.
  private final ArrayDeque<CompressionJob> waiting = new ArrayDeque<>(0);
  private int runningJobs;

  /// The helpers that have been submitted and have not ended.
  private int enlisted;

  CompressionQueue(CompressionSlots slots, Helpers helpers, Supplier<Workspace> newWorkspace) {
    this.slots = slots;
    this.helpers = helpers;
    this.newWorkspace = newWorkspace;
  }

  /// Any thread may ask.
  boolean hasJobs() {
    return hasJobs;
  }

  /// Takes a job of about `bytes` bytes before compression, and keeps all its jobs within
  /// `maxBytes`. Returns false if the writer had better do it at once.
  boolean offer(CompressionJob job, long bytes, long maxBytes) {
    if (helpers.count() == 0
        || wasRefused
        || bytes >= maxBytes
        || (bytes < MIN_SHARED_BYTES && !hasJobs)) {
      return false;
    }
    while (unwrittenBytes + bytes > maxBytes
        || unwritten.size() == JOBS_PER_THREAD * (helpers.count() + 1)) {
      writeFirst();
    }
    job.workspace = idleWorkspaces.isEmpty() ? newWorkspace.get() : idleWorkspaces.removeLast();
    job.bytes = bytes;
    unwritten.addLast(job);
    unwrittenBytes += bytes;
    hasJobs = true;
    synchronized (this) {
      job.compressed = false;
      waiting.addLast(job);
    }
    recruit();
    return true;
  }

  /// Writes the jobs that are ready, without waiting, and replaces helpers that have left.
  void poll() {
    while (hasJobs && isFirstCompressed()) {
      writeFirst();
    }
    if (hasJobs) {
      recruit();
    }
  }

  /// Writes `job`, if it is in the queue, and those before it.
  void finish(CompressionJob job) {
    while (job.isQueued()) {
      writeFirst();
    }
  }

  void finishAll() {
    while (hasJobs) {
      writeFirst();
    }
  }

  /// Writes the earliest job once it is compressed, or throws what compressing it threw.
  private void writeFirst() {
    while (!isFirstCompressed()) {
      recruit();
      if (!compressNext(slots.acquire(WriteBudget.PROCESSORS))) {
        synchronized (this) {
          Monitors.awaitUninterruptibly(this, firstIsCompressed);
        }
      }
    }
    CompressionJob job = unwritten.getFirst();
    if (job.failure != null) {
      throw OwnCompilation.rethrow(job.failure);
    }
    job.write();
    removeFirst();
  }

  private void removeFirst() {
    CompressionJob job = unwritten.removeFirst();
    Workspace workspace = requireNonNull(job.workspace);
    workspace.scratch().release();
    idleWorkspaces.addLast(workspace);
    job.workspace = null;
    unwrittenBytes -= job.bytes;
    hasJobs = !unwritten.isEmpty();
  }

  private synchronized boolean isFirstCompressed() {
    return unwritten.getFirst().compressed;
  }

  private void recruit() {
    while (!wasRefused && enlist()) {
      wasRefused = !helpers.submit().test(helper);
    }
  }

  /// Counts one more helper as submitted, if it would find work.
  private synchronized boolean enlist() {
    boolean wanted =
        !waiting.isEmpty() && enlisted < Math.min(waiting.size() + runningJobs, helpers.count());
    enlisted += wanted ? 1 : 0;
    return wanted;
  }

  /// A helper never waits for a slot or a job. It leaves, and the writer asks again.
  private void help() {
    long deadline = System.nanoTime() + SLICE_NANOS;
    try {
      CompressionTables tables;
      do {
        tables = slots.tryAcquire(WriteBudget.PROCESSORS);
      } while (tables != null && compressNext(tables) && System.nanoTime() - deadline < 0);
    } finally {
      synchronized (this) {
        enlisted--;
      }
    }
  }

  /// Compresses the earliest job that no thread has taken, and gives back the slot of `tables`.
  /// Returns false if there was no such job.
  private boolean compressNext(CompressionTables tables) {
    CompressionJob job;
    synchronized (this) {
      job = waiting.pollFirst();
      runningJobs += job == null ? 0 : 1;
    }
    if (job == null) {
      slots.release(tables);
      return false;
    }
    try {
      job.compressWith(requireNonNull(job.workspace), tables);
    } catch (RuntimeException | Error e) {
      job.failure = e;
    } finally {
      synchronized (this) {
        job.compressed = true;
        runningJobs--;
        notifyAll();
      }
      slots.release(tables);
    }
    return true;
  }

  /// Drops the jobs, after waiting for those under way, and frees their scratch memory. A helper
  /// that comes later finds nothing to do.
  void release() {
    synchronized (this) {
      waiting.clear();
      Monitors.awaitUninterruptibly(this, () -> runningJobs == 0);
    }
    while (!unwritten.isEmpty()) {
      removeFirst();
    }
  }
}
