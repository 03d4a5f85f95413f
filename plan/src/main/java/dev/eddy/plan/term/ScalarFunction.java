package dev.eddy.plan.term;

import dev.eddy.memory.text.Sql;
import dev.eddy.memory.type.Type;
import java.util.List;

/// A function of one row. It holds the arguments that are fixed when the query is bound. Those that
/// may vary by row are the operands of its [Term.Call].
public sealed interface ScalarFunction
    permits NamedFunction,
        ScalarFunction.Calendar,
        ScalarFunction.Round,
        ScalarFunction.Matcher,
        ScalarFunction.Relabel,
        ScalarFunction.NotDistinct,
        ScalarFunction.Field {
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

  /// A function of a date, a time or a timestamp. Where it has an interval, a second operand may
  /// say how many of that are meant.
  sealed interface Calendar extends ScalarFunction {
    @Override
    default boolean canFail(Type result) {
      return true;
    }

    private static String times(Interval interval, List<String> operands) {
      return operands.size() == 1
          ? interval.toString()
          : interval + " * (" + operands.getLast() + ")";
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
      return "time_bucket(" + Calendar.times(width, operands) + ", " + operands.getFirst() + ")";
    }
  }

  record DateAdd(Interval interval, boolean subtract) implements Calendar {
    @Override
    public String sql(List<String> operands) {
      return (subtract ? "date_subtract(" : "date_add(")
          + operands.getFirst()
          + ", "
          + Calendar.times(interval, operands)
          + ")";
    }
  }

  /// @param digits how many to keep after the point
  record Round(int digits) implements ScalarFunction {
    /// On either side of the point.
    public static final int MAX_DIGITS = 100;

    @Override
    public boolean canFail(Type result) {
      return !result.isFloat();
    }

    @Override
    public String sql(List<String> operands) {
      return "round(" + String.join(", ", operands) + ", " + digits + ")";
    }
  }

  /// Gives a stored integer another type: a count since 1970 becomes a time, or the reverse.
  record Relabel(String name) implements ScalarFunction {
    @Override
    public boolean canFail(Type result) {
      return false;
    }

    @Override
    public String sql(List<String> operands) {
      return name + "(" + operands.getFirst() + ")";
    }
  }

  /// A function that looks for its second operand in its first, as `=` would.
  sealed interface Matcher extends ScalarFunction {
    // The ids of the stand-ins, which no column of a query has.
    int SEARCHED = -1;
    int WANTED = -2;

    /// Compares [#searched] with [#wanted]. A literal or a parameter may stand in place of either.
    Term equality();

    /// Stands for the first operand, or for each of its elements or keys.
    static Term.Column searched(Type type, String sql) {
      return new Term.Column(SEARCHED, type.nullable(), sql, false);
    }

    /// Stands for the second operand.
    static Term.Column wanted(Term operand) {
      return new Term.Column(WANTED, operand.type().nullable(), Sql.brief(operand), false);
    }

    @Override
    default boolean canFail(Type result) {
      return Terms.canFail(equality());
    }
  }

  record ListContains(Term equality) implements Matcher {
    @Override
    public String sql(List<String> operands) {
      return "list_contains(" + String.join(", ", operands) + ")";
    }
  }

  record MapValue(Term equality) implements Matcher {
    @Override
    public String sql(List<String> operands) {
      return "map_extract_value(" + String.join(", ", operands) + ")";
    }
  }

  record NullIf(Term equality) implements Matcher {
    @Override
    public boolean isStrict() {
      return false;
    }

    @Override
    public String sql(List<String> operands) {
      return "nullif(" + String.join(", ", operands) + ")";
    }
  }
}
