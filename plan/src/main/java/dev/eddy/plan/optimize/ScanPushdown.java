package dev.eddy.plan.optimize;

import dev.eddy.plan.logical.Columns;
import dev.eddy.plan.logical.Relation;
import dev.eddy.plan.logical.Relation.Definition;
import dev.eddy.plan.logical.RowLimit;
import dev.eddy.plan.term.Term;
import dev.eddy.plan.term.Terms;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/// Moves projections and limits into the scans and sorts below them, from the plan's leaves up.
final class ScanPushdown {
  private ScanPushdown() {}

  static Relation optimize(Relation relation) {
    if (!(relation instanceof Relation.Unary original)) {
      return relation.withInputs(relation.inputs().stream().map(ScanPushdown::optimize).toList());
    }
    // Its projection is planned with it, since what is best to push down depends on the consumer.
    if (original instanceof Relation.Aggregate aggregate
        && aggregate.input() instanceof Relation.Project project) {
      return aggregate.withInput(feedAggregate(project.withInput(optimize(project.input()))));
    }
    Relation input = optimize(original.input());
    if (original instanceof Relation.Project project) {
      return input instanceof Relation.Scan scan && suits(project, scan)
          ? scan.withOutputs(definitionsOf(project))
          : shareTerms(project.withInput(input));
    }
    return original instanceof Relation.Limit limit
        ? limit.withInput(pushLimit(input, limit.rows()))
        : original.withInput(input);
  }

  /// Whether a projection could be the outputs of its scan.
  private static boolean suits(Relation.Project project, Relation.Scan scan) {
    BitSet read = Columns.readBy(project.definitions().stream().map(Definition::term).toList());
    return scan.outputs().stream().allMatch(output -> output.term().equals(output.column()))
        && !read.intersects(Columns.ids(Definition.columns(project.definitions())));
  }

  /// One definition for each column of a projection whose definitions do not read each other.
  private static List<Definition> definitionsOf(Relation.Project project) {
    Map<Term.Column, Definition> defined = new HashMap<>();
    project.definitions().forEach(definition -> defined.put(definition.column(), definition));
    return project.columns().stream()
        .map(column -> defined.getOrDefault(column, Definition.of(column)))
        .toList();
  }

  /// Has the scan read each column once. A term moves into the scan if no other reads its column,
  /// since it may then run once for each value of a dictionary.
  private static Relation feedAggregate(Relation.Project project) {
    if (!(project.input() instanceof Relation.Scan scan) || !suits(project, scan)) {
      return shareTerms(project);
    }
    List<Definition> inputs = definitionsOf(project);
    Map<Term.Column, Integer> uses = new HashMap<>();
    for (Definition input : inputs) {
      Terms.columns(input.term()).forEach(column -> uses.merge(column, 1, Integer::sum));
    }
    Set<Definition> scanned = new LinkedHashSet<>();
    List<Definition> computed = new ArrayList<>();
    for (Definition input : inputs) {
      List<Term.Column> columns = Terms.columns(input.term());
      if (!input.isComputed()
          || (columns.size() == 1 && uses.getOrDefault(columns.getFirst(), 0) == 1)) {
        scanned.add(input);
      } else {
        columns.forEach(column -> scanned.add(Definition.of(column)));
        computed.add(input);
      }
    }
    return shareTerms(
        new Relation.Project(scan.withOutputs(List.copyOf(scanned)), computed, project.columns()));
  }

  /// Computes a term that is part of another only once, and drops a projection that does nothing.
  private static Relation shareTerms(Relation.Project project) {
    if (project.definitions().isEmpty() && project.columns().equals(project.input().columns())) {
      return project.input();
    }
    List<Definition> smallestFirst = new ArrayList<>(project.definitions());
    BitSet read = Columns.readBy(smallestFirst.stream().map(Definition::term).toList());
    if (read.intersects(Columns.ids(Definition.columns(smallestFirst)))) {
      return project;
    }
    smallestFirst.sort(Comparator.comparingInt(definition -> Terms.size(definition.term())));
    Map<Term, Term.Column> known = new HashMap<>();
    List<Definition> shared = new ArrayList<>();
    for (Definition definition : smallestFirst) {
      shared.add(new Definition(definition.column(), Terms.replace(definition.term(), known)));
      known.put(definition.term(), definition.column());
    }
    return new Relation.Project(project.input(), List.copyOf(shared), project.columns());
  }

  /// Tells a sort or a scan how many of its rows are wanted.
  private static Relation pushLimit(Relation relation, RowLimit rows) {
    if (rows.limit() == null) {
      return relation;
    }
    if (relation instanceof Relation.Project project) {
      return project.withInput(pushLimit(project.input(), rows));
    }
    if (relation instanceof Relation.Sort sort) {
      return new Relation.Sort(sort.input(), sort.keys(), rows);
    }
    return relation instanceof Relation.Scan scan
        ? new Relation.Scan(
            scan.table(), scan.sources(), scan.conjuncts(), scan.outputs(), scan.reversed(), rows)
        : relation;
  }
}
