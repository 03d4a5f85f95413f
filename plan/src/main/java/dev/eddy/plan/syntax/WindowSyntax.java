package dev.eddy.plan.syntax;

import dev.eddy.memory.text.Sql;
import dev.eddy.plan.term.WindowFunction.Edge;
import dev.eddy.plan.term.WindowFunction.Unit;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/// What follows OVER, as written. Immutable.
///
/// @param base the named window that it adds to, if any
public record WindowSyntax(
    @Nullable String base, List<Syntax> partitionBy, List<Syntax> orderBy, @Nullable Frame frame) {
  public enum Exclusion {
    NO_OTHERS,
    CURRENT_ROW,
    GROUP,
    TIES
  }

  /// @param offset given for [Edge#PRECEDING] and [Edge#FOLLOWING]
  public record Bound(Edge edge, @Nullable Syntax offset) {
    @Override
    public String toString() {
      return (offset == null ? "" : offset.nested() + " ") + words(edge);
    }
  }

  public record Frame(Unit unit, Bound start, Bound end, Exclusion exclusion) {
    @Override
    public String toString() {
      return "%s BETWEEN %s AND %s%s"
          .formatted(
              unit,
              start,
              end,
              exclusion == Exclusion.NO_OTHERS ? "" : " EXCLUDE " + words(exclusion));
    }
  }

  private static String words(Enum<?> keyword) {
    return keyword.name().replace('_', ' ');
  }

  List<Syntax> parts() {
    List<Syntax> parts = new ArrayList<>(partitionBy);
    parts.addAll(orderBy);
    for (Bound bound : frame == null ? List.<Bound>of() : List.of(frame.start, frame.end)) {
      if (bound.offset != null) {
        parts.add(bound.offset);
      }
    }
    return parts;
  }

  @Override
  public String toString() {
    StringJoiner text = new StringJoiner(" ", "(", ")");
    if (base != null) {
      text.add(Sql.name(base));
    }
    if (!partitionBy.isEmpty()) {
      text.add("PARTITION BY " + Sql.join(partitionBy, ", ", Syntax::toString));
    }
    if (!orderBy.isEmpty()) {
      text.add("ORDER BY " + Sql.join(orderBy, ", ", Syntax::toString));
    }
    return (frame == null ? text : text.add(frame.toString())).toString();
  }
}
