package dev.eddy.exec.engine;

import dev.eddy.exec.parallel.WorkerPool;
import dev.eddy.memory.BufferPool;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/// All the cursors of one engine. It takes memory back from those that are idle, and frees those
/// that their users have dropped. It has no thread: it works when others ask it to. Thread-safe.
final class CursorRegistry implements BufferPool.Reclaimer {
  private static final long BUSY_NANOS = 5_000_000;

  // How long a request that would fail waits for other threads to leave a cursor, and how often it
  // looks. They leave within a step, unless the system has taken their core away.
  private static final long LEAVING_NANOS = 1_000_000_000;
  private static final long POLL_NANOS = 100_000;

  /// What came of asking a cursor for its memory.
  enum Yielded {
    MEMORY,
    NOTHING,
    /// Another thread is about to leave the cursor, which can then be asked again.
    NOT_YET
  }

  /// A cursor's link in the ring of those that have run since they last gave memory up.
  static final class Holder {
    private final @Nullable CursorDriver cursor;

    // Changed under the registry's lock, by a thread inside the cursor's guard.
    private boolean listed;

    // For a thread inside the cursor's guard: its executions since it was listed, counted up to 2,
    // and when the last one ended.
    private int runs;
    private long lastRunNanos;

    // Guarded by the registry.
    private Holder previous = this;
    private Holder next = this;

    Holder(@Nullable CursorDriver cursor) {
      this.cursor = cursor;
    }

    /// For a thread inside the cursor's guard.
    boolean isListed() {
      return listed;
    }

    void executionEnded() {
      runs = Math.min(runs + 1, 2);
      lastRunNanos = System.nanoTime();
    }

    /// Whether the cursor is serving one request after another, and would only take memory back.
    boolean isBusy() {
      return runs == 2 && System.nanoTime() - lastRunNanos < BUSY_NANOS;
    }

    private void unlink() {
      previous.next = next;
      next.previous = previous;
    }

    private void linkBefore(Holder other) {
      previous = other.previous;
      next = other;
      previous.next = this;
      other.previous = this;
    }
  }

  final ReferenceQueue<CursorHandle> dropped = new ReferenceQueue<>();

  /// See [LentBatch].
  final AtomicLong borrowedBytes = new AtomicLong();

  // Guarded by this.
  private final Set<CursorDriver> cursors = new HashSet<>();
  private final Holder ring = new Holder(null);
  private int holders;
  private boolean closed;

  void add(CursorDriver cursor) {
    sweep();
    synchronized (this) {
      if (closed) {
        throw new IllegalStateException("the engine is closed");
      }
      cursors.add(cursor);
    }
  }

  synchronized void remove(CursorDriver cursor) {
    cursors.remove(cursor);
  }

  /// Notes that a cursor is about to take memory. It takes the lock only if that is news.
  void noteHolding(Holder holder) {
    if (!holder.listed) {
      synchronized (this) {
        holder.listed = true;
        holder.linkBefore(ring);
        holders++;
      }
    }
  }

  synchronized void noteEmptied(Holder holder) {
    if (holder.listed) {
      holder.listed = false;
      holder.runs = 0;
      holder.unlink();
      holders--;
    }
  }

  /// Frees the cursors that the collector has found to be dropped. It may wait for a table to
  /// close.
  void sweep() {
    for (Reference<?> found = dropped.poll(); found != null; found = dropped.poll()) {
      ((CursorDriver.HandleReference) found).driver.destroy();
    }
  }

  /// Takes the memory of one cursor: the first that can spare it, of those that took it longest
  /// ago.
  @Override
  public boolean reclaim(long bytes) {
    for (int left = holderCount(); left > 0; left--) {
      CursorDriver cursor = nextInTurn();
      if (cursor != null && cursor.giveWay(false) == Yielded.MEMORY) {
        return true;
      }
    }
    return false;
  }

  private synchronized int holderCount() {
    return holders;
  }

  private synchronized @Nullable CursorDriver nextInTurn() {
    Holder first = ring.next;
    if (first != ring) {
      first.unlink();
      first.linkBefore(ring);
    }
    return first.cursor;
  }

  /// For a request that is about to fail. A dropped cursor is found only by a collection, which a
  /// program with little garbage may not see for hours. So, as the JDK does for direct buffers,
  /// this asks for one; but only if threads have ended with batches out.
  void reclaimAll() {
    List<CursorDriver> all = list();
    boolean suspects = false;
    for (CursorDriver cursor : all) {
      suspects |= cursor.looksDropped();
    }
    if (suspects) {
      System.gc();
    }
    // A helper does not wait, since others may be waiting for it. Its driver can do without it.
    long deadline = System.nanoTime() + (WorkerPool.isHelping() ? 0 : LEAVING_NANOS);
    for (CursorDriver cursor : all) {
      while (cursor.giveWay(true) == Yielded.NOT_YET && System.nanoTime() - deadline < 0) {
        LockSupport.parkNanos(POLL_NANOS);
      }
    }
  }

  private synchronized List<CursorDriver> list() {
    return List.copyOf(cursors);
  }

  /// Admits no more cursors, and returns those that are left.
  synchronized List<CursorDriver> close() {
    closed = true;
    return list();
  }
}
