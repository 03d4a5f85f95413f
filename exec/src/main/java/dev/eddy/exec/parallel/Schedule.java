package dev.eddy.exec.parallel;

import dev.eddy.exec.context.Wakeup;
import dev.eddy.exec.pipeline.Step;
import dev.eddy.memory.Monitors;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/// Cuts rows into morsels, deals them to a ring of tasks, and has the driver and its helpers take
/// turns at those. The driver uses the tasks' results in row order, so the ring bounds how far the
/// others get ahead.
///
/// No thread waits for another: a helper with nothing to do returns, and the driver submits it
/// again when there is. Its methods are for the driver, the thread that steps the cursor.
final class Schedule {
  /// What the driver should do next.
  enum Turn {
    /// Use the head's next output, and then call [#outputUsed].
    OUTPUT,
    /// Use whatever else the head's morsel left, and then call [#retire].
    END,
    /// Call again.
    AGAIN,
    /// Call again after a signal.
    WAIT,
    /// Every morsel has been retired.
    DONE
  }

  private final WorkerPool workers;
  private final Wakeup driver;
  private final ScanTask[] ring;
  private final Recruiter recruiter;
  private final BooleanSupplier atRest = this::isAtRest;

  // Guarded by this. The morsels numbered from `head` up to `tail` are in the ring.
  private long head;
  private long tail;
  private long nextRow;
  private long endRow;
  private long morselRows;
  private boolean running;
  private boolean driverWaits;

  /// The helpers that have been submitted and have not ended, whichever execution that was for.
  private int helpers;

  private boolean refused;

  Schedule(WorkerPool workers, Wakeup driver, List<ScanTask> tasks) {
    this.workers = workers;
    this.driver = driver;
    recruiter = new Recruiter(workers, this::help, this::giveUp);
    ring = tasks.toArray(ScanTask[]::new);
    for (ScanTask task : ring) {
      task.wakeup().setCallback(this::readEnded);
    }
  }

  /// Starts on a range of rows. The schedule is new, or has been halted.
  synchronized void start(long begin, long end, long morselRows) {
    head = 0;
    tail = 0;
    nextRow = begin;
    endRow = end;
    this.morselRows = morselRows;
    running = true;
    driverWaits = false;
    refused = false;
  }

  /// Has later morsels end at multiples of `rows`.
  synchronized void setMorselRows(long rows) {
    morselRows = rows;
  }

  /// The position, among the tasks given, of the one that holds the earliest rows.
  int head() {
    return (int) (head % ring.length);
  }

  private ScanTask task(long morsel) {
    return ring[(int) (morsel % ring.length)];
  }

  /// Says what the head has for the driver. If it has nothing, this takes one step of some task.
  Turn turn() {
    Turn turn;
    ScanTask mine = null;
    int wanted;
    synchronized (this) {
      turn = news();
      if (turn == Turn.AGAIN) {
        mine = take(null);
        turn = mine == null ? Turn.WAIT : turn;
      }
      driverWaits = turn == Turn.WAIT;
      wanted = enlist();
    }
    try {
      recruiter.recruit(wanted);
      if (mine != null) {
        mine.advance();
      }
    } finally {
      if (mine != null) {
        putBack(mine);
      }
    }
    return turn;
  }

  /// Keeps the helpers at work while the driver has rows of its own.
  void recruit() {
    recruiter.recruit(enlist());
  }

  /// Counts in the helpers that should be submitted now, and returns their number.
  private synchronized int enlist() {
    int wanted = refused ? 0 : Math.min(workers.parallelism() - 1, available()) - waitingHelpers();
    wanted = Math.clamp(wanted, 0, workers.parallelism() - 1 - helpers);
    helpers += wanted;
    return wanted;
  }

  private Turn news() {
    if (head == tail) {
      return nextRow < endRow ? Turn.AGAIN : Turn.DONE;
    }
    ScanTask first = task(head);
    return first.taken < first.made ? Turn.OUTPUT : first.finished ? Turn.END : Turn.AGAIN;
  }

  synchronized void outputUsed() {
    task(head).taken++;
  }

  /// Frees the head for another morsel.
  synchronized void retire() {
    head++;
  }

  private boolean canOpen() {
    return tail - head < ring.length && nextRow < endRow;
  }

  /// How many more threads could be working now.
  private int available() {
    long count = Math.min(ring.length - (tail - head), Math.ceilDiv(endRow - nextRow, morselRows));
    for (long morsel = head; morsel < tail; morsel++) {
      count += task(morsel).canRun() ? 1 : 0;
    }
    return running ? (int) count : 0;
  }

  /// The helpers that will look for a task without being asked again.
  private int waitingHelpers() {
    int count = helpers;
    for (long morsel = head; morsel < tail; morsel++) {
      Thread owner = task(morsel).owner;
      count -= owner != null && owner != Thread.currentThread() ? 1 : 0;
    }
    return count;
  }

  /// Takes `last` if it can go on, since its data is in this core's cache; or else the earliest.
  private @Nullable ScanTask take(@Nullable ScanTask last) {
    ScanTask chosen = null;
    for (long morsel = tail - 1; morsel >= head && (last == null || chosen != last); morsel--) {
      chosen = task(morsel).canRun() ? task(morsel) : chosen;
    }
    if (!running || (chosen == null && !canOpen())) {
      return null;
    }
    chosen = chosen == null ? open() : chosen;
    chosen.owner = Thread.currentThread();
    chosen.drained = chosen.taken == chosen.made;
    return chosen;
  }

  private ScanTask open() {
    ScanTask task = task(tail++);
    task.begin = nextRow;
    nextRow += Math.min(endRow - nextRow, morselRows - nextRow % morselRows);
    task.end = nextRow;
    task.opened = false;
    task.finished = false;
    task.full = false;
    task.failure = null;
    task.made = 0;
    task.taken = 0;
    task.outcome = Step.PROGRESS;
    task.wakeup().reset();
    return task;
  }

  private synchronized void putBack(ScanTask task) {
    task.owner = null;
    task.made += task.outcome == Step.OUTPUT ? 1 : 0;
    task.finished = task.outcome == Step.FINISHED;
    task.full = task.isFull();
    if (task.failure != null) {
      // No row after it will be wanted from a task.
      nextRow = endRow;
    }
    if (!running) {
      notifyAll();
    }
  }

  /// Does without some helpers, and asks for no more in this execution.
  private synchronized void giveUp(int count) {
    helpers -= count;
    refused = true;
  }

  private void help() {
    long deadline = System.nanoTime() + Recruiter.SLICE_NANOS;
    for (ScanTask task = next(null, true);
        task != null;
        task = next(task, System.nanoTime() - deadline < 0)) {
      WorkerPool.setHelping(true);
      task.advance();
      WorkerPool.setHelping(false);
    }
  }

  /// Puts a helper's task back, and takes its next one; with null, the helper has left.
  private @Nullable ScanTask next(@Nullable ScanTask last, boolean staying) {
    synchronized (this) {
      if (last != null) {
        putBack(last);
      }
      helpers -= staying ? 0 : 1;
      boolean worthWaking =
          running ? news() != Turn.AGAIN || available() > (staying ? 1 : 0) : isAtRest();
      if (!driverWaits || !worthWaking) {
        return staying ? takeOrLeave(last) : null;
      }
      driverWaits = false;
    }
    // No task is held here, since this runs the user's callback, which may close the cursor.
    driver.signal();
    return staying ? takeOrLeave(last) : null;
  }

  private synchronized @Nullable ScanTask takeOrLeave(@Nullable ScanTask last) {
    ScanTask task = take(last);
    helpers -= task == null ? 1 : 0;
    return task;
  }

  /// Runs on whichever thread ended a read that a task waits for.
  private void readEnded() {
    synchronized (this) {
      // A thread within a step looks at every task when it puts its own back.
      if (!driverWaits || isHeldBy(Thread.currentThread())) {
        return;
      }
      driverWaits = false;
    }
    driver.signal();
  }

  private boolean isHeldBy(Thread thread) {
    boolean held = false;
    for (ScanTask task : ring) {
      held |= task.owner == thread;
    }
    return held;
  }

  private boolean isAtRest() {
    boolean resting = true;
    for (ScanTask task : ring) {
      resting &= task.owner == null;
    }
    return resting;
  }

  /// Lets no step start, and returns whether none is under way. If one is, the driver is signalled
  /// when the last has ended.
  synchronized boolean tryHalt() {
    running = false;
    driverWaits = !isAtRest();
    return !driverWaits;
  }

  /// Lets no step start, and waits for those under way. Any thread that stands in for the driver
  /// may call it.
  synchronized void halt() {
    running = false;
    driverWaits = false;
    if (isHeldBy(Thread.currentThread())) {
      throw new IllegalStateException(
          "a cursor cannot be used from a callback of its own reads; schedule the call instead");
    }
    Monitors.awaitUninterruptibly(this, atRest);
  }
}
