package dev.eddy.plan.logical;

import static java.util.Objects.requireNonNull;

import dev.eddy.error.BadQueryException;
import dev.eddy.memory.type.Fields;
import dev.eddy.plan.term.ParameterInfo;
import dev.eddy.plan.term.Term;
import dev.eddy.table.ColumnPath;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;

/// A whole query, bound and optimized. Immutable.
///
/// @param shared the relations that are worked out first and read several times, by their numbers.
///   Each comes after those that it reads
/// @param schema a name and a type for each column of `root`
/// @param sql the query for people to read, without the values of its parameters
public record LogicalPlan(
    Relation root,
    SequencedMap<Integer, Relation> shared,
    Fields schema,
    List<ParameterInfo> parameters,
    String sql) {
  /// Every row of some columns, which `table` has.
  public static LogicalPlan ofColumns(List<ColumnPath> paths, Fields table) {
    ColumnIds ids = new ColumnIds();
    Map<Term.Column, ColumnPath> sources = new LinkedHashMap<>();
    for (ColumnPath path : paths) {
      sources.put(ids.stored(path, requireNonNull(path.typeIn(table))), path);
    }
    List<String> names = paths.stream().map(ColumnPath::toString).toList();
    Fields schema = new Fields(names, sources.keySet().stream().map(Term::type).toList());
    return new LogicalPlan(
        Relation.Scan.of(0, sources, false),
        new LinkedHashMap<>(),
        schema,
        List.of(),
        "SELECT " + String.join(", ", names));
  }

  /// Every scan, in the order in which the plan is drawn.
  public List<Relation.Scan> scans() {
    List<Relation.Scan> scans = new ArrayList<>();
    shared.values().forEach(relation -> collectScans(relation, scans));
    collectScans(root, scans);
    return scans;
  }

  private static void collectScans(Relation relation, List<Relation.Scan> scans) {
    if (relation instanceof Relation.Scan scan) {
      scans.add(scan);
    }
    relation.inputs().forEach(input -> collectScans(input, scans));
  }

  /// Whether the rows of the result carry numbers of a table's rows, or -1.
  public boolean numbersRows() {
    Relation relation = root;
    while (relation instanceof Relation.Unary unary
        && !(unary instanceof Relation.Window || unary instanceof Relation.Unnest)) {
      if (unary instanceof Relation.Aggregate) {
        return true;
      }
      relation = unary.input();
    }
    return relation instanceof Relation.Scan;
  }

  /// The scan at the bottom of a plan that has no join.
  public Relation.Scan scan() {
    Relation relation = root;
    while (relation instanceof Relation.Unary unary) {
      relation = unary.input();
    }
    return (Relation.Scan) relation;
  }

  /// Whether each row of the result is a row of the table, in the order in which it was read.
  public boolean keepsRowOrder() {
    for (Relation at = root; at instanceof Relation.Unary unary; at = unary.input()) {
      if (!(unary instanceof Relation.Project || unary instanceof Relation.Limit)) {
        return false;
      }
    }
    return true;
  }

  /// The same query on rows that each execution names, as a take or a lookup does.
  ///
  /// A missing row is kept, as nulls, so that results line up with requests. Grouping or sorting
  /// ends that alignment, and so leaves missing rows out.
  public Relation fetching() {
    checkFetchable();
    return replaceScan(root, new Relation.Fetch(scan(), keepsRowOrder()));
  }

  /// Throws unless it can be run by [#fetching].
  public void checkFetchable() {
    for (Relation at = root; at instanceof Relation.Unary unary; at = unary.input()) {
      if (unary instanceof Relation.Window || unary instanceof Relation.Unnest) {
        throw new BadQueryException(
            "take and lookup give a row for each request, so their query cannot have a window or an unnest");
      }
    }
    if (scan().reversed()) {
      throw new BadQueryException(
          "take and lookup give rows in the order asked for, so their query cannot be reversed");
    }
  }

  private static Relation replaceScan(Relation relation, Relation replacement) {
    return relation instanceof Relation.Unary unary
        ? unary.withInput(replaceScan(unary.input(), replacement))
        : replacement;
  }

  /// The same rows with no columns, for a caller that wants only their numbers.
  public Relation withoutColumns() {
    if (!keepsRowOrder()) {
      throw new BadQueryException(
          "collect gives the numbers of rows, so its query cannot aggregate or sort");
    }
    return replaceScan(root, scan().withOutputs(List.of()));
  }
}
