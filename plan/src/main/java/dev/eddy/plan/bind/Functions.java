package dev.eddy.plan.bind;

import dev.eddy.error.BadQueryException;
import dev.eddy.plan.syntax.CallOptions;
import dev.eddy.plan.syntax.Syntax;
import dev.eddy.plan.term.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/// Binds the calls of scalar functions, and the operators that may take an interval.
final class Functions {
  private static final FunctionTable TABLE = new FunctionTable();

  static {
    ConditionalFunctions.addTo(TABLE);
    NumberFunctions.addTo(TABLE);
    TextFunctions.addTo(TABLE);
    TimeFunctions.addTo(TABLE);
    NestedFunctions.addTo(TABLE);
    DistanceFunctions.addTo(TABLE);
  }

  private final Coercion coercion;
  private final Operations operations;
  private final Intervals intervals;

  Functions(Coercion coercion, Operations operations, Function<Syntax, Term> binder) {
    this.coercion = coercion;
    this.operations = operations;
    intervals = new Intervals(coercion, operations, binder);
  }

  /// The names that a call may have, in lower case and in order. Operators are left out.
  static List<String> names() {
    return TABLE.names().stream().filter(name -> name.matches("\\w+")).toList();
  }

  /// Arguments are bound here, from left to right and once each, which numbers the parameters.
  Term call(String lowerCaseName, Syntax.Call node) {
    FunctionTable.Entry function = TABLE.get(lowerCaseName);
    if (function == null) {
      throw Intervals.unitOf(node) != null ? Intervals.misplaced(node) : unknown(node);
    }
    refuseOptions(node);
    List<Operand> operands = new ArrayList<>();
    for (Syntax argument : node.arguments()) {
      operands.add(intervals.operand(argument));
    }
    Arguments arguments = new Arguments(node, operands, coercion, operations);
    arguments.checkCount(function.least(), function.most());
    return function.binding().apply(arguments);
  }

  static void refuseOptions(Syntax.Call node) {
    if (!node.options().equals(CallOptions.NONE)) {
      throw node.error(
          node.name() + " is a function of one row, and takes no OVER, FILTER or ORDER BY");
    }
  }

  private static BadQueryException unknown(Syntax.Call node) {
    List<String> known = new ArrayList<>(names());
    known.addAll(Aggregates.names());
    known.addAll(List.of("coalesce", "row_index", "unnest", "grouping"));
    String nearest = Names.nearest(node.name(), known.stream().sorted().toList());
    return node.error(
        "unknown function "
            + node.name()
            + (nearest == null ? "" : ". Did you mean " + nearest + "?"));
  }

  Term arithmetic(Syntax.Arithmetic node) {
    return Intervals.value(intervals.operand(node), node);
  }

  Term compare(Syntax.Compare node) {
    return intervals.compare(node, intervals.operand(node.left()), intervals.operand(node.right()));
  }
}
