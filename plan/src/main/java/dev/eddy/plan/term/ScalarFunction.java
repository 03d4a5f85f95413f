package dev.eddy.plan.term;

import java.util.List;
import dev.eddy.memory.text.Sql;
import dev.eddy.memory.type.Type;

/// A function of one row. It holds the arguments that are fixed when the query is bound. Those that
/// may vary by row are the operands of its [Term.Call].
public sealed interface ScalarFunction
    permits Builtin, ScalarFunction.Calendar, ScalarFunction.Round, ScalarFunction.ListContains, ScalarFunction.NotDistinct, ScalarFunction.Field {
  /// Whether some row could make it throw.
  boolean canFail(Type result);

  /// The SQL of a call, given that of its operands.
  String sql(List<String> operands);

  /// Whether it is null where any operand is.
  default boolean isStrict() {
    return true;
  }

  /// Whether its SQL needs parentheses as an operand.
  default boolean isOperator() {
    return false;
  }

  /// Whether two values of one type are equal, or are both null.
  record NotDistinct() implements ScalarFunction {
    @Override
    public boolean canFail(Type result) {
      return false;
    }

    @Override
    public boolean isStrict() {
      return false;
    }

    @Override
    public boolean isOperator() {
      return true;
    }

    @Override
    public String sql(List<String> operands) {
      return String.join(" IS NOT DISTINCT FROM ", operands);
    }
  }

  /// A field of a struct that no table stores as such.
  record Field(int index, String name) implements ScalarFunction {
    @Override
    public boolean canFail(Type result) {
      return false;
    }

    @Override
    public String sql(List<String> operands) {
      return operands.getFirst() + "." + Sql.name(name);
    }
  }

  /// A function of a date, a time or a timestamp.
  sealed interface Calendar extends ScalarFunction {
    @Override
    default boolean canFail(Type result) {
      return true;
    }
  }

  record Extract(DatePart part) implements Calendar {
    @Override
    public boolean canFail(Type result) {
      return false;
    }

    @Override
    public String sql(List<String> operands) {
      return "date_part('" + part + "', " + String.join(", ", operands) + ")";
    }
  }

  record DateTrunc(DatePart unit) implements Calendar {
    @Override
    public String sql(List<String> operands) {
      return "date_trunc('" + unit + "', " + String.join(", ", operands) + ")";
    }
  }

  record TimeBucket(Interval width) implements Calendar {
    @Override
    public String sql(List<String> operands) {
      return "time_bucket(" + width + ", " + String.join(", ", operands) + ")";
    }
  }

  record DateAdd(Interval interval, boolean subtract) implements Calendar {
    @Override
    public String sql(List<String> operands) {
      return (subtract ? "date_subtract(" : "date_add(") + String.join(", ", operands) + ", " + interval + ")";
    }
  }

  /// @param digits how many to keep after the point
  record Round(int digits) implements ScalarFunction {
    @Override
    public boolean canFail(Type result) {
      return !result.isFloat();
    }

    @Override
    public String sql(List<String> operands) {
      return "round(" + String.join(", ", operands) + ", " + digits + ")";
    }
  }

  /// @param equality compares [Builtin#element] with a constant, or with [Builtin#wanted]
  record ListContains(Term equality) implements ScalarFunction {
    @Override
    public boolean canFail(Type result) {
      return Terms.canFail(equality);
    }

    @Override
    public String sql(List<String> operands) {
      return "list_contains(" + String.join(", ", operands) + ")";
    }
  }
}
