package dev.eddy.plan.term;

import java.util.List;
import java.util.Locale;

/// A scalar function that takes nothing but its operands. Each is a constant of an enum, and is
/// named as SQL names it.
public sealed interface NamedFunction extends ScalarFunction
    permits Builtin,
        TextFunction,
        RegexFunction,
        MathFunction,
        BitFunction,
        TimeFunction,
        ListFunction,
        DistanceFunction,
        SketchFunction {
  String name();

  default String sqlName() {
    return name().toLowerCase(Locale.ROOT);
  }

  @Override
  default String sql(List<String> operands) {
    return sqlName() + "(" + String.join(", ", operands) + ")";
  }
}
