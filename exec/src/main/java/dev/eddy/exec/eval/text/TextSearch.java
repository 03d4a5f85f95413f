package dev.eddy.exec.eval.text;

import dev.eddy.exec.eval.node.ExprNode;
import dev.eddy.exec.eval.node.RowNode;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.term.Term;
import dev.eddy.plan.term.TextFunction;

/// The functions that give a number or a bool for text.
public final class TextSearch extends RowNode {
  private final TextFunction function;
  private final Text text = new Text();
  private final Text wanted = new Text();

  public TextSearch(Term.Call call, ExprNode[] operands) {
    super(call, operands);
    function = (TextFunction) call.function();
  }

  @Override
  protected void computeRow(int row, Vector result) {
    text.wrap(arguments[0], row);
    if (arguments.length == 2) {
      wanted.wrap(arguments[1], row);
    }
    switch (function) {
      case STRLEN -> store(text.byteLength(), result, row);
      case ASCII -> store(text.isEmpty() ? 0 : text.codePointAt(text.start()), result, row);
      case UNICODE -> store(text.isEmpty() ? -1 : text.codePointAt(text.start()), result, row);
      case ENDS_WITH ->
          result.bits().put(row, text.hasAt(text.end() - wanted.byteLength(), wanted));
      case CONTAINS -> result.bits().put(row, text.indexOf(wanted, text.start()) >= 0);
      case STRPOS -> {
        long found = text.indexOf(wanted, text.start());
        store(found < 0 ? 0 : text.lengthBefore(found) + 1L, result, row);
      }
      default -> throw new AssertionError(function);
    }
  }
}
