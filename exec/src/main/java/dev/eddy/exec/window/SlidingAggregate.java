package dev.eddy.exec.window;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.Span;
import dev.eddy.memory.paged.PagedBuffer;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.term.Term;

/// A [Fold] of each frame, in constant time for each row on average, by the *two stacks* method.
///
/// The rows held are cut in two. Each row of the front part has the state of the rows from it to
/// the cut, and the back part has one state. A frame joins one of the former to the latter. When a
/// frame starts past the cut, its rows become the new front. Nothing is ever subtracted, so a value
/// leaves no trace once it is out of the frame.
final class SlidingAggregate extends FramedEvaluation {
  private final Fold fold;
  private final int words;

  /// The states of the front part, from its last row backwards.
  private final PagedBuffer suffixes;

  private final long[] back;
  private final long[] state;
  private final long[] single;

  // The front part is `[front, cut)`, and the back part is `[cut, added)`.
  private long front;
  private long cut;
  private long added;

  SlidingAggregate(Term.Window call, Fold fold, RowQueue rows, Budget budget) {
    super(call, rows, budget, fold.words);
    this.fold = fold;
    words = fold.words;
    suffixes = new PagedBuffer(rows.memory, 8 * words);
    back = new long[words];
    state = new long[words];
    single = new long[words];
  }

  @Override
  void restart(long row) {
    front = row;
    cut = row;
    added = row;
    back[0] = 0;
    suffixes.clear();
  }

  @Override
  boolean dependsOnlyOnFrame() {
    return true;
  }

  @Override
  boolean computeRow(long row, long start, long end) {
    if (start > cut || end < added) {
      restart(isCumulative() ? start : end);
    }
    if ((front > start && !extendFront(start)) || !extendBack(end)) {
      return false;
    }
    state[0] = 0;
    if (start < cut) {
      loadSuffix(start);
    }
    join(state, back);
    long at = 8 * words * (row - first);
    for (int i = 0; i < words; i++) {
      results.setLong(at + 8L * i, state[i]);
    }
    return true;
  }

  private boolean extendBack(long end) {
    for (; added < end; added++) {
      if (!budget.spend(1)) {
        return false;
      }
      fold.load(added, single);
      join(back, single);
    }
    return true;
  }

  private boolean extendFront(long start) {
    state[0] = 0;
    if (front < cut) {
      loadSuffix(front);
    }
    while (front > start && budget.spend(1)) {
      fold.load(front - 1, single);
      join(single, state);
      int index = suffixes.size();
      suffixes.growUninitialized(Math.addExact(index, 1));
      Span page = suffixes.page(index);
      long at = suffixes.offset(index);
      for (int i = 0; i < words; i++) {
        state[i] = single[i];
        page.setLong(at + 8L * i, single[i]);
      }
      front--;
    }
    return front == start;
  }

  private void loadSuffix(long row) {
    int index = (int) (cut - 1 - row);
    Span page = suffixes.page(index);
    long at = suffixes.offset(index);
    for (int i = 0; i < words; i++) {
      state[i] = page.getLong(at + 8L * i);
    }
  }

  /// Adds the rows of `later` to `earlier`. Either may have none.
  private void join(long[] earlier, long[] later) {
    if (earlier[0] == 0) {
      for (int i = 0; i < words; i++) {
        earlier[i] = later[i];
      }
    } else if (later[0] != 0) {
      fold.combine(earlier, later);
      earlier[0] += later[0];
    }
  }

  @Override
  Vector result(int count, Workspace w) {
    return fold.values(results, count, w);
  }

  @Override
  long oldestRow(long row) {
    return isCumulative() && fold.readsRowsAgain() ? partition.start() : oldestEdge(row);
  }

  @Override
  void release() {
    super.release();
    suffixes.release();
    fold.release();
  }
}
