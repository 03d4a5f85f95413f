package dev.eddy.exec.pipeline;

import dev.eddy.encodings.predicate.NotNull;
import dev.eddy.exec.Worker;
import dev.eddy.exec.node.Node;
import dev.eddy.exec.node.Nodes;
import dev.eddy.exec.node.Proof;
import dev.eddy.exec.node.Selection;
import dev.eddy.exec.node.Zone;
import dev.eddy.io.cache.CacheEntry;
import dev.eddy.io.layout.Layout;
import dev.eddy.plan.Dataset;
import dev.eddy.plan.QueryPlan;
import java.util.function.Consumer;

/// Brings in everything that reading or testing one column needs, once: its segments, their parsed
/// descriptions, its dictionaries and its zone statistics.
public final class Preload implements Execution {
  private final Worker worker;
  private final Layout root;
  private final Node column;
  private final Consumer<CacheEntry> receiver;
  private final Selection selection = new Selection();
  private final Proof proof = new Proof();
  private final Zone zone = new Zone();
  private final NotNull anyValue = new NotNull();
  private long row;

  /// @param plan yields the column alone
  /// @param receiver is lent each entry, within a step, and perhaps more than once
  public Preload(QueryPlan plan, Dataset data, Worker worker, Consumer<CacheEntry> receiver) {
    this.worker = worker;
    this.receiver = receiver;
    root = data.root();
    column = new Nodes(worker, data.name()).build(plan.columns().getFirst());
    worker.startExecution();
  }

  @Override
  public Step step() {
    worker.scratch().reset();
    // Or the cache would take this for a scan, and stop making room for it.
    worker.cache().reads().resetCounts();
    try {
      long end = row;
      boolean ready = true;
      for (int pieces = 0; pieces < QueryScan.SPLITS_IN_FLIGHT && end < root.rowCount(); pieces++) {
        worker.cache().focus(row, end);
        proof.start(1, false);
        ready &= column.fetch(root, end) & column.prove(root, anyValue, end, proof) != null;
        // A file's own statistics may have settled that proof, but they fit in no room.
        ready &= column.findZone(root, end, zone.withRoom(0)) != Zone.Search.WAITING;
        end = column.boundary(root, end);
      }
      if (!ready) {
        return Step.WAITING;
      }
      long generation = row;
      for (; row < end; row = column.boundary(root, row)) {
        column.read(root, row, selection.all(0, 1));
      }
      worker.cache().forEach(receiver);
      worker.cache().finish(generation, end);
      return end == root.rowCount() ? Step.FINISHED : Step.PROGRESS;
    } finally {
      worker.cache().reads().submit();
    }
  }

  @Override
  public void stop() {
    worker.endExecution();
  }
}
