package dev.eddy.exec.engine;

import static java.util.Objects.requireNonNull;

import dev.eddy.error.CancelledException;
import dev.eddy.exec.build.PipelineBuilder;
import dev.eddy.exec.context.TaskContext;
import dev.eddy.exec.context.Wakeup;
import dev.eddy.exec.engine.CursorRegistry.Yielded;
import dev.eddy.exec.eval.parameter.Parameters;
import dev.eddy.exec.observe.Tracker;
import dev.eddy.exec.observe.Tracker.Outcome;
import dev.eddy.exec.pipeline.Pipeline;
import dev.eddy.exec.pipeline.Step;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.text.Sql;
import dev.eddy.table.snapshot.Snapshot;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.BitmapDataProvider;
import org.roaringbitmap.longlong.LongBitmapDataProvider;

/// The life of one cursor's executions: starting, stepping, waiting, cancelling and closing.
///
/// Whatever touches the cursor's memory does so inside its [CallGuard]. The methods that start an
/// execution or bind a value are called between [#enter] and [Call#close].
public final class CursorDriver {
  private enum State {
    IDLE,
    RUNNING,
    DONE,
    FREED,
    /// The engine closed under its batch, and took its memory along.
    ORPHANED
  }

  /// One call by the cursor's user. Closing it ends the call.
  public final class Call implements AutoCloseable {
    @Override
    public void close() {
      exit();
    }
  }

  /// Queued once the cursor's user has dropped it.
  static final class HandleReference extends WeakReference<CursorHandle> {
    final CursorDriver driver;

    HandleReference(CursorHandle handle, ReferenceQueue<CursorHandle> queue, CursorDriver driver) {
      super(handle, queue);
      this.driver = driver;
    }
  }

  private static final long NO_TIMEOUT = 0;

  private final CursorInputs inputs;
  private final PreparedQuery query;
  private final Engine engine;
  private final HandleReference handle;
  private final CallGuard guard = new CallGuard();
  private final Call call = new Call();

  private final TaskContext context;
  private final Wakeup wakeup;
  private final LentBatch batch;
  private final @Nullable Tracker tracker;

  private volatile boolean cancelled;
  private volatile boolean closed;

  /// Its place among the cursors that may have memory to give up.
  final CursorRegistry.Holder holder = new CursorRegistry.Holder(this);

  private State state = State.IDLE;
  private @Nullable Pipeline pipeline;
  private long timeoutNanos = NO_TIMEOUT;
  private boolean hasDeadline;
  private long deadline;

  /// While a callback is promised, the cursor may be reachable through nothing else.
  @SuppressWarnings("unused")
  private @Nullable CursorHandle awaited;

  CursorDriver(PreparedQuery query, CursorHandle owner, boolean counted) {
    this.query = query;
    engine = query.engine;
    handle = new HandleReference(owner, engine.cursors.dropped, this);
    String name = Sql.brief(query.plan.sql());
    MemoryAccount memory = engine.pool.account(MemoryAccount.Purpose.CURSORS, name);
    MemoryAccount stateMemory = engine.pool.account(MemoryAccount.Purpose.OPERATORS, name);
    Parameters parameters = new Parameters(query.plan.parameters(), memory);
    parameters.advise(query.advice);

    context = new TaskContext(engine.settings, memory, stateMemory, parameters);
    batch = new LentBatch(handle, query.schema(), context, engine.cursors.borrowedBytes);
    wakeup = context.wakeup();
    wakeup.setCallback(this::runCallback);
    tracker = counted ? new Tracker(engine.meter, query.plan.sql(), query.listeners) : null;
    inputs = new CursorInputs(query, parameters, context);
  }

  /// Lists the cursor with all that must close it, or throws if one of those has closed.
  void register() {
    engine.cursors.add(this);
    if (!query.sources.stream().allMatch(source -> source.cursors.add(this))
        || !query.cursors.add(this)) {
      unregister();
      query.checkOpen();
    }
  }

  private void unregister() {
    query.cursors.remove(this);
    query.sources.forEach(source -> source.cursors.remove(this));
    engine.cursors.remove(this);
  }

  private void runCallback() {
    CursorHandle owner = handle.get();
    if (owner != null) {
      owner.runCallback();
    }
  }

  public TaskContext context() {
    return context;
  }

  public CursorInputs inputs() {
    return inputs;
  }

  /// Begins a user's call.
  ///
  /// @throws IllegalStateException if the cursor is closed, or is in another call
  public Call enter() {
    guard.enter();
    if (closed) {
      try (Call _ = call) {
        free();
      }
      throw new IllegalStateException("the cursor is closed");
    }
    return call;
  }

  private void exit() {
    List<Snapshot> leaving = inputs.versions.takeLeaving();
    guard.exit();
    release(leaving);
  }

  private static void release(List<Snapshot> snapshots) {
    for (int i = 0; i < snapshots.size(); i++) {
      try {
        snapshots.get(i).release();
      } catch (RuntimeException e) {
        // An old table's source failed to close, which is no fault of the request at hand.
        Thread thread = Thread.currentThread();
        thread.getUncaughtExceptionHandler().uncaughtException(thread, e);
      }
    }
  }

  /// Abandons any execution, and has later ones count each operator's rows and time, or not.
  public void setProfiling(boolean on) {
    abandon();
    context.profiler().setOn(on);
  }

  /// The plan, with whatever has been counted.
  public String explain() {
    return query.explain(context.profiler()::describe);
  }

  public void setTimeout(long nanos) {
    timeoutNanos = nanos;
  }

  /// Has later executions run on the version that `other` holds.
  public void holdVersionOf(CursorDriver other) {
    try (Call _ = other == this ? null : other.enter()) {
      inputs.holdVersionOf(other.inputs);
    }
  }

  /// Starts on all rows, or for a lookup on its keys.
  public void execute() {
    begin();
    try {
      start(inputs.all());
    } finally {
      leaveUnlessStarted();
    }
  }

  /// Starts on a range of rows, which may run past the end of the table.
  public void scan(long beginRow, long endRow) {
    inputs.checkScansOneTable();
    begin();
    try {
      start(inputs.range(beginRow, endRow));
    } finally {
      leaveUnlessStarted();
    }
  }

  /// Starts on the first `count` of some row numbers.
  public void take(long[] rows, int count) {
    begin();
    try {
      start(inputs.take(rows, count));
    } finally {
      leaveUnlessStarted();
    }
  }

  /// Starts to add row numbers to exactly one bitmap.
  public void collect(@Nullable BitmapDataProvider narrow, @Nullable LongBitmapDataProvider wide) {
    inputs.checkScansOneTable();
    begin();
    try {
      start(inputs.collect(narrow, wide));
    } finally {
      leaveUnlessStarted();
    }
  }

  /// Builds a pipeline for [#run].
  Pipeline build(Function<PipelineBuilder, Pipeline> job) {
    try (Call _ = enter()) {
      return job.apply(inputs.pipelines.builder());
    }
  }

  /// Runs a pipeline that yields no batch to its end, over a range of rows, deleted or not.
  void run(Pipeline job, long beginRow, long endRow) {
    try (Call _ = enter()) {
      begin();
      try {
        start(inputs.job(job, beginRow, endRow));
      } finally {
        leaveUnlessStarted();
      }
    }
    next();
  }

  /// Abandons any execution, to make way for the next.
  private void begin() {
    abandon();
    cancelled = false;
    engine.cursors.noteHolding(holder);
  }

  private void start(Pipeline started) {
    pipeline = started;
    context.startExecution();
    if (context.profiler().isOn()) {
      context.profiler().reset();
    }
    started.start();
    state = State.RUNNING;
    hasDeadline = timeoutNanos != NO_TIMEOUT;
    deadline = hasDeadline ? System.nanoTime() + timeoutNanos : 0;
    if (tracker != null) {
      tracker.started();
    }
  }

  private void leaveUnlessStarted() {
    if (state != State.RUNNING) {
      abandon();
    }
  }

  public void abandon() {
    stop(Outcome.ABANDONED);
  }

  /// Keeps the promise of a callback, whose read may never be heard of again. Call it outside the
  /// guard.
  public void wakeIfWaiting() {
    if (wakeup.isArmed()) {
      wakeup.signal();
    }
  }

  /// Steps, and waits for reads, until there is a batch. Returns false after the last.
  public boolean next() {
    Step step;
    do {
      step = stepOrWait();
    } while (step == Step.PROGRESS || step == Step.WAITING);
    return step == Step.OUTPUT;
  }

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

  /// Takes one step. It answers WAITING only once the callback is sure to follow.
  public Step poll() {
    Step step = step();
    return step == Step.WAITING && !wakeup.arm() ? Step.PROGRESS : step;
  }

  private Step step() {
    guard.enter();
    try (Call _ = call) {
      // Cleared first, so that a cancellation is either seen below or ends the wait that follows.
      wakeup.clear();
      if (closed) {
        boolean wasRunning = state == State.RUNNING || state == State.ORPHANED;
        free();
        throw wasRunning
            ? new CancelledException(
                "the execution was cancelled by closing its cursor, query, table or engine")
            : new IllegalStateException("the cursor is closed");
      }
      if (state == State.IDLE) {
        throw new IllegalStateException(
            "there is no execution under way: call execute or take first");
      }
      return state == State.DONE ? Step.FINISHED : stepPipeline();
    }
  }

  private Step stepPipeline() {
    batch.startStep();
    engine.cursors.noteHolding(holder);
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
      Step step;
      try {
        step = requireNonNull(pipeline).step();
      } finally {
        context.reads().submit();
      }
      if (step == Step.OUTPUT) {
        batch.lend(inputs.pipelines.batch(), pipeline.pinnedBytes());
      }
      awaited = step == Step.WAITING ? handle.get() : null;
      outcome = step == Step.FINISHED ? Outcome.FINISHED : null;
      return step;
    } finally {
      if (outcome != null) {
        stop(outcome);
      }
    }
  }

  private void stop(Outcome outcome) {
    Pipeline ended = pipeline;
    if (ended != null) {
      batch.takeBack();
      ended.stop();
      pipeline = null;
      context.scratch().trim();
      holder.executionEnded();
      report(outcome);
    }
    state = outcome == Outcome.FINISHED ? State.DONE : State.IDLE;
    inputs.end();
  }

  private void report(Outcome outcome) {
    if (tracker != null && state == State.RUNNING) {
      tracker.ended(outcome, inputs.versions.tableName(), context);
    }
  }

  /// Gives the cursor to this thread alone, until [#takeBack].
  public void lend() {
    guard.confine();
  }

  /// @throws IllegalStateException if the cursor is lent to another thread, or has been given back
  public void checkThread() {
    guard.checkThread();
  }

  /// Ends this thread's loan, and forgets all that it set. Returns whether the cursor may be lent
  /// again. From any other thread, as on closing twice, it does nothing.
  public boolean takeBack() {
    if (!guard.admitsThisThread()) {
      return false;
    }
    boolean reusable = guard.enterForHousekeeping();
    if (reusable) {
      try (Call _ = call) {
        reusable = !closed;
        if (reusable) {
          setProfiling(false);
          timeoutNanos = NO_TIMEOUT;
          awaited = null;
          inputs.clear();
        }
      }
    }
    guard.endLoan();
    if (reusable) {
      wakeIfWaiting();
    } else {
      close();
    }
    return reusable;
  }

  public boolean isClosed() {
    return closed;
  }

  /// Any thread may call this.
  public void cancel() {
    cancelled = true;
    wakeup.signal();
  }

  /// Any thread may call this. From within the cursor's own step, the work is left to its next
  /// call.
  public void close() {
    closed = true;
    if (guard.enterForHousekeeping()) {
      try (Call _ = call) {
        if (batch.mayBeReadElsewhere()) {
          // The batch keeps its own bytes, and has no need of the table.
          requireNonNull(pipeline).halt();
          inputs.releaseVersion();
          inputs.end();
        } else {
          freeFromOutside();
        }
      }
    }
    wakeup.signal();
  }

  /// Frees the cursor so that another thread that was driving it is told that it was cancelled, and
  /// not that it made a mistake.
  private void freeFromOutside() {
    boolean runningElsewhere = state == State.RUNNING && !batch.wasSteppedByThisThread();
    free();
    if (runningElsewhere) {
      state = State.RUNNING;
    }
  }

  /// Ends a cursor that was dropped, or that has been closed with its engine.
  void destroy() {
    closed = true;
    if (guard.enterForHousekeeping()) {
      try (Call _ = call) {
        if (batch.mayBeReadElsewhere()) {
          orphan();
        } else {
          freeFromOutside();
        }
      }
    } else {
      free();
      release(inputs.versions.takeLeaving());
    }
  }

  /// Freeing would point the batch's spans elsewhere in the middle of a read.
  private void orphan() {
    batch.takeBack();
    report(Outcome.ABANDONED);
    engine.pool.expectLeftovers();
    state = State.ORPHANED;
    pipeline = null;
    engine.cursors.noteEmptied(holder);
    unregister();
  }

  private void free() {
    if (state == State.ORPHANED) {
      return;
    }
    releaseAll();
    state = State.FREED;
    unregister();
  }

  private void releaseAll() {
    abandon();
    context.resources().release();
    engine.cursors.noteEmptied(holder);
    awaited = null;
    inputs.release();
  }

  /// Gives up the memory that no one is using. Any thread may call this, from within any
  /// allocation, so it never waits.
  ///
  /// @param urgent whether even a cursor that is between two requests must
  Yielded giveWay(boolean urgent) {
    if (!guard.tryEnterForHousekeeping()) {
      return guard.isInCallOrInside() ? Yielded.NOTHING : Yielded.NOT_YET;
    }
    try {
      if (pipeline == null && !handle.refersTo(null)) {
        if (!holder.isListed() || (!urgent && holder.isBusy())) {
          return Yielded.NOTHING;
        }
        context.resources().release();
        engine.cursors.noteEmptied(holder);
        return Yielded.MEMORY;
      }
      boolean deserted = handle.refersTo(null) || (closed && batch.readerHasEnded());
      if (deserted && state != State.FREED) {
        if (pipeline != null && !pipeline.tryHalt()) {
          return Yielded.NOT_YET;
        }
        // Closing a table may block, so that and the listing are left to the registry's next sweep.
        closed = true;
        releaseAll();
        state = State.FREED;
        handle.enqueue();
        return Yielded.MEMORY;
      }
      if (pipeline == null || !batch.isCopy() || !holder.isListed()) {
        return Yielded.NOTHING;
      }
      if (!pipeline.suspend()) {
        return Yielded.NOT_YET;
      }
      engine.cursors.noteEmptied(holder);
      return Yielded.MEMORY;
    } finally {
      guard.exit();
    }
  }

  /// Whether it has a batch out to a thread that has ended, and so was probably dropped. It says so
  /// only once for each batch.
  boolean looksDropped() {
    if (!guard.tryEnterForHousekeeping()) {
      return false;
    }
    boolean news = batch.readerHasNewlyEnded();
    guard.exit();
    return news;
  }
}
