package dev.eddy.plan;

import dev.eddy.error.LimitReachedException;
import dev.eddy.io.file.VortexFile;
import dev.eddy.plan.bind.Binder;
import dev.eddy.plan.node.FileScan;
import dev.eddy.plan.node.PlanNode;
import dev.eddy.plan.term.Term;
import dev.eddy.plan.term.Terms;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/// Plans the queries of one file. Thread-safe.
public final class Planner {
  /// A plan takes a handful of nodes for each column, unless its layouts were made to explode.
  static final long MAX_NODES = 1 << 22;

  private final VortexFile file;
  private final Lowering lowering = new Lowering();
  private int lastRewrites;

  public Planner(VortexFile file) {
    this.file = file;
  }

  public QueryPlan plan(List<Binder.Output> outputs, List<Term> conjuncts) {
    UsedFields used = new UsedFields();
    List<Term> terms = new ArrayList<>(conjuncts);
    for (Binder.Output output : outputs) {
      terms.add(output.term());
    }
    for (Term term : terms) {
      for (Term.Column column : Terms.columns(term)) {
        if (!column.isRowIndex()) {
          used.add(column.path());
        }
      }
    }
    return optimize(used, optimizer -> optimizer.build(outputs, conjuncts));
  }

  /// Plans this file's part in a table of many, where the top-level column that `scan` reads has
  /// the number `column`.
  public PlanNode plan(FileScan scan, int column) {
    List<Integer> path = new ArrayList<>(Terms.columns(scan.term()).getFirst().path());
    path.set(0, column);
    UsedFields used = new UsedFields();
    used.add(path);
    return optimize(used, optimizer -> optimizer.scan(scan, path));
  }

  private <T> T optimize(UsedFields used, Function<Optimizer, T> planning) {
    return file.readMetadata(layout -> {
      PlanNode root = lowering.lower(layout, used);
      if (root.treeSize() > MAX_NODES) {
        throw new LimitReachedException(
            "the columns used unfold to more than " + MAX_NODES + " layouts");
      }
      Optimizer optimizer = new Optimizer(root);
      T plan = planning.apply(optimizer);
      lastRewrites = optimizer.rewrites();
      return plan;
    });
  }

  /// The number of layouts lowered since the file was opened.
  public int loweredLayouts() {
    return file.readMetadata(_ -> lowering.loweredCount());
  }

  /// The number of nodes that the optimizer rewrote for the latest plan.
  public int lastRewrites() {
    return file.readMetadata(_ -> lastRewrites);
  }
}
