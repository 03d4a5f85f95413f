package dev.eddy.plan.logical;

import dev.eddy.memory.text.Sql;
import dev.eddy.plan.term.Terms;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;

/// Draws a logical plan as an indented tree, for people to read.
public final class PlanText {
  private final StringBuilder text = new StringBuilder();
  private final Function<Relation.Scan, String> scans;
  private final Function<Relation, String> notes;

  private PlanText(Function<Relation.Scan, String> scans, Function<Relation, String> notes) {
    this.scans = scans;
    this.notes = notes;
  }

  /// @param scans draws what lies within a scan
  /// @param notes what to add to the first line of each relation
  public static String of(
      Relation root,
      Map<Integer, Relation> shared,
      Function<Relation.Scan, String> scans,
      Function<Relation, String> notes) {
    PlanText drawing = new PlanText(scans, notes);
    shared.forEach((number, relation) -> {
      drawing.text.append("Keep as #").append(number).append('\n');
      drawing.draw(relation, 1);
    });
    drawing.draw(root, 0);
    return drawing.text.toString();
  }

  private void draw(Relation relation, int depth) {
    String note = notes.apply(relation);
    for (String line : describe(relation).lines().toList()) {
      text.repeat("  ", depth).append(line).append(note).append('\n');
      note = "";
    }
    for (Relation input :
        relation instanceof Relation.Fetch fetch ? List.of(fetch.scan()) : relation.inputs()) {
      draw(input, depth + 1);
    }
  }

  private String describe(Relation relation) {
    return switch (relation) {
      case Relation.Scan scan -> scans.apply(scan);
      case Relation.Fetch fetch ->
          "Fetch rows by number" + (fetch.keepsMissing() ? "" : ", leaving out missing ones");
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
      case Relation.Window window -> "Window " + termsOf(window.functions());
      case Relation.Unnest unnest -> "Unnest " + termsOf(unnest.elements());
      case Relation.Values values ->
          "Values, " + values.rows().size() + (values.rows().size() == 1 ? " row" : " rows");
      case Relation.UnionAll _ -> "Union all";
      case Relation.SharedScan scan -> "Read #" + scan.number();
      case Relation.Join join -> joinName(join.kind()) + " on " + list(join.conditions());
      case Relation.HashJoin join -> describeJoin(join);
    };
  }

  /// Its probe side is drawn first, so a join that builds its left side is called a right one.
  private static String describeJoin(Relation.HashJoin join) {
    JoinCondition condition = join.condition();
    List<Object> parts = new ArrayList<>(condition.keys());
    parts.addAll(condition.bounds());
    parts.addAll(condition.residual());
    String name = joinName(join.kind());
    if (join.buildsLeft() && join.kind() == JoinKind.LEFT) {
      name = "Right join";
    } else if (join.buildsLeft() && !join.kind().givesPairs()) {
      name = "Right " + name.toLowerCase(Locale.ROOT);
    }
    return parts.isEmpty()
        ? (join.kind() == JoinKind.INNER ? "Cross join" : name)
        : name + " on " + Sql.<Object>join(parts, " AND ", Object::toString);
  }

  private static String joinName(JoinKind kind) {
    return switch (kind) {
      case INNER -> "Join";
      case LEFT -> "Left join";
      case FULL -> "Full join";
      case SINGLE -> "Single join";
      case SEMI -> "Semi join";
      case ANTI -> "Anti join";
      case MARK -> "Mark join";
      case ASOF -> "As-of join";
      case ASOF_LEFT -> "As-of left join";
    };
  }

  private static String termsOf(List<Relation.Definition> definitions) {
    return list(definitions.stream().map(Relation.Definition::term).toList());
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
