package dev.eddy.exec.window;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.GrowableBuffer;
import dev.eddy.memory.Span;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.term.Term;

/// Computes one call for each row in turn, a batch at a time. It stops when it needs a row that has
/// not come or its step is over, and later goes on from there. One thread at a time.
abstract class Evaluation {
  /// More rows than any input has, and few enough to add to a row's number.
  static final long MAX_OFFSET = 1L << 60;

  final Term.Window call;
  final RowQueue rows;
  final Budget budget;

  /// The row's partition.
  final RunCursor partition;

  /// The first row of the batch.
  long first;

  /// Some longs for each row of the batch, from which [#result] makes the values.
  final Span results;

  private final GrowableBuffer resultBuffer;
  private final int resultWords;
  private long next;
  private boolean begun;

  Evaluation(Term.Window call, RowQueue rows, Budget budget, int resultWords) {
    this.call = call;
    this.rows = rows;
    this.budget = budget;
    this.resultWords = resultWords;
    partition = new RunCursor(rows, false);
    resultBuffer = new GrowableBuffer(rows.memory);
    results = resultBuffer.span();
  }

  final int columnOf(int argument) {
    return rows.columnOf(call.arguments().get(argument));
  }

  /// Works on the batch `[from, to)`, which lies in one block, and returns whether it is done.
  final boolean advance(long from, long to) {
    first = from;
    resultBuffer.reserve(8L * resultWords * (to - from));
    if (!begun) {
      partition.reset(0);
      begun = true;
      beginPartition(0);
    }
    while (next < to) {
      if (next == partition.end()) {
        partition.next();
        beginPartition(next);
      }
      long stop = Math.min(to, partition.end());
      next = compute(next, stop, partition.end());
      if (next < stop) {
        return false;
      }
    }
    return true;
  }

  /// Gets ready for the partition that starts at `row`.
  abstract void beginPartition(long row);

  /// Computes rows of one partition from `from` towards `to`, and returns the first that is left.
  ///
  /// @param end that of the partition, or [RowQueue#UNKNOWN]
  abstract long compute(long from, long to, long end);

  /// The values of a batch that is done. They last until the next call of [#advance].
  abstract Vector result(int count, Workspace w);

  /// The first row that it may read for rows from `row` on. By default it keeps the partition.
  long oldestRow(long row) {
    return partition.start();
  }

  final void setResult(long row, long value) {
    results.setLong(8 * (row - first), value);
  }

  /// Gives the rows after `row`, up to `to`, the result that it has.
  final void repeatResult(long row, long to) {
    long at = 8L * resultWords * (row - first);
    long total = 8L * resultWords * (to - row);
    for (long done = 8L * resultWords; done < total; done *= 2) {
      results.copyFrom(at + done, results, at, Math.min(done, total - done));
    }
  }

  /// A copy of results of one long each, as a vector.
  final Vector copyResults(int count, Scratch scratch) {
    Vector values = scratch.fixed(call.type(), count);
    values.data().copyFrom(0, results, 0, 8L * count);
    return values;
  }

  /// Gives all memory back. It can be used again.
  void release() {
    resultBuffer.release();
    next = 0;
    begun = false;
  }
}
