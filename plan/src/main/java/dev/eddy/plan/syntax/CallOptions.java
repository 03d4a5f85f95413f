package dev.eddy.plan.syntax;

import dev.eddy.memory.text.Sql;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// What a call of an aggregate or a window function may have besides its arguments. Immutable.
///
/// @param withinGroup whether `orderBy` was written as WITHIN GROUP, after the arguments
public record CallOptions(
    List<Syntax> orderBy,
    boolean withinGroup,
    boolean ignoresNulls,
    @Nullable Syntax filter,
    @Nullable WindowSyntax over) {
  public static final CallOptions NONE = new CallOptions(List.of(), false, false, null, null);

  List<Syntax> parts() {
    List<Syntax> parts = new ArrayList<>(orderBy);
    if (filter != null) {
      parts.add(filter);
    }
    if (over != null) {
      parts.addAll(over.parts());
    }
    return parts;
  }

  /// The SQL that follows a function's name.
  String sql(String arguments) {
    String order = "ORDER BY " + Sql.join(orderBy, ", ", Syntax::toString);
    return "("
        + arguments
        + (orderBy.isEmpty() || withinGroup ? "" : " " + order)
        + (ignoresNulls ? " IGNORE NULLS)" : ")")
        + (withinGroup ? " WITHIN GROUP (" + order + ")" : "")
        + (filter == null ? "" : " FILTER (WHERE " + filter + ")")
        + (over == null ? "" : " OVER " + over);
  }
}
