package dev.eddy.plan.term;

import java.util.List;
import dev.eddy.memory.type.Type;
import java.util.Locale;

/// The scalar functions that take nothing but their operands.
public enum Builtin implements ScalarFunction {
  /// Of text or a list.
  LENGTH,
  LOWER,
  UPPER,
  STARTS_WITH,
  ABS;

  /// Stands for each element of a list.
  public static Term.Column element(Type list) {
    return new Term.Column(-1, list.element(), "element", false);
  }

  /// Stands for the value that a row's list is searched for.
  public static Term.Column wanted(Type type) {
    return new Term.Column(-2, type, "wanted", false);
  }

  @Override
  public boolean canFail(Type result) {
    return this == ABS && !result.isFloat();
  }

  @Override
  public String sql(List<String> operands) {
    return name().toLowerCase(Locale.ROOT) + "(" + String.join(", ", operands) + ")";
  }
}
