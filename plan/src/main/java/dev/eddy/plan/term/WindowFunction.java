package dev.eddy.plan.term;

import dev.eddy.memory.text.Sql;
import java.util.function.Function;

/// What a [Term.Window] computes, and all about it that is fixed when the query is bound.
public record WindowFunction(String name) {
  public static final WindowFunction ROW_NUMBER = new WindowFunction("row_number");

  /// The SQL of a call, given a way to print its operands.
  String sql(Term.Window call, Function<Term, String> text) {
    return name + "() OVER (" + Sql.join(Terms.operands(call), ", ", text) + ")";
  }
}
