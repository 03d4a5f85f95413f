package dev.eddy.exec.eval.function;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.eval.node.CallNode;
import dev.eddy.exec.eval.node.ExprNode;
import dev.eddy.exec.eval.node.ResultVectors;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import dev.eddy.memory.compute.Concatenation;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.VectorBuilder;
import dev.eddy.plan.term.ListFunction;
import dev.eddy.plan.term.Term;

/// The [ListFunction]s. Their results borrow the elements of their operands.
public final class ListNodes {
  private ListNodes() {}

  public static ExprNode of(Term.Call call, ListFunction function, ExprNode[] operands) {
    return switch (function) {
      case LIST_VALUE -> new Construct(call, operands);
      case LIST_EXTRACT -> new Extract(call, operands);
      case LIST_SLICE -> new Slice(call, operands);
      case MAP_KEYS, MAP_VALUES -> new EntryField(call, operands);
    };
  }

  /// For each bit of `found`: the listed row of `elements` if it is set, and else null.
  ///
  /// @param rows holds 0 where the bit is clear
  public static Vector pick(Type type, Vector elements, Rows rows, Mask found, Workspace w) {
    return found.isEmpty()
        ? Vectors.nulls(type, found.length(), w.scratch())
        : Vectors.take(elements, rows, w).setType(type).addNulls(found, w.scratch());
  }

  private static final class Construct extends CallNode {
    Construct(Term.Call call, ExprNode[] operands) {
      super(call, operands);
    }

    @Override
    protected Vector compute(Mask live, Workspace w) {
      Scratch scratch = w.scratch();
      int size = arguments.length;
      Vector lists = ResultVectors.emptyLists(call.type(), live.length(), scratch);
      for (int row = 0; row < live.length(); row++) {
        ResultVectors.setList(lists, row, row * size, size);
      }
      // The operands are laid end to end, and then dealt out row by row.
      Vector parts = Concatenation.parts(call.type().element(), scratch);
      Rows dealt = scratch.rows(VectorBuilder.checkLength((long) size * live.length()));
      int first = 0;
      for (int i = 0; i < size; i++) {
        parts.addChild(arguments[i]);
        for (int row = 0; row < live.length(); row++) {
          dealt.set(row * size + i, first + compactRow(arguments[i], row));
        }
        first += arguments[i].length();
      }
      return lists.addChild(
          Vectors.take(Concatenation.join(parts, scratch), dealt, w)
              .setType(call.type().element()));
    }
  }

  private static final class Extract extends CallNode {
    Extract(Term.Call call, ExprNode[] operands) {
      super(call, operands);
    }

    @Override
    protected Vector compute(Mask live, Workspace w) {
      Vector lists = arguments[0];
      Rows rows = ResultVectors.zeroRows(live.length(), w.scratch());
      for (int row = live.nextSet(0); row < live.length(); row = live.nextSet(row + 1)) {
        int size = lists.listSize(row);
        long position = integer(1, row);
        long index = position < 0 ? size + position : position - 1;
        if (index >= 0 && index < size) {
          rows.set(row, lists.listOffset(row) + (int) index);
        } else {
          live.clear(row);
        }
      }
      return pick(call.type(), lists.child(0), rows, live, w);
    }
  }

  private static final class Slice extends CallNode {
    Slice(Term.Call call, ExprNode[] operands) {
      super(call, operands);
    }

    @Override
    protected Vector compute(Mask live, Workspace w) {
      Vector lists = arguments[0];
      Vector slices = ResultVectors.emptyLists(call.type(), live.length(), w.scratch());
      for (int row = live.nextSet(0); row < live.length(); row = live.nextSet(row + 1)) {
        int size = lists.listSize(row);
        long first = integer(1, row);
        long last = integer(2, row);
        int from = Math.clamp(first < 0 ? size + first : first - 1, 0, size);
        int to = Math.clamp(last < 0 ? size + last + 1 : last, from, size);
        ResultVectors.setList(slices, row, lists.listOffset(row) + from, to - from);
      }
      return slices.addChild(lists.child(0));
    }
  }

  private static final class EntryField extends CallNode {
    EntryField(Term.Call call, ExprNode[] operands) {
      super(call, operands);
    }

    @Override
    protected Vector compute(Mask live, Workspace w) {
      Vector maps = arguments[0];
      return w.scratch()
          .vector(call.type(), live.length())
          .setData(maps.data())
          .setSizes(maps.sizes())
          .addChild(maps.child(0).child(call.function() == ListFunction.MAP_KEYS ? 0 : 1));
    }
  }
}
