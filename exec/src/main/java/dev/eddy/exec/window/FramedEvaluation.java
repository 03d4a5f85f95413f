package dev.eddy.exec.window;

import static dev.eddy.exec.window.RowQueue.UNKNOWN;

import dev.eddy.plan.term.Term;
import dev.eddy.plan.term.WindowFunction.Edge;

/// An evaluation of the rows in each row's frame.
abstract class FramedEvaluation extends Evaluation {
  private final FrameEdge starts;
  private final FrameEdge ends;

  /// Whether every frame is its whole partition.
  private final boolean isWhole;

  FramedEvaluation(Term.Window call, RowQueue rows, Budget budget, int resultWords) {
    super(call, rows, budget, resultWords);
    starts = FrameEdge.of(this, false);
    ends = FrameEdge.of(this, true);
    isWhole = isCumulative() && call.function().frame().end() == Edge.UNBOUNDED_FOLLOWING;
  }

  @Override
  final void beginPartition(long row) {
    starts.beginPartition(row);
    ends.beginPartition(row);
    restart(row);
  }

  /// Forgets every row. Frames from now on start no earlier than `row`.
  abstract void restart(long row);

  @Override
  final long compute(long from, long to, long end) {
    for (long row = from; row < to; row++) {
      long frameStart = starts.locate(row, end);
      long frameEnd = ends.locate(row, end);
      if (frameStart == UNKNOWN
          || frameEnd == UNKNOWN
          || !computeRow(row, frameStart, Math.max(frameStart, frameEnd))) {
        return row;
      }
      if (isWhole && dependsOnlyOnFrame()) {
        repeatResult(row, to);
        break;
      }
    }
    return to;
  }

  /// Whether rows with the same frame have the same result.
  boolean dependsOnlyOnFrame() {
    return false;
  }

  /// Sets a row's result, given its frame. Returns false if that needs another step.
  abstract boolean computeRow(long row, long start, long end);

  /// Whether every frame starts with its partition.
  final boolean isCumulative() {
    return call.function().frame().start() == Edge.UNBOUNDED_PRECEDING;
  }

  /// The first row that finding frames, or reading the rows at their bounded edges, may need.
  final long oldestEdge(long row) {
    return Math.min(starts.oldestRow(row), ends.oldestRow(row));
  }
}
