package dev.eddy.plan.logical;

import dev.eddy.memory.text.Sql;
import dev.eddy.plan.term.Terms;
import java.util.List;
import java.util.function.Function;

/// Draws a logical plan as an indented tree, for people to read.
public final class PlanText {
  private PlanText() {}

  /// @param scans draws what lies within a scan
  public static String of(Relation relation, Function<Relation.Scan, String> scans) {
    return switch (relation) {
      case Relation.Scan scan -> scans.apply(scan);
      case Relation.Fetch fetch ->
          "Fetch rows by number"
              + (fetch.keepsMissing() ? "\n" : ", leaving out missing ones\n")
              + scans.apply(fetch.scan()).indent(2);
      case Relation.Unary unary -> line(unary) + "\n" + of(unary.input(), scans).indent(2);
    };
  }

  private static String line(Relation.Unary relation) {
    return switch (relation) {
      case Relation.Filter filter -> "Filter " + Terms.conjunction(filter.conjuncts());
      case Relation.Project project -> "Project " + list(project.columns());
      case Relation.Aggregate aggregate ->
          (aggregate.aggregates().isEmpty() ? "Group" : "Aggregate " + list(aggregate.functions()))
              + (aggregate.keys().isEmpty() ? "" : " by " + list(aggregate.keys()));
      case Relation.Sort sort ->
          (sort.wanted().limit() == null ? "Sort" : "Top " + rowsOf(sort.wanted()))
              + " by "
              + list(sort.keys());
      case Relation.Limit(Relation _, RowLimit rows) ->
          "Limit "
              + (rows.limit() == null ? "all" : rows.limit())
              + (rows.offset() == null ? "" : ", offset " + rows.offset());
    };
  }

  /// The rows that must be made to satisfy a limit.
  public static String rowsOf(RowLimit wanted) {
    return wanted.limit() + (wanted.offset() == null ? "" : " + " + wanted.offset());
  }

  /// Items with commas between them.
  public static String list(List<?> items) {
    return Sql.<Object>join(items, ", ", Object::toString);
  }
}
