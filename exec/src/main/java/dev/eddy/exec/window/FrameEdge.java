package dev.eddy.exec.window;

import static dev.eddy.exec.window.RowQueue.UNKNOWN;

import dev.eddy.error.BadQueryException;
import dev.eddy.exec.sort.Order;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.term.WindowFunction;
import dev.eddy.plan.term.WindowFunction.Edge;
import dev.eddy.plan.term.WindowFunction.Unit;

/// Finds where each row's frame starts, or the row after its end. It is asked about rows in order.
abstract sealed class FrameEdge {
  final RowQueue rows;

  /// The first row of the partition.
  long start;

  private FrameEdge(RowQueue rows) {
    this.rows = rows;
  }

  static FrameEdge of(Evaluation owner, boolean isEnd) {
    WindowFunction.Frame frame = owner.call.function().frame();
    Edge edge = isEnd ? frame.end() : frame.start();
    if (edge == Edge.UNBOUNDED_PRECEDING || edge == Edge.UNBOUNDED_FOLLOWING) {
      return new Unbounded(owner.rows, isEnd);
    }
    int argument =
        owner.call.arguments().size()
            - frame.argumentsOf(frame.end())
            - (isEnd ? 0 : frame.argumentsOf(edge));
    if (frame.unit() == Unit.RANGE && edge != Edge.CURRENT_ROW) {
      return new ByValue(owner, edge, isEnd, argument);
    }
    Offset offset =
        new Offset(edge, edge == Edge.CURRENT_ROW ? -1 : owner.columnOf(argument), isEnd);
    return frame.unit() == Unit.ROWS ? new ByRows(owner.rows, offset) : new ByGroups(owner, offset);
  }

  void beginPartition(long row) {
    start = row;
  }

  /// Returns [RowQueue#UNKNOWN] if it needs more rows, or another step.
  ///
  /// @param end that of the partition, or [RowQueue#UNKNOWN]
  abstract long locate(long row, long end);

  /// The first row that it may read or give for rows from `row` on, other than as an unbounded
  /// edge.
  abstract long oldestRow(long row);

  private static BadQueryException badOffset() {
    return new BadQueryException("the offset of a frame cannot be negative or null");
  }

  /// A constant number of rows or of groups.
  private record Offset(Edge edge, int column, boolean isEnd) {
    long distance(RowQueue rows, long row) {
      long count = 0;
      if (edge != Edge.CURRENT_ROW) {
        count = rows.isNull(column, row) ? -1 : rows.column(column, row).longAt(rows.index(row));
      }
      if (count < 0) {
        throw badOffset();
      }
      return (edge == Edge.PRECEDING ? -1 : 1) * Math.min(count, Evaluation.MAX_OFFSET)
          + (isEnd ? 1 : 0);
    }
  }

  private static final class Unbounded extends FrameEdge {
    private final boolean isEnd;

    Unbounded(RowQueue rows, boolean isEnd) {
      super(rows);
      this.isEnd = isEnd;
    }

    @Override
    long locate(long row, long end) {
      return isEnd ? end : start;
    }

    @Override
    long oldestRow(long row) {
      return row;
    }
  }

  private static final class ByRows extends FrameEdge {
    private final Offset offset;
    private long distance;

    ByRows(RowQueue rows, Offset offset) {
      super(rows);
      this.offset = offset;
    }

    @Override
    void beginPartition(long row) {
      super.beginPartition(row);
      distance = offset.distance(rows, row);
    }

    @Override
    long locate(long row, long end) {
      long place = Math.min(Math.max(row + distance, start), end);
      return place <= rows.end() ? place : UNKNOWN;
    }

    @Override
    long oldestRow(long row) {
      return Math.max(row + Math.min(distance - 1, 0), start);
    }
  }

  /// For GROUPS, and for the current row of a RANGE.
  private static final class ByGroups extends FrameEdge {
    private final Offset offset;
    private final Budget budget;
    private final RunCursor current;
    private final RunCursor edge;
    private long distance;

    ByGroups(Evaluation owner, Offset offset) {
      super(owner.rows);
      this.offset = offset;
      budget = owner.budget;
      current = new RunCursor(rows, true);
      edge = new RunCursor(rows, true);
    }

    @Override
    void beginPartition(long row) {
      distance = offset.distance(rows, row);
      current.reset(row);
      edge.reset(row);
    }

    @Override
    long locate(long row, long end) {
      current.moveTo(row);
      while (edge.number() < current.number() + distance && edge.start() < end) {
        if (edge.end() == UNKNOWN || !budget.spend(1)) {
          return UNKNOWN;
        }
        edge.next();
      }
      return edge.start();
    }

    @Override
    long oldestRow(long row) {
      return Math.min(current.start(), edge.start()) - 1;
    }
  }

  /// For a RANGE with an offset. Each row has its sort key and its edge's value in two columns.
  private static final class ByValue extends FrameEdge {
    private final Budget budget;
    private final Order order;
    private final int keys;
    private final int bounds;
    private final int direction;
    private final int nullSide;
    private final int boundSide;
    private final boolean isEnd;
    private final boolean mayRetreat;
    private long place;

    ByValue(Evaluation owner, Edge edge, boolean isEnd, int argument) {
      super(owner.rows);
      this.isEnd = isEnd;
      budget = owner.budget;
      order = Order.of(owner.call.arguments().get(argument).type());
      keys = owner.columnOf(argument);
      bounds = owner.columnOf(argument + 1);
      direction = owner.call.order().getLast().descending() ? -1 : 1;
      // Nulls come first by way of one more key.
      nullSide = owner.call.order().size() > 1 ? -1 : 1;
      boundSide = edge == Edge.PRECEDING ? -1 : 1;
      mayRetreat = owner.call.function().frame().mayRetreat();
    }

    @Override
    void beginPartition(long row) {
      super.beginPartition(row);
      place = row;
    }

    @Override
    long locate(long row, long end) {
      Vector bound = rows.column(bounds, row);
      int index = rows.index(row);
      if (bound.isNull(index) != rows.isNull(keys, row)
          || compare(row, bound, index) == boundSide) {
        throw badOffset();
      }
      int before = isEnd ? 1 : 0;
      for (; mayRetreat && place > start && compare(place - 1, bound, index) >= before; place--) {
        if (!budget.spend(1)) {
          return UNKNOWN;
        }
      }
      for (; place < end; place++) {
        if (place == rows.end() || !budget.spend(1)) {
          return UNKNOWN;
        }
        if (compare(place, bound, index) >= before) {
          break;
        }
      }
      return place;
    }

    /// -1, 0 or 1, as a row sorts before, with or after a bound.
    private int compare(long row, Vector bound, int boundIndex) {
      Vector key = rows.column(keys, row);
      int index = rows.index(row);
      return key.isNull(index) || bound.isNull(boundIndex)
          ? nullSide * Boolean.compare(key.isNull(index), bound.isNull(boundIndex))
          : direction * Integer.signum(order.compare(key, index, bound, boundIndex));
    }

    @Override
    long oldestRow(long row) {
      return mayRetreat ? start : place - 1;
    }
  }
}
