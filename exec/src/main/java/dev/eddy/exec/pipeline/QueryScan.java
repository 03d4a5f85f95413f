package dev.eddy.exec.pipeline;

import dev.eddy.error.EddyException;
import dev.eddy.exec.Worker;
import dev.eddy.exec.node.Nodes;
import dev.eddy.exec.node.RowFilter;
import dev.eddy.exec.rows.Scope;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.plan.Dataset;
import dev.eddy.plan.QueryPlan;
import org.jspecify.annotations.Nullable;

/// The source of a pipeline: runs a [QueryPlan] over some rows of a file, and pushes the result.
///
/// A few splits are in flight at once. Only the oldest may produce rows. While it waits for a
/// segment, the others run their conjuncts and ask for their own, so read-ahead follows the filter
/// exactly and never guesses. It does no IO: the reads that it wants are left with the worker's
/// cache.
final class QueryScan {
  static final int SPLITS_IN_FLIGHT = 4;

  /// Bounds the work of a step that only prunes.
  private static final int RUNS_PER_STEP = 64;

  private final Worker worker;
  private final Conjuncts conjuncts;
  private final Projection projection;
  private final Splitter splitter;
  private final Split[] ring = new Split[SPLITS_IN_FLIGHT];
  private int oldest;
  private int inFlight;
  private boolean backward;

  /// The rows that may still be of use.
  private long remaining;

  /// The most splits in flight. Under a limit it starts at one, since that one may be enough.
  private int window;

  /// @param bound drops rows that the sink has no use for
  /// @param answers takes rows from their statistics, in place of having them pushed
  QueryScan(
      QueryPlan plan,
      Dataset data,
      Worker worker,
      @Nullable RowFilter bound,
      @Nullable ZoneAnswers answers) {
    this.worker = worker;
    Nodes nodes = new Nodes(worker, data.name());
    conjuncts = new Conjuncts(plan.conjuncts(), bound, nodes, data.root());
    projection = new Projection(plan.columns(), nodes, data.root(), worker);
    splitter = new Splitter(data, worker, conjuncts, projection, answers);
    for (int i = 0; i < ring.length; i++) {
      ring[i] = new Split(worker, conjuncts.count());
    }
  }

  /// Lets chunks hold runs; and if `gaps`, which needs columns that cannot fail, [Chunk#live] rows.
  void feedAggregate(boolean gaps) {
    projection.feedAggregate(gaps);
  }

  /// @param reversed whether rows come from last to first
  void start(long begin, long end, boolean reversed) {
    start(begin, end, reversed, worker.scope());
  }

  void start(long begin, long end, boolean reversed, Scope scope) {
    worker.cache().clear();
    projection.rewind();
    oldest = 0;
    inFlight = 0;
    backward = reversed;
    remaining = scope.limit();
    window = remaining < Splitter.MAX_LAYOUT_ROWS ? 1 : ring.length;
    splitter.start(begin, end, reversed, scope);
  }

  /// After a forward scan has finished, goes on to later rows with the segments that it still
  /// holds.
  void resume(long begin, long end) {
    worker.cache().finish(splitter.generation(), begin);
    splitter.resume(begin, end);
  }

  /// Has the forward scan just started finish early, at the first row that it would have to read
  /// once its splits hold `rows` rows. [#nextRow] then says where.
  void pauseAfter(long rows) {
    splitter.pauseAfter(rows);
  }

  /// The first row that a finished forward scan has not dealt with.
  long nextRow() {
    return splitter.row();
  }

  private Split split(int age) {
    return ring[(oldest + age) % ring.length];
  }

  /// Does at most one batch of projection, or the filtering of the splits in flight.
  Step step(Operator next) {
    if (remaining <= 0) {
      return Step.FINISHED;
    }
    if (inFlight > 0 && split(0).loaded) {
      Chunk chunk = backward ? projection.previous(split(0)) : projection.next(split(0));
      if (chunk != null) {
        remaining -= chunk.rowCount();
        next.push(chunk);
        return Step.OUTPUT;
      }
      retireOldest();
    }
    Step opening = openSplits();
    if (inFlight == 0) {
      return splitter.isDone() ? Step.FINISHED : opening;
    }
    Split first = split(0);
    advance(first, true);
    if (first.failure != null) {
      throw first.failure;
    }
    if (first.loaded) {
      return Step.PROGRESS;
    }
    for (int age = 1; age < inFlight && mayReadAhead(); age++) {
      advance(split(age), true);
    }
    return Step.WAITING;
  }

  private void retireOldest() {
    Split done = split(0);
    oldest = (oldest + 1) % ring.length;
    inFlight--;
    window = Math.min(window + 1, ring.length);
    finish(done.generation);
    projection.rewind();
  }

  private void finish(long generation) {
    if (backward) {
      // The cache knows only where a segment's rows end, so it keeps each for one more split.
      worker.cache().finish(generation - 1, Long.MAX_VALUE);
    } else {
      worker.cache().finish(generation, inFlight > 0 ? split(0).begin : splitter.row());
    }
  }

  private boolean mayReadAhead() {
    return worker.cache().heldBytes() < worker.settings().readAheadBytes();
  }

  /// Fills the ring, asking for what each new split needs first.
  private Step openSplits() {
    for (int runs = 0;
        runs < RUNS_PER_STEP
            && !splitter.isDone()
            && inFlight < window
            && (inFlight == 0 || mayReadAhead());
        runs++) {
      Split split = split(inFlight);
      Step step;
      try {
        step = splitter.next(split);
      } catch (EddyException e) {
        if (inFlight == 0) {
          throw e;
        }
        // It will be met again once the splits before it are done.
        return Step.PROGRESS;
      }
      if (step == Step.WAITING) {
        return step;
      }
      if (step == Step.OUTPUT) {
        inFlight++;
        advance(split, false);
      } else if (inFlight == 0) {
        finish(splitter.generation());
      }
    }
    return Step.PROGRESS;
  }

  /// Asks for what the split needs next, and if `run`, runs conjuncts until one must wait.
  private void advance(Split split, boolean run) {
    if (split.loaded || split.failure != null) {
      return;
    }
    try {
      while (!split.filtered && conjuncts.fetchNext(split) && run) {
        conjuncts.runNext(split);
      }
      if (split.filtered && remaining < split.mask.length()) {
        split.mask.keepOnly(remaining, backward);
      }
      split.loaded = split.filtered && projection.fetch(split);
    } catch (EddyException e) {
      split.failure = e;
    }
  }
}
