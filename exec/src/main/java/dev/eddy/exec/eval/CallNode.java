package dev.eddy.exec.eval;

import dev.eddy.encodings.Workspace;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.term.Term;

/// A [Builtin] of one operand, computed for the rows that are reached and are not null.
abstract class CallNode extends Node {
  final Term.Call call;
  private final Node operand;

  CallNode(Term.Call call, Node operand) {
    this.call = call;
    this.operand = operand;
  }

  static Node of(Term.Call call, Node[] operands, Parameters parameters) {
    return switch (call.function()) {
      case DATE_TRUNC, DATE_PART, TIME_BUCKET, DATE_ADD, DATE_SUBTRACT ->
          new CalendarNode(call, operands[0]);
      case LENGTH -> new TextNodes.Length(call, operands[0]);
      case LOWER, UPPER -> new TextNodes.ChangeCase(call, operands[0]);
      case STARTS_WITH -> new TextNodes.StartsWith(call, operands[0], operands[1]);
      case ABS, ROUND -> new NumberNode(call, operands[0]);
      case LIST_CONTAINS -> new ListContains(call, operands[0], operands[1], parameters);
    };
  }

  /// Fills in the `live` rows of `result`, which starts as zeros.
  abstract void compute(Vector values, Mask live, Vector result, Scratch scratch);

  @Override
  final Vector evaluate(Mask reached, Workspace w) {
    Scratch scratch = w.scratch();
    Vector values = operand.evaluate(reached, w);
    Vector result =
        Vectors.zeros(call.type(), reached.length(), scratch).setValidity(values.validity());
    compute(values, Vectors.live(reached, values, scratch), result, scratch);
    return result;
  }
}
