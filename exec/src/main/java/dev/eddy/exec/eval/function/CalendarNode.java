package dev.eddy.exec.eval.function;

import dev.eddy.exec.eval.block.Block;
import dev.eddy.exec.eval.node.ExprNode;
import dev.eddy.exec.eval.node.RowErrors;
import dev.eddy.exec.eval.node.UnaryBlockNode;
import dev.eddy.memory.Mask;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.term.Term;
import org.jspecify.annotations.Nullable;

/// The functions of a date, a time or a timestamp. Values within the window of [DayTables] are
/// computed in bulk, and any others one by one.
public final class CalendarNode extends UnaryBlockNode {
  private final CalendarRules rules;
  private final CalendarLoops.@Nullable Loop loop;

  // The window, in the input's unit.
  private final long first;
  private final long last;

  public CalendarNode(Term.Call call, ExprNode operand) {
    super(call.type(), operand);
    rules = new CalendarRules(call);
    first = DayTables.FIRST_DAY * rules.inputDayTicks;
    last = first + DayTables.DAYS * rules.inputDayTicks - 1;
    loop = overflowsInWindow() ? null : CalendarLoops.of(rules);
  }

  /// A function that can overflow never falls as time goes on, so the two ends tell.
  private boolean overflowsInWindow() {
    try {
      rules.answer(first);
      rules.answer(last);
      return false;
    } catch (ArithmeticException e) {
      return true;
    }
  }

  @Override
  protected boolean computeBlock(Vector values, Vector result, Block block) {
    if (loop == null) {
      return false;
    }
    block.load(values, 1, block.x, 0);
    boolean inside = countFromFirst(block.x, block.count());
    block.store(loop.apply(block.x, block.y, block.count()), result);
    if (!inside) {
      computeOutliers(values, result, block);
    }
    return true;
  }

  /// Subtracts the window's start, and says whether all values are within it.
  private boolean countFromFirst(long[] ticks, int count) {
    long start = first;
    long length = last - first;
    long outside = 0;
    for (int i = 0; i < count; i++) {
      long since = ticks[i] - start;
      outside |= since | (length - since);
      ticks[i] = since;
    }
    return outside >= 0;
  }

  private void computeOutliers(Vector values, Vector result, Block block) {
    long[] ticks = block.x;
    block.load(values, 1, ticks, 0);
    for (int i = 0, from = block.from(); i < block.count(); i++) {
      if ((ticks[i] < first || ticks[i] > last) && block.live().get(from + i)) {
        computeRow(values, from + i, result, block.live());
      }
    }
  }

  @Override
  protected void computeRow(Vector values, int row, Vector result, Mask live) {
    try {
      result.data().setAt(result.type().width(), row, rules.answer(values.longAt(row)));
    } catch (ArithmeticException e) {
      throw RowErrors.overflow(rules.call, values, row);
    }
  }
}
