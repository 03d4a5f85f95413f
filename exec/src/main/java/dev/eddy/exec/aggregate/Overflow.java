package dev.eddy.exec.aggregate;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.context.TaskContext;
import dev.eddy.exec.keys.Partitioner;
import dev.eddy.exec.parallel.OrderedJobs;
import dev.eddy.exec.pipeline.Step;
import dev.eddy.exec.spill.MemoryBudget;
import dev.eddy.exec.spill.Spill;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.batch.Chunk;
import java.util.Arrays;
import java.util.List;

/// Runs an aggregate that has outgrown one table, for lack of memory, or because partitions would
/// be quicker: each is aggregated within the cache, and by any thread. It decides when entries
/// leave the table for [PartitionedRows], and when those are folded or written to disk. For the
/// cursor's thread.
final class Overflow {
  /// With so many rows for each group, a table is worth filling again after it has been evicted.
  private static final int ROWS_PER_GROUP = 4;

  private static final long MAX_UNFOLDED_BYTES = 512 << 20;

  private enum Eviction {
    NONE,
    PAIRS,
    GROUPS,
    /// The groups, after which rows go straight to their partitions.
    ALL
  }

  final List<Lane> lanes;
  final PartitionedRows rows;

  private final GroupTable table;
  private final MemoryAccount tableMemory;
  private final Spill spill;
  private final TaskContext context;
  private final MemoryBudget budget;
  private final Folding[] foldings;
  private final PartitionedGroups groups;

  private Eviction eviction = Eviction.NONE;

  /// The lanes before this are still to be folded.
  private int unfolded;

  /// Whether all frames are being written, and not just full pages.
  private boolean emptying;

  /// The bytes of the frames after they were last folded.
  private long folded;

  private boolean finishing;

  Overflow(
      Grouping grouping,
      GroupTable table,
      MemoryAccount tableMemory,
      Spill spill,
      OrderedJobs threads,
      TaskContext context) {
    this.table = table;
    this.tableMemory = tableMemory;
    this.spill = spill;
    this.context = context;
    budget = spill.newBudget();
    lanes = Lane.of(grouping, table);
    rows = new PartitionedRows(lanes, table, tableMemory, spill);
    PartitionJobs[] jobs = new PartitionJobs[lanes.size()];
    Arrays.setAll(jobs, i -> new PartitionJobs(lanes.get(i), spill, threads, context));
    foldings = new Folding[jobs.length];
    Arrays.setAll(foldings, i -> new Folding(rows.partitioner(i), jobs[i]));
    groups = new PartitionedGroups(lanes, table, rows, jobs, spill, context);
  }

  /// The memory that a table may take before it is next asked to make room, or needs to be evicted.
  static long margin(MemoryAccount tableMemory, Spill spill) {
    return GroupTable.growthBytes(tableMemory)
        + 2 * Partitioner.stagingBytes(spill)
        + spill.writingBytes();
  }

  /// About the bytes that a row like those so far would take in partitions.
  long rowBytes() {
    long bytes = 0;
    for (int lane = Forecast.hasManyGroups(table) ? 0 : 1; lane < lanes.size(); lane++) {
      bytes += rows.entryBytes(lane, context.workspace());
    }
    return bytes;
  }

  /// Has the next [#makeRoom] partition whichever are many, and returns true; unless that could run
  /// out of memory where the table would not.
  ///
  /// @param mostRows those of the whole input
  boolean tryToPartition(long mostRows) {
    // Among several keys a table holds each string once, where frames repeat it.
    long rowBytes = rowBytes();
    long held = tableMemory.bytes();
    boolean swells = 4 * rowBytes * table.growth().entries() > 3 * held;
    if (!spill.isPossible()
        && ((swells && rowBytes > spill.limit() / 4 / mostRows)
            || tableMemory.room(2 * held) < 2 * held)) {
      return false;
    }
    eviction = Forecast.hasManyGroups(table) ? Eviction.ALL : Eviction.PAIRS;
    return true;
  }

  /// Does a bounded part of getting ready for more rows. Answers PROGRESS, WAITING or FINISHED.
  ///
  /// @param extra the bytes of a table that is about to be merged
  Step makeRoom(long extra) {
    if (unfolded > 0) {
      return fold();
    }
    Step step = emptying || spill.isUsed() ? rows.write(emptying) : Step.FINISHED;
    if (step != Step.FINISHED) {
      return step;
    }
    emptying = false;
    long frames = rows.heldBytes();
    long held = tableMemory.bytes();
    boolean pressed = budget.isExceeded(held + frames, extra + margin(tableMemory, spill));
    if (frames > 0 && shrinkFrames(frames, pressed && 4 * frames >= held)) {
      return Step.PROGRESS;
    }
    if (eviction == Eviction.NONE && pressed && spill.isPossible()) {
      eviction = chooseEviction();
    }
    return eviction == Eviction.NONE ? Step.FINISHED : evict(context.workspace());
  }

  /// Starts to fold or write the frames if it is time to, and returns whether it has.
  private boolean shrinkFrames(long frames, boolean pressed) {
    // Folding takes time in proportion to all the frames, so they must grow by a part each time.
    long due =
        pressed
            ? folded + folded / 8
            : Math.max(2 * folded, Math.min(spill.limit() / 4, MAX_UNFOLDED_BYTES));
    if (spill.isUsed() || frames <= due) {
      emptying = pressed && spill.isPossible();
      return emptying;
    }
    for (Folding folding : foldings) {
      folding.start(pressed && !spill.isPossible());
    }
    unfolded = foldings.length;
    return true;
  }

  private Step fold() {
    Step step = foldings[unfolded - 1].next();
    if (step == Step.FINISHED && --unfolded == 0) {
      folded = rows.heldBytes();
    }
    return step.asUnfinished();
  }

  private Eviction chooseEviction() {
    if (!rows.hasAllPairs()) {
      return Eviction.PAIRS;
    }
    if (table.groupCount() <= 1) {
      return Eviction.NONE;
    }
    boolean reduces = table.growth().rows() >= (long) ROWS_PER_GROUP * table.groupCount();
    return reduces && !table.sumsFloats() ? Eviction.GROUPS : Eviction.ALL;
  }

  private Step evict(Workspace w) {
    if (eviction == Eviction.PAIRS ? rows.evictPairs(w) : rows.evictGroups(w)) {
      if (eviction == Eviction.ALL) {
        rows.takeRows();
      }
      eviction = Eviction.NONE;
    }
    return Step.PROGRESS;
  }

  /// As [dev.eddy.exec.pipeline.Sink#accept].
  Step accept(Chunk input) {
    Step step = makeRoom(0);
    if (step != Step.FINISHED || !rows.prepare(context.workspace())) {
      return step.asUnfinished();
    }
    rows.add(input, context.workspace());
    return Step.NEED_INPUT;
  }

  /// Does a bounded part of all that comes between the last row and the first result. Answers
  /// PROGRESS, WAITING or FINISHED. The groups are then in the table, unless they are partitioned.
  Step finish() {
    if (finishing) {
      return groups.finish();
    }
    if (eviction == Eviction.NONE && rows.hasGroups() && !rows.takesRows()) {
      eviction = Eviction.ALL;
    }
    Step step = eviction == Eviction.NONE && !emptying ? Step.FINISHED : makeRoom(0);
    if (step == Step.FINISHED && rows.flush(context.workspace())) {
      step = spill.isUsed() ? rows.write(true) : Step.FINISHED;
      finishing = step == Step.FINISHED;
    }
    return step.asUnfinished();
  }

  /// After [#finish], works towards the next batch of partitioned groups.
  Step next(Chunk out) {
    return groups.next(out);
  }

  /// Waits for other threads to leave, and gives all memory back. It can be used again.
  void release() {
    groups.release();
    rows.release();
    eviction = Eviction.NONE;
    unfolded = 0;
    emptying = false;
    folded = 0;
    finishing = false;
  }
}
