package dev.eddy.exec.eval;

import dev.eddy.exec.eval.function.BitNodes;
import dev.eddy.exec.eval.function.CalendarNode;
import dev.eddy.exec.eval.function.DistanceNode;
import dev.eddy.exec.eval.function.ExtremeNode;
import dev.eddy.exec.eval.function.ListNodes;
import dev.eddy.exec.eval.function.MathNodes;
import dev.eddy.exec.eval.function.NotDistinctNode;
import dev.eddy.exec.eval.function.NumberNode;
import dev.eddy.exec.eval.function.RoundNode;
import dev.eddy.exec.eval.function.SketchNodes;
import dev.eddy.exec.eval.function.StructField;
import dev.eddy.exec.eval.function.TimeNodes;
import dev.eddy.exec.eval.function.WholeNumberNode;
import dev.eddy.exec.eval.node.ExprNode;
import dev.eddy.exec.eval.parameter.Parameters;
import dev.eddy.exec.eval.text.RegexNode;
import dev.eddy.exec.eval.text.TextBuilder;
import dev.eddy.exec.eval.text.TextNodes;
import dev.eddy.exec.eval.text.TextSearch;
import dev.eddy.exec.eval.text.TextSlice;
import dev.eddy.exec.eval.text.TextSplit;
import dev.eddy.plan.term.BitFunction;
import dev.eddy.plan.term.Builtin;
import dev.eddy.plan.term.DistanceFunction;
import dev.eddy.plan.term.ListFunction;
import dev.eddy.plan.term.MathFunction;
import dev.eddy.plan.term.RegexFunction;
import dev.eddy.plan.term.ScalarFunction;
import dev.eddy.plan.term.SketchFunction;
import dev.eddy.plan.term.Term;
import dev.eddy.plan.term.TextFunction;
import dev.eddy.plan.term.TimeFunction;

/// Chooses the node for each scalar function.
final class CallNodes {
  private CallNodes() {}

  static ExprNode of(Term.Call call, ExprNode[] operands, Parameters parameters) {
    return switch (call.function()) {
      case Builtin function -> builtin(call, function, operands);
      case TextFunction function -> text(call, function, operands);
      case RegexFunction _ -> new RegexNode(call, operands);
      case MathFunction function -> MathNodes.of(call, function, operands);
      case SketchFunction function -> SketchNodes.of(call, function, operands);
      case BitFunction function -> BitNodes.of(call, function, operands);
      case TimeFunction function -> TimeNodes.of(call, function, operands);
      case ListFunction function -> ListNodes.of(call, function, operands);
      case DistanceFunction function -> new DistanceNode(call, function, operands, parameters);
      case ScalarFunction.Calendar _ ->
          operands.length == 1
              ? new CalendarNode(call, operands[0])
              : new TimeNodes.Counted(call, operands);
      case ScalarFunction.Relabel _ -> new TimeNodes.Relabel(call, operands);
      case ScalarFunction.Round _ -> new NumberNode(call, operands[0]);
      case ScalarFunction.ListContains _, ScalarFunction.MapValue _ ->
          new ListSearch(call, operands, parameters);
      case ScalarFunction.NullIf _ -> new NullIfNode(call, operands, parameters);
      case ScalarFunction.NotDistinct _ ->
          new NotDistinctNode(call.operands().getFirst().type(), operands[0], operands[1]);
      case ScalarFunction.Field field -> new StructField(call.type(), field.index(), operands[0]);
    };
  }

  private static ExprNode builtin(Term.Call call, Builtin function, ExprNode[] operands) {
    return switch (function) {
      case LENGTH -> new TextNodes.Length(call, operands[0]);
      case ABS -> new NumberNode(call, operands[0]);
      case SIGN, CEIL, FLOOR, TRUNC -> new WholeNumberNode(call, operands[0]);
      case ROUND -> new RoundNode(call, operands);
      case GREATEST, LEAST -> new ExtremeNode(call, operands);
    };
  }

  private static ExprNode text(Term.Call call, TextFunction function, ExprNode[] operands) {
    return switch (function) {
      case LOWER, UPPER -> new TextNodes.ChangeCase(call, operands[0]);
      case STARTS_WITH -> new TextNodes.StartsWith(call, operands[0], operands[1]);
      case ENDS_WITH, CONTAINS, STRPOS, STRLEN, ASCII, UNICODE -> new TextSearch(call, operands);
      case SUBSTRING, LEFT, RIGHT, ARRAY_SLICE, TRIM, LTRIM, RTRIM, SPLIT_PART ->
          new TextSlice(call, operands);
      case JOIN, CONCAT, CONCAT_WS, REPLACE, LPAD, RPAD, REPEAT, REVERSE, CHR ->
          new TextBuilder(call, operands);
      case STRING_SPLIT -> new TextSplit(call, operands);
    };
  }
}
