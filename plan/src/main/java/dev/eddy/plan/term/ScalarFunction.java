package dev.eddy.plan.term;

import dev.eddy.memory.type.Type;

/// A function of one row, which is null where any operand is. It holds the arguments that are fixed
/// when the query is bound. Those that may vary by row are the operands of its [Term.Call].
public sealed interface ScalarFunction
    permits Builtin, ScalarFunction.Calendar, ScalarFunction.Round, ScalarFunction.ListContains {
  /// Whether some row could make it throw.
  boolean canFail(Type result);

  /// The SQL of a call, given that of its operands.
  String sql(String operands);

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
    public String sql(String operands) {
      return "date_part('" + part + "', " + operands + ")";
    }
  }

  record DateTrunc(DatePart unit) implements Calendar {
    @Override
    public String sql(String operands) {
      return "date_trunc('" + unit + "', " + operands + ")";
    }
  }

  record TimeBucket(Interval width) implements Calendar {
    @Override
    public String sql(String operands) {
      return "time_bucket(" + width + ", " + operands + ")";
    }
  }

  record DateAdd(Interval interval, boolean subtract) implements Calendar {
    @Override
    public String sql(String operands) {
      return (subtract ? "date_subtract(" : "date_add(") + operands + ", " + interval + ")";
    }
  }

  /// @param digits how many to keep after the point
  record Round(int digits) implements ScalarFunction {
    @Override
    public boolean canFail(Type result) {
      return !result.isFloat();
    }

    @Override
    public String sql(String operands) {
      return "round(" + operands + ", " + digits + ")";
    }
  }

  /// @param equality compares [Builtin#element] with a constant, or with [Builtin#wanted]
  record ListContains(Term equality) implements ScalarFunction {
    @Override
    public boolean canFail(Type result) {
      return Terms.canFail(equality);
    }

    @Override
    public String sql(String operands) {
      return "list_contains(" + operands + ")";
    }
  }
}
