package dev.eddy.plan.optimize;

import dev.eddy.plan.logical.ColumnIds;
import dev.eddy.plan.logical.Columns;
import dev.eddy.plan.logical.Relation;
import dev.eddy.plan.logical.SharedRelations;
import dev.eddy.table.TableStatistics;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.function.IntFunction;

/// Runs the passes that turn one query's plan, as it was bound, into the plan that runs.
public final class Optimizer {
  private final SharedRelations shared;
  private final Estimator estimator;
  private final FilterPushdown filters;
  private final ColumnPruning pruning;
  private final Map<Integer, Integer> readers = new HashMap<>();

  /// The shared relations that stay so, with their filters pushed down.
  private final Map<Integer, Relation> kept = new HashMap<>();

  /// @param tables the statistics of each of the query's tables
  public Optimizer(ColumnIds ids, SharedRelations shared, IntFunction<TableStatistics> tables) {
    this.shared = shared;
    estimator = new Estimator(tables, this::keptRelation);
    filters = new FilterPushdown(estimator, new JoinReduction(shared, estimator, kept));
    pruning = new ColumnPruning(ids, estimator);
  }

  /// Returns the new root, and adds the relations that it shares to `out`, each after those that it
  /// reads.
  public Relation optimize(Relation root, SequencedMap<Integer, Relation> out) {
    countReaders(root);
    Relation pushed = filters.push(inline(root));
    SequencedMap<Integer, Relation> ordered = new LinkedHashMap<>();
    listShared(pushed, ordered);
    // Every reader of a relation is pruned before it, and so has said which columns it wants.
    Relation result = ScanPushdown.optimize(pruning.prune(pushed, pushed.columns()));
    ordered
        .reversed()
        .forEach((number, relation) -> {
          BitSet wanted = pruning.wantedOfShared(number);
          if (wanted != null) {
            Relation pruned = pruning.prune(relation, Columns.among(relation.columns(), wanted));
            out.putFirst(number, ScanPushdown.optimize(pruned));
          }
        });
    return result;
  }

  private void countReaders(Relation relation) {
    if (relation instanceof Relation.SharedScan scan
        && readers.merge(scan.number(), 1, Integer::sum) == 1) {
      countReaders(shared.get(scan.number()));
    }
    relation.inputs().forEach(this::countReaders);
  }

  /// Puts a shared relation in the place of its reader if it has no other, or is as quick to work
  /// out again as to read.
  private Relation inline(Relation relation) {
    if (!(relation instanceof Relation.SharedScan scan)) {
      return relation.withInputs(relation.inputs().stream().map(this::inline).toList());
    }
    Relation body = shared.get(scan.number());
    if (readers.getOrDefault(scan.number(), 0) > 1 && !isCheap(body)) {
      return scan;
    }
    List<Relation.Definition> renamed =
        scan.outputs().stream().filter(output -> !output.column().equals(output.term())).toList();
    return new Relation.Project(inline(body), renamed, scan.columns());
  }

  private boolean isCheap(Relation relation) {
    if (relation instanceof Relation.Filter || relation instanceof Relation.Project) {
      return isCheap(relation.inputs().getFirst());
    }
    return relation instanceof Relation.SharedScan scan
        ? isCheap(shared.get(scan.number()))
        : relation instanceof Relation.Scan;
  }

  private Relation keptRelation(int number) {
    Relation relation = kept.get(number);
    if (relation == null) {
      relation = filters.push(inline(shared.get(number)));
      kept.put(number, relation);
    }
    return relation;
  }

  private void listShared(Relation relation, SequencedMap<Integer, Relation> ordered) {
    if (relation instanceof Relation.SharedScan scan && !ordered.containsKey(scan.number())) {
      Relation body = keptRelation(scan.number());
      listShared(body, ordered);
      ordered.put(scan.number(), body);
    }
    relation.inputs().forEach(input -> listShared(input, ordered));
  }
}
