package dev.eddy.exec.parallel;

import static java.util.Objects.requireNonNull;

import dev.eddy.exec.context.Wakeup;
import dev.eddy.exec.pipeline.Step;
import dev.eddy.memory.Monitors;
import dev.eddy.memory.OwnCompilation;
import java.util.Arrays;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/// A short queue of jobs that never wait, whose results the driver uses in order. The driver and
/// its helpers take turns at them, so they all get done even if no helper comes.
///
/// A helper with nothing to do returns, as in [Schedule]. The methods are for the driver.
public final class OrderedJobs {
  /// Work that any thread may do, one at a time.
  public interface Job {
    /// Does a bounded part of it, and returns whether it is done.
    boolean advance();
  }

  /// With two, a thread has other work while a result waits for the driver.
  private static final int JOBS_PER_THREAD = 2;

  private static final class Slot {
    @Nullable Job job;
    boolean taken;

    // Written by whoever has taken it.
    boolean done;
    @Nullable Throwable failure;

    void advance() {
      try {
        done = requireNonNull(job).advance();
      } catch (RuntimeException | Error e) {
        failure = e;
        done = true;
      }
    }
  }

  private final @Nullable Recruiter recruiter;
  private final Wakeup driver;
  private final int mostHelpers;
  private final Slot[] ring;
  private final BooleanSupplier atRest = this::isAtRest;

  // Guarded by this. The jobs numbered from `head` up to `tail` are in the ring.
  private long head;
  private long tail;
  private boolean running;
  private boolean shares;
  private boolean driverWaits;

  /// The helpers that have been submitted and have not ended, whichever execution that was for.
  private int helpers;

  /// @param workers null if the driver is to do all the work
  /// @param driver signalled when it is worth calling again after WAITING
  public OrderedJobs(@Nullable WorkerPool workers, Wakeup driver) {
    recruiter = workers == null ? null : new Recruiter(workers, this::help, this::giveUp);
    this.driver = driver;
    mostHelpers = workers == null ? 0 : workers.parallelism() - 1;
    ring = new Slot[mostHelpers == 0 ? 1 : JOBS_PER_THREAD * (mostHelpers + 1)];
    Arrays.setAll(ring, _ -> new Slot());
  }

  /// The most jobs that may have been added and not retired.
  public int capacity() {
    return ring.length;
  }

  /// Forgets any jobs. It is new, has been halted, or has had all its jobs retired.
  ///
  /// @param shares whether to ask for helpers
  public synchronized void start(boolean shares) {
    this.shares = shares;
    head = 0;
    tail = 0;
    running = true;
    driverWaits = false;
  }

  private Slot slot(long number) {
    return ring[(int) (number % ring.length)];
  }

  public void add(Job job) {
    int wanted;
    synchronized (this) {
      Slot slot = slot(tail++);
      slot.job = job;
      slot.done = false;
      slot.failure = null;
      wanted = enlist();
    }
    if (recruiter != null) {
      recruiter.recruit(wanted);
    }
  }

  /// Answers OUTPUT if the earliest job is done, or throws what that threw. Otherwise it takes one
  /// step of some job, or answers WAITING if helpers have them all. There must be a job.
  public Step next() {
    Slot mine;
    synchronized (this) {
      Slot first = slot(head);
      if (!first.taken && first.done) {
        if (first.failure != null) {
          throw OwnCompilation.rethrow(first.failure);
        }
        return Step.OUTPUT;
      }
      mine = take(null);
      driverWaits = mine == null;
    }
    if (mine == null) {
      return Step.WAITING;
    }
    mine.advance();
    putBack(mine);
    return Step.PROGRESS;
  }

  /// Drops the earliest job, which is done.
  public synchronized void retire() {
    head++;
  }

  private boolean isAtRest() {
    boolean resting = true;
    for (Slot slot : ring) {
      resting &= !slot.taken;
    }
    return resting;
  }

  /// Counts as submitted the helpers that would find work, and returns how many they are.
  private int enlist() {
    int unfinished = 0;
    for (long number = head; number < tail; number++) {
      unfinished += slot(number).taken || !slot(number).done ? 1 : 0;
    }
    int wanted = shares ? Math.max(0, Math.min(unfinished, mostHelpers) - helpers) : 0;
    helpers += wanted;
    return wanted;
  }

  /// Takes `last` if it is not done, since its data is in this core's cache; or else the earliest.
  private @Nullable Slot take(@Nullable Slot last) {
    Slot chosen = null;
    for (long number = tail - 1; running && number >= head; number--) {
      Slot slot = slot(number);
      if (!slot.taken && !slot.done && (chosen == null || chosen != last)) {
        chosen = slot;
      }
    }
    if (chosen != null) {
      chosen.taken = true;
    }
    return chosen;
  }

  private synchronized void putBack(Slot slot) {
    slot.taken = false;
    if (!running) {
      notifyAll();
    }
  }

  /// Does without some helpers, and asks for no more until the next start.
  private synchronized void giveUp(int count) {
    helpers -= count;
    shares = false;
  }

  private void help() {
    long deadline = System.nanoTime() + Recruiter.SLICE_NANOS;
    for (Slot slot = takeOrLeave(null, true);
        slot != null;
        slot = swap(slot, System.nanoTime() - deadline < 0)) {
      slot.advance();
    }
  }

  /// Puts a helper's job back, and takes its next one; with null, the helper has left.
  private @Nullable Slot swap(Slot last, boolean staying) {
    synchronized (this) {
      putBack(last);
      if (!driverWaits || !(running ? last.done || !staying : isAtRest())) {
        return takeOrLeave(last, staying);
      }
      driverWaits = false;
    }
    // No job is held here, since this runs the user's callback, which may close the cursor.
    driver.signal();
    return takeOrLeave(null, staying);
  }

  private synchronized @Nullable Slot takeOrLeave(@Nullable Slot last, boolean staying) {
    Slot slot = staying ? take(last) : null;
    helpers -= slot == null ? 1 : 0;
    return slot;
  }

  /// Lets no step start, and returns whether none is under way. If one is, the driver is signalled
  /// when the last has ended.
  public synchronized boolean tryHalt() {
    running = false;
    driverWaits = !isAtRest();
    return !driverWaits;
  }

  /// Lets no step start, and waits for those under way. Any thread that stands in for the driver
  /// may call it.
  public synchronized void halt() {
    running = false;
    driverWaits = false;
    Monitors.awaitUninterruptibly(this, atRest);
  }
}
