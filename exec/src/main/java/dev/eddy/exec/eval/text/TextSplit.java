package dev.eddy.exec.eval.text;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.eval.node.CallNode;
import dev.eddy.exec.eval.node.ExprNode;
import dev.eddy.exec.eval.node.ResultVectors;
import dev.eddy.memory.Mask;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.VectorBuilder;
import dev.eddy.plan.term.Term;

/// `string_split`. The pieces are views of the text. A null separator leaves it whole.
public final class TextSplit extends CallNode {
  private final Text text = new Text();
  private final Text separator = new Text();

  public TextSplit(Term.Call call, ExprNode[] operands) {
    super(call, operands);
  }

  @Override
  protected boolean isStrictIn(int operand) {
    return operand == 0;
  }

  @Override
  protected Vector compute(Mask live, Workspace w) {
    Vector lists = ResultVectors.emptyLists(call.type(), live.length(), w.scratch());
    long total = 0;
    for (int row = live.nextSet(0); row < live.length(); row = live.nextSet(row + 1)) {
      text.wrap(arguments[0], row);
      int count = isNull(1, row) ? 1 : text.pieceCount(separator.wrap(arguments[1], row));
      ResultVectors.setList(lists, row, (int) total, count);
      total += count;
    }
    Vector pieces =
        w.scratch()
            .fixed(call.type().element(), VectorBuilder.checkLength(total))
            .addBuffers(arguments[0]);
    for (int row = live.nextSet(0); row < live.length(); row = live.nextSet(row + 1)) {
      long from = text.wrap(arguments[0], row).start();
      separator.wrap(arguments[1], row);
      int last = lists.listOffset(row) + lists.listSize(row) - 1;
      for (int piece = lists.listOffset(row); piece < last; piece++) {
        long to = text.pieceEnd(separator, from);
        text.lend(from, to, pieces, piece);
        from = to + separator.byteLength();
      }
      text.lend(from, text.end(), pieces, last);
    }
    return lists.addChild(pieces);
  }
}
