package dev.eddy.exec.build;

import dev.eddy.exec.scan.filter.JoinFilter;
import dev.eddy.plan.logical.Columns;
import dev.eddy.plan.logical.JoinCondition;
import dev.eddy.plan.logical.JoinKind;
import dev.eddy.plan.logical.Relation;
import dev.eddy.plan.term.Term;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/// The filters that joins further up put on the columns of a relation, on their way down to its
/// scans. Immutable.
///
/// A row that fails one gives no row of the query, whether it is dropped, or comes up padded with
/// nulls instead.
final class PendingFilters {
  static final PendingFilters NONE = new PendingFilters(List.of());

  private record Entry(int column, JoinFilter filter) {}

  private final List<Entry> entries;

  private PendingFilters(List<Entry> entries) {
    this.entries = entries;
  }

  /// Moves the filters of each column of `from` to its counterpart in `to`, and drops the others.
  private List<Entry> moved(List<Term.Column> from, List<? extends Term> to) {
    List<Entry> moved = new ArrayList<>();
    for (Entry entry : entries) {
      for (int i = 0; i < from.size(); i++) {
        if (from.get(i).id() == entry.column && to.get(i) instanceof Term.Column column) {
          moved.add(new Entry(column.id(), entry.filter));
        }
      }
    }
    return moved;
  }

  private PendingFilters keeping(List<Term.Column> columns, List<Entry> more) {
    BitSet ids = Columns.ids(columns);
    return new PendingFilters(
        Stream.concat(entries.stream().filter(entry -> ids.get(entry.column)), more.stream())
            .distinct()
            .toList());
  }

  /// Those that hold for a relation's input.
  PendingFilters below(Relation.Unary relation) {
    if (entries.isEmpty()) {
      return this;
    }
    return switch (relation) {
      case Relation.Limit _ -> NONE;
      case Relation.Sort sort -> sort.wanted().isGiven() ? NONE : this;
      case Relation.Aggregate groups -> keeping(groups.keys(), List.of());
      case Relation.Window window ->
          keeping(
              Columns.among(window.input().columns(), Columns.readBy(window.first().partition())),
              List.of());
      case Relation.Project project ->
          keeping(
              project.input().columns(),
              moved(
                  Relation.Definition.columns(project.definitions()),
                  project.definitions().stream().map(Relation.Definition::term).toList()));
      case Relation.Filter _, Relation.Unnest _ -> keeping(relation.input().columns(), List.of());
    };
  }

  PendingFilters intoInput(Relation.UnionAll union, Relation input) {
    return new PendingFilters(moved(union.columns(), input.columns()));
  }

  /// Those that hold for one side of a join. A filter on a key also holds for the key that it
  /// matches, if that side's rows only matter where they match.
  PendingFilters intoSide(Relation.HashJoin join, boolean build) {
    List<JoinCondition.Key> keys = join.condition().keys();
    List<Term.Column> probed = keys.stream().map(JoinCondition.Key::probe).toList();
    List<Term.Column> built = keys.stream().map(JoinCondition.Key::build).toList();
    boolean isLeft = build == join.buildsLeft();
    boolean crosses = join.kind() != JoinKind.FULL && (!isLeft || join.kind() == JoinKind.INNER);
    List<Entry> across = !crosses ? List.of() : build ? moved(probed, built) : moved(built, probed);
    // Without some rows, an as-of join would find other nearest ones, and a subquery miss an error.
    boolean onlyKeys = !isLeft && (join.kind().isAsOf() || join.kind() == JoinKind.SINGLE);
    return keeping(onlyKeys ? built : (build ? join.build() : join.probe()).columns(), across);
  }

  PendingFilters plus(Map<Term.Column, List<JoinFilter>> more) {
    List<Entry> all = new ArrayList<>(entries);
    more.forEach(
        (column, filters) -> filters.forEach(filter -> all.add(new Entry(column.id(), filter))));
    return new PendingFilters(all);
  }

  /// Those on the outputs of a scan that are stored columns.
  List<JoinFilter.On> on(Relation.Scan scan) {
    List<JoinFilter.On> found = new ArrayList<>();
    for (Entry entry : entries) {
      for (int i = 0; i < scan.outputs().size(); i++) {
        Relation.Definition output = scan.outputs().get(i);
        if (output.column().id() == entry.column && !output.isComputed()) {
          found.add(new JoinFilter.On(i, entry.filter));
          break;
        }
      }
    }
    return found;
  }
}
