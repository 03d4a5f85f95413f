package dev.eddy.exec.sort;

import dev.eddy.exec.context.TaskContext;
import dev.eddy.exec.pipeline.Step;
import dev.eddy.exec.spill.MemoryBudget;
import dev.eddy.exec.spill.Spill;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.plan.logical.Relation;
import org.jspecify.annotations.Nullable;

/// The rows that a sort has had no memory for: each load of them is one sorted run on disk. A load
/// that follows the last in order extends its run, so sorted input needs no merge. For the cursor's
/// thread.
final class SpilledRuns {
  private static final int ROWS_PER_STEP = 4096;

  private final Relation.Sort sort;
  private final TaskContext context;
  private final Spill spill;
  private final MemoryBudget budget;
  private final Chunk sorted;

  private final RowOrder order;

  /// That of the open run.
  private final BoundRow lastRow;

  /// Built for the first run.
  private @Nullable ExternalMerge runs;

  private boolean empty = true;
  private boolean merging;

  SpilledRuns(Relation.Sort sort, TaskContext context) {
    this.sort = sort;
    this.context = context;
    spill = new Spill(context);
    budget = spill.newBudget();
    order = new RowOrder(sort.keys(), sort.columns());
    lastRow = new BoundRow(sort.keys(), order, spill.memory());
    sorted = new Chunk(sort.columns().size());
  }

  boolean isEmpty() {
    return empty;
  }

  /// Whether it is time to [#take] the rows, before about so many more come.
  boolean shouldTake(SortedRows rows, int moreRows) {
    return budget.isExceeded(rows.usedBytes(), rows.workingBytes(moreRows) + spill.writingBytes());
  }

  private ExternalMerge runs() {
    if (runs == null) {
      runs = ExternalMerge.of(sort, spill, context);
    }
    return runs;
  }

  /// Does a bounded part of writing all the rows to a run, which leaves them empty. Answers
  /// PROGRESS, WAITING or FINISHED.
  Step take(SortedRows rows) {
    Step step = runs().write();
    if (step != Step.FINISHED) {
      return step;
    }
    step = rows.next(sorted, ROWS_PER_STEP, context.workspace());
    if (step == Step.OUTPUT) {
      if (!empty && order.compare(sorted, 0, lastRow) < 0) {
        runs().closeRun();
      }
      runs().append(sorted);
      lastRow.set(sorted, sorted.rowCount() - 1);
      empty = false;
      return Step.PROGRESS;
    }
    if (step == Step.FINISHED) {
      rows.release();
    }
    return step;
  }

  /// Takes the last rows, and works towards the next batch of them all.
  Step next(SortedRows rows, Chunk out) {
    if (merging) {
      return runs().next(out, context.settings().batchRows());
    }
    Step step = take(rows);
    if (step == Step.FINISHED) {
      runs().closeRun();
      step = runs().write();
    }
    merging = step == Step.FINISHED;
    return merging ? Step.PROGRESS : step;
  }

  /// Forgets the runs, and gives back their file. It can be used again.
  void release() {
    if (runs != null) {
      runs.release();
    }
    lastRow.release();
    spill.stop();
    empty = true;
    merging = false;
  }
}
