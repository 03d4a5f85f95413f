package dev.eddy;

import static java.util.Objects.requireNonNull;

import dev.eddy.error.CancelledException;
import dev.eddy.exec.Wakeup;
import dev.eddy.exec.Worker;
import dev.eddy.exec.eval.parameter.Parameters;
import dev.eddy.exec.observe.Tracker;
import dev.eddy.exec.observe.Tracker.Outcome;
import dev.eddy.exec.pipeline.Execution;
import dev.eddy.exec.pipeline.Step;
import dev.eddy.memory.batch.ChunkView;
import org.jspecify.annotations.Nullable;

/// The life of a cursor's executions: starting, stepping, waiting, cancelling and closing.
///
/// Its monitor is held for each call that touches memory, so that closing waits for it.
final class Driver {
  private enum State {
    IDLE,
    RUNNING,
    DONE,
    FREED
  }

  private static final long NO_TIMEOUT = 0;

  final Wakeup wakeup = new Wakeup();
  final Worker worker;
  final ChunkView view;
  private final Query query;
  private final @Nullable Tracker tracker;
  private final Runnable afterFreeing;
  private volatile boolean cancelled;
  private volatile boolean closed;

  private Runner runner;

  /// Whether [#runner] has a reference to its snapshot, as those of a [TableRef] do.
  private boolean holdsSnapshot;

  /// For the table that the query's [TableRef] is swapping in. It has a reference too.
  private @Nullable Runner offered;

  /// For the latest table that has been swapped in, while an execution still runs on an older one.
  private @Nullable Runner accepted;

  private @Nullable Execution execution;
  private State state = State.IDLE;
  private boolean stepping;
  private long timeoutNanos = NO_TIMEOUT;
  private boolean hasDeadline;
  private long deadline;

  /// The thread that may be reading the batch.
  private @Nullable Thread reader;

  /// @param tracker null for work that is not the user's own
  Driver(Query query, Parameters parameters, @Nullable Tracker tracker, Runnable afterFreeing) {
    this.query = query;
    this.tracker = tracker;
    this.afterFreeing = afterFreeing;
    Engine engine = query.table().engine;
    worker = new Worker(engine.settings, parameters.memory(), parameters, wakeup);
    worker.onRelease(parameters::release);
    view = engine.batches.newView(query.statement.schema());
    runner = new Runner(query.statement, query.version(), worker, view);
  }

  /// Lets executions outlast their table. Call it once, when the cursor has been listed.
  synchronized void holdSnapshot() {
    if (!closed) {
      runner.version.table().snapshot.retain();
      holdsSnapshot = true;
    }
  }

  /// Builds pipelines for the next table on this thread, without holding up the cursor's own.
  void offer(Version next) {
    Runner model;
    synchronized (this) {
      model = runner;
    }
    Runner built = model.moveTo(next);
    synchronized (this) {
      if (!closed) {
        next.table().snapshot.retain();
        offered = built;
      }
    }
  }

  /// Takes up the offer if its table has become current, and otherwise drops it.
  synchronized void settleOffer() {
    followSwap();
    drop(offered);
    offered = null;
  }

  private void followSwap() {
    if (offered != null && offered.version.table() == query.table()) {
      drop(accepted);
      accepted = offered;
      offered = null;
    }
    if (accepted != null && state != State.RUNNING) {
      Runner old = runner;
      runner = accepted;
      accepted = null;
      drop(old);
    }
  }

  private static void drop(@Nullable Runner old) {
    if (old == null) {
      return;
    }
    old.worker.release();
    try {
      old.version.table().snapshot.release();
    } catch (RuntimeException e) {
      // An old table's source failed to close, which is no fault of the request at hand.
      Thread thread = Thread.currentThread();
      thread.getUncaughtExceptionHandler().uncaughtException(thread, e);
    }
  }

  synchronized void setTimeout(long nanos) {
    checkUsable();
    timeoutNanos = nanos;
  }

  /// Abandons any execution, and returns the pipelines of the current table. The caller holds the
  /// monitor, as for the next two methods.
  Runner abandon() {
    checkUsable();
    stop(Outcome.ABANDONED);
    return runner;
  }

  /// Has the steps that follow go to `started`.
  void run(Execution started) {
    execution = started;
    state = State.RUNNING;
    hasDeadline = timeoutNanos != NO_TIMEOUT;
    deadline = hasDeadline ? System.nanoTime() + timeoutNanos : 0;
    if (tracker != null) {
      tracker.started();
    }
  }

  /// Forgets a cancellation of earlier executions.
  void uncancel() {
    cancelled = false;
  }

  void checkUsable() {
    if (stepping) {
      throw new IllegalStateException(
          "a cursor cannot be used from its own callback; schedule the call instead");
    }
    if (closed) {
      free();
      throw new IllegalStateException("the cursor is closed");
    }
  }

  /// The read that a callback was promised for may never be heard of again.
  void wakeIfWaiting() {
    if (wakeup.isArmed()) {
      wakeup.signal();
    }
  }

  /// Takes a step, and if that must wait, waits.
  Step stepOrWait() {
    if (Thread.currentThread().isInterrupted()) {
      cancelled = true;
    }
    Step step = step();
    if (step == Step.WAITING && hasDeadline) {
      wakeup.await(deadline);
    } else if (step == Step.WAITING) {
      wakeup.await();
    }
    return step;
  }

  synchronized Step step() {
    // Cleared first, so that a cancellation is either seen below or ends the wait that follows.
    wakeup.clear();
    if (closed && state == State.RUNNING && !stepping) {
      free();
      throw new CancelledException(
          "the execution was cancelled by closing its cursor, query, table or engine");
    }
    checkUsable();
    if (state == State.IDLE) {
      throw new IllegalStateException(
          "there is no execution under way: call execute or take first");
    }
    return state == State.DONE ? Step.FINISHED : stepExecution();
  }

  private Step stepExecution() {
    stepping = true;
    reader = Thread.currentThread();
    Outcome outcome = Outcome.FAILED;
    try {
      if (cancelled) {
        outcome = Outcome.CANCELLED;
        throw new CancelledException("the execution was cancelled");
      }
      if (hasDeadline && System.nanoTime() - deadline >= 0) {
        outcome = Outcome.TIMED_OUT;
        throw new CancelledException(
            "the execution passed its deadline. Raise the cursor's timeout");
      }
      Step step = requireNonNull(execution).step();
      outcome = step == Step.FINISHED ? Outcome.FINISHED : null;
      return step;
    } finally {
      stepping = false;
      if (outcome != null) {
        stop(outcome);
      }
    }
  }

  private void stop(Outcome outcome) {
    end(outcome);
    state = outcome == Outcome.FINISHED ? State.DONE : State.IDLE;
    followSwap();
  }

  private void end(Outcome outcome) {
    Execution ended = execution;
    if (ended != null) {
      execution = null;
      ended.stop();
      if (tracker != null) {
        tracker.ended(outcome, runner.version.table().data.name(), worker);
      }
    }
  }

  boolean isClosed() {
    return closed;
  }

  void cancel() {
    cancelled = true;
    wakeup.signal();
  }

  void close() {
    closed = true;
    synchronized (this) {
      if (!stepping && (!view.isBound() || reader == Thread.currentThread())) {
        boolean runningElsewhere = state == State.RUNNING && reader != Thread.currentThread();
        free();
        // Its driver is then told that it was cancelled, and not that it made a mistake.
        state = runningElsewhere ? State.RUNNING : State.FREED;
      } else if (!stepping && execution != null) {
        execution.halt();
      }
    }
    wakeup.signal();
  }

  /// Gives all memory back. No thread is reading the batch, or the engine is closing.
  void free() {
    closed = true;
    synchronized (this) {
      end(Outcome.ABANDONED);
      state = State.FREED;
      worker.release();
      drop(offered);
      drop(accepted);
      offered = null;
      accepted = null;
      if (holdsSnapshot) {
        holdsSnapshot = false;
        drop(runner);
      } else {
        runner.worker.release();
      }
    }
    afterFreeing.run();
  }
}
