package dev.eddy.exec.scan;

import static java.util.Objects.requireNonNull;

import dev.eddy.error.EddyException;
import dev.eddy.exec.pipeline.Source;
import dev.eddy.exec.pipeline.Step;
import dev.eddy.exec.rows.RowCounts;
import dev.eddy.exec.rows.RowScope;
import dev.eddy.exec.rows.TableInput;
import dev.eddy.exec.scan.column.NodeBuilder;
import dev.eddy.exec.scan.column.ScanContext;
import dev.eddy.exec.scan.filter.BoundFilter;
import dev.eddy.exec.scan.filter.JoinFilter;
import dev.eddy.exec.scan.filter.RowFilter;
import dev.eddy.exec.scan.filter.RuntimeBound;
import dev.eddy.exec.scan.filter.RuntimeFilter;
import dev.eddy.exec.scan.filter.WorkBudget;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.plan.scan.ScanPlan;
import dev.eddy.table.PartList;
import dev.eddy.table.part.FilePart;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Runs a [ScanPlan] over some rows of a table.
///
/// A few splits are in flight at once. Only the oldest may produce rows. While it waits for a
/// segment, the others run their conjuncts and ask for their own, so read-ahead follows the filter
/// exactly. It guesses only for a remote table: see [ReadAhead].
public final class TableScan implements Source {

  /// Bounds the work of a step that only prunes.
  private static final int RUNS_PER_STEP = 64;

  private final ScanContext context;
  private final TableInput input;
  private final boolean reversed;
  private final RowCounts wanted;
  private final WorkBudget budget = new WorkBudget();
  private final Conjuncts conjuncts;
  private final Projection projection;
  private final Splitter splitter;
  private final ReadAhead readAhead;
  private Split[] ring = {};
  private int oldest;
  private int inFlight;
  private boolean backward;
  private @Nullable Chunk output;

  /// The split whose conjunct ran out of budget. It must go on before any other runs one.
  private @Nullable Split interrupted;

  /// The rows that may still be of use.
  private long remaining;

  /// The most splits in flight. Under a limit it starts at one, since that one may be enough.
  private int window;

  private int widest;

  /// See [#search].
  private long bestRows;

  /// @param reversed whether rows come from last to first
  /// @param wanted no stage has a use for more rows than its total
  public TableScan(
      ScanPlan plan,
      boolean reversed,
      RowCounts wanted,
      ScanHints hints,
      TableInput input,
      ScanContext context) {
    this.context = context;
    this.input = input;
    this.reversed = reversed;
    this.wanted = wanted;
    NodeBuilder nodes = new NodeBuilder(context);
    RuntimeBound bound = hints.bound();
    List<RowFilter> extra = new ArrayList<>();
    if (bound != null) {
      extra.add(new BoundFilter(bound, plan.columns().get(hints.boundColumn()), nodes, budget));
    }
    for (JoinFilter.On join : hints.joins()) {
      extra.add(new RuntimeFilter(join.filter(), plan.columns().get(join.column()), nodes, budget));
    }
    conjuncts = new Conjuncts(plan.conjuncts(), extra, nodes, input, budget);
    projection = new Projection(plan.columns(), nodes, input, hints);
    ZoneSink zones = hints.zones();
    ZoneAnswers answers =
        zones == null
            ? null
            : new ZoneAnswers(zones, nodes.forTable(plan.columns()), input, context);
    splitter = new Splitter(input, context, conjuncts, projection, answers);
    readAhead = new ReadAhead(context.settings(), context.scratch().memory().pool().limit());
    growRing(ReadAhead.LOCAL_SPLITS);
  }

  private void growRing(int length) {
    int old = ring.length;
    if (old < length) {
      Split[] grown = Arrays.copyOf(ring, length);
      for (int i = old; i < length; i++) {
        grown[i] = new Split(context, conjuncts.count());
      }
      ring = grown;
    }
  }

  public ScanContext context() {
    return context;
  }

  @Override
  public void start() {
    start(input.begin(), input.end(), reversed, input.scope());
  }

  /// Starts on other rows than the execution's own.
  public void start(long begin, long end, boolean reversed, RowScope scope) {
    stop();
    projection.rewind();
    oldest = 0;
    inFlight = 0;
    backward = reversed;
    remaining = wanted.total();
    bestRows = Long.MAX_VALUE;
    readAhead.start(input.parts().isRemote(), conjuncts.count() > 0);
    widest = readAhead.splits();
    growRing(widest);
    window = remaining < Splitter.MAX_LAYOUT_ROWS ? 1 : widest;
    splitter.start(begin, end, reversed, scope, remaining);
  }

  /// Starts on the execution's rows of a live table for a top-N, one split at a time, so that its
  /// bound rules out as many as it can.
  ///
  /// @param bestRows how many of the rows that pass in each file are wanted, from the end that it
  ///   starts at
  public void search(boolean reversed, long bestRows) {
    start(input.begin(), input.end(), reversed, input.scope());
    this.bestRows = bestRows;
    window = 1;
    widest = 1;
  }

  /// After a forward scan has finished, goes on to later rows with the segments that it still
  /// holds.
  public void resume(long begin, long end) {
    context.pins().finish(splitter.generation(), begin);
    splitter.resume(begin, end);
  }

  /// Has the forward scan just started finish early, at the first row that it would have to read
  /// once its splits hold `rows` rows. [#nextRow] then says where.
  public void pauseAfter(long rows) {
    splitter.pauseAfter(rows);
  }

  /// The first row that a finished forward scan has not dealt with.
  public long nextRow() {
    return splitter.row();
  }

  private Split split(int age) {
    return ring[(oldest + age) % ring.length];
  }

  /// Does at most one batch of projection, or some of the filtering of the splits in flight.
  @Override
  public Step next() {
    if (remaining <= 0) {
      return Step.FINISHED;
    }
    budget.refill();
    if (interrupted != null) {
      advance(interrupted, true);
      return Step.PROGRESS;
    }
    if (readAhead.isSweepDue()) {
      sweep();
      return Step.PROGRESS;
    }
    if (inFlight > 0 && split(0).loaded) {
      output = backward ? projection.previous(split(0)) : projection.next(split(0));
      if (output != null) {
        remaining -= output.rowCount();
        return Step.OUTPUT;
      }
      retireOldest();
      if (readAhead.isSweepDue()) {
        return Step.PROGRESS;
      }
    }
    int before = inFlight;
    Step opening = openSplits();
    if (inFlight == 0) {
      return splitter.isDone() ? Step.FINISHED : opening;
    }
    Split first = split(0);
    advance(first, true);
    if (first.failure != null) {
      throw first.failure;
    }
    for (int age = 1; age < inFlight && isStalled(first) && mayReadAhead(); age++) {
      advance(split(age), true);
    }
    // One step opens only so many, and all should be asked for before the first is waited for.
    boolean mayOpenMore = readAhead.isRemote() && inFlight > before;
    return isStalled(first) && !mayOpenMore ? Step.WAITING : Step.PROGRESS;
  }

  /// Has later splits ask for what they need next, before the scan comes to wait for them. They
  /// have the first claim on the bytes that a retired split has freed, before new splits.
  private void sweep() {
    for (int age = 0; age < inFlight && interrupted == null && mayReadAhead(); age++) {
      advance(split(age), true);
    }
    if (interrupted == null) {
      readAhead.swept();
    }
  }

  private boolean isStalled(Split first) {
    return !first.loaded && interrupted == null;
  }

  @Override
  public Chunk output() {
    return requireNonNull(output);
  }

  private void retireOldest() {
    Split done = split(0);
    oldest = (oldest + 1) % ring.length;
    inFlight--;
    window = Math.min(window + 1, widest);
    long held = context.pins().heldBytes();
    finish(done.generation);
    readAhead.retired(done.keptRows, held - context.pins().heldBytes());
    projection.rewind();
  }

  private void finish(long generation) {
    if (backward) {
      // Pins know only where a segment's rows end, so each is kept for one more split.
      context.pins().finish(generation - 1, Long.MAX_VALUE);
    } else {
      context.pins().finish(generation, inFlight > 0 ? split(0).begin : splitter.row());
    }
  }

  private boolean mayReadAhead() {
    return context.pins().heldBytes() < readAhead.bytes();
  }

  /// Fills the ring, asking for what each new split needs first.
  private Step openSplits() {
    for (int runs = 0;
        runs < RUNS_PER_STEP
            && !budget.isSpent()
            && !splitter.isDone()
            && inFlight < window
            && (inFlight == 0 || context.pins().heldBytes() < readAhead.openingBytes());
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

  /// Asks for what the split needs next, and if `run`, runs conjuncts until one must wait or the
  /// step's budget is spent.
  private void advance(Split split, boolean run) {
    if (split.loaded || split.failure != null) {
      return;
    }
    interrupted = null;
    try {
      if (!split.filtered && readAhead.expectsRows()) {
        conjuncts.fetchAll(split);
        projection.fetch(split);
      }
      while (!split.filtered && (conjuncts.isUnfinished() || conjuncts.fetchNext(split)) && run) {
        if (!conjuncts.runNext(split) || (budget.isSpent() && !split.filtered)) {
          interrupted = split;
          return;
        }
      }
      if (split.filtered && remaining < split.mask.length()) {
        split.mask.keepOnly(remaining, backward);
      } else if (split.filtered && bestRows < split.mask.length() && liesInOneFile(split)) {
        split.mask.keepOnly(bestRows, backward);
      }
      split.keptRows |= readAhead.isRemote() && split.filtered && split.mask.count() > 0;
      split.loaded = split.filtered && projection.fetch(split);
    } catch (EddyException e) {
      conjuncts.abandon();
      split.failure = e;
    }
  }

  private boolean liesInOneFile(Split split) {
    PartList parts = input.parts();
    int part = parts.partOf(split.begin, 0);
    return parts.part(part) instanceof FilePart
        && split.begin + split.mask.length() <= parts.start(part + 1);
  }

  @Override
  public long pinnedBytes() {
    return context.pins().heldBytes();
  }

  /// The splits keep their masks, and ask for their segments again.
  @Override
  public boolean suspend() {
    if (inFlight > 0) {
      projection.dropRowsGiven(split(0));
    }
    for (int age = 0; age < inFlight; age++) {
      split(age).loaded = false;
    }
    context.pins().clear();
    return true;
  }

  /// Lets go of every segment. Reads in flight keep their buffers until they end.
  @Override
  public void stop() {
    interrupted = null;
    readAhead.stop();
    conjuncts.abandon();
    context.pins().clear();
  }
}
