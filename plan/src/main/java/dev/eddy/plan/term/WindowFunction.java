package dev.eddy.plan.term;

import dev.eddy.memory.text.Sql;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// What a [Term.Window] computes, and all about it that is fixed when the query is bound.
///
/// @param aggregation given for [Kind#AGGREGATE]
public record WindowFunction(Kind kind, @Nullable Aggregation aggregation, Frame frame) {
  public static final WindowFunction ROW_NUMBER =
      new WindowFunction(Kind.ROW_NUMBER, null, Frame.WHOLE);

  public enum Kind {
    ROW_NUMBER,
    RANK,
    DENSE_RANK,
    PERCENT_RANK,
    CUME_DIST,
    NTILE,
    /// Of a value, an offset, a default, and for IGNORE NULLS the value again.
    LAG,
    LEAD,
    /// Of a value, a place, and for IGNORE NULLS the value again.
    NTH_VALUE,
    AGGREGATE
  }

  public enum Unit {
    ROWS,
    RANGE,
    GROUPS
  }

  public enum Edge {
    UNBOUNDED_PRECEDING,
    PRECEDING,
    CURRENT_ROW,
    FOLLOWING,
    UNBOUNDED_FOLLOWING
  }

  /// The rows of its partition that a row's value comes from.
  ///
  /// Edges with offsets have the call's last arguments, the start's first. For ROWS and GROUPS that
  /// is a constant. For RANGE it is the sort key, and then the key with the offset applied.
  ///
  /// @param mayRetreat whether a later row's edge can lie earlier, as a month before March 31 at
  ///   01:00 lies before a month before March 30 at 02:00
  public record Frame(Unit unit, Edge start, Edge end, boolean mayRetreat) {
    public static final Frame WHOLE =
        new Frame(Unit.ROWS, Edge.UNBOUNDED_PRECEDING, Edge.UNBOUNDED_FOLLOWING, false);

    public int argumentsOf(Edge edge) {
      return edge != Edge.PRECEDING && edge != Edge.FOLLOWING ? 0 : unit == Unit.RANGE ? 2 : 1;
    }

    private String sql(Edge edge, List<Term> arguments, int after, Function<Term, String> text) {
      if (argumentsOf(edge) == 0) {
        return edge.name().replace('_', ' ');
      }
      String last = text.apply(arguments.get(arguments.size() - after - 1));
      return unit == Unit.RANGE ? last : last + " " + edge;
    }
  }

  public static WindowFunction of(Aggregation aggregation, Frame frame) {
    return new WindowFunction(Kind.AGGREGATE, aggregation, frame);
  }

  /// The SQL of a call, given a way to print its operands.
  String sql(Term.Window call, Function<Term, String> text) {
    StringJoiner over = new StringJoiner(" ", " OVER (", ")");
    if (!call.partition().isEmpty()) {
      over.add("PARTITION BY " + Sql.join(call.partition(), ", ", text));
    }
    if (!call.order().isEmpty()) {
      over.add(Ordering.sql(call.order(), text));
    }
    if (!frame.equals(Frame.WHOLE)) {
      over.add(
          frame.unit
              + " BETWEEN "
              + frame.sql(frame.start, call.arguments(), frame.argumentsOf(frame.end), text));
      over.add("AND " + frame.sql(frame.end, call.arguments(), 0, text));
    }
    String name =
        aggregation == null ? kind.name().toLowerCase(Locale.ROOT) : aggregation.toString();
    return name + "(" + Sql.join(call.operands(), ", ", text) + ")" + over;
  }
}
