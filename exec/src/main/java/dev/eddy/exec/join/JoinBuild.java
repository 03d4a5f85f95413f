package dev.eddy.exec.join;

import dev.eddy.error.LimitReachedException;
import dev.eddy.exec.context.TaskContext;
import dev.eddy.exec.pipeline.Sink;
import dev.eddy.exec.pipeline.Step;
import dev.eddy.exec.scan.filter.JoinFilter;
import dev.eddy.exec.spill.MemoryBudget;
import dev.eddy.exec.spill.Spill;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.memory.hash.Hash;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.plan.logical.JoinCondition;
import dev.eddy.plan.logical.Relation;
import dev.eddy.plan.term.Term;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Takes the build side of a [Relation.HashJoin]. Its rows go to a table in memory; or, once that
/// is too large and the engine may spill, to partitions on disk. For the cursor's thread, though
/// any may read what it has finished.
public final class JoinBuild implements Sink {
  final Relation.HashJoin join;
  final JoinTable table;
  final Spill spill;
  final MemoryBudget budget;

  /// Both sides must be dealt to their partitions alike.
  final long seed = Hash.randomSeed();

  private final TaskContext context;
  private final Chunk evicted;

  /// Built for the first execution that spills.
  private @Nullable SidePartitions partitions;

  private boolean spilled;
  private int rowsEvicted;
  private boolean done;

  public JoinBuild(Relation.HashJoin join, TaskContext context) {
    this.join = join;
    this.context = context;
    table = new JoinTable(join, context);
    spill = new Spill(context);
    budget = spill.newBudget();
    evicted = new Chunk(join.build().columns().size());
  }

  /// Whether it has had all its rows, and is ready for probes.
  boolean isDone() {
    return done;
  }

  /// Whether its rows are in partitions, which only the cursor's thread can join.
  public boolean isSpilled() {
    return spilled;
  }

  SidePartitions partitions() {
    if (partitions == null) {
      List<Term.Column> keys =
          join.condition().keys().stream().map(JoinCondition.Key::build).toList();
      partitions = new SidePartitions(join.build().columns(), keys, seed, spill);
    }
    return partitions;
  }

  @Override
  public Step accept(Chunk input) {
    try {
      spilled = spilled || (spill.isPossible() && table.exceeds(budget));
      if (!spilled) {
        table.add(input, context.workspace());
        return Step.NEED_INPUT;
      }
      return table.rows.count() > 0 ? evict() : partitions().accept(input, context.workspace());
    } catch (LimitReachedException e) {
      throw explain(e);
    }
  }

  /// Moves some of the table's rows to the partitions.
  private Step evict() {
    Scratch scratch = context.scratch();
    Step step = partitions().makeRoom(context.workspace());
    if (step != Step.FINISHED) {
      return step;
    }
    int count = Math.min(context.settings().batchRows(), table.rows.count() - rowsEvicted);
    for (int i = 0; i < evicted.columnCount(); i++) {
      evicted.setColumn(
          i, table.rows.takeFlat(i, scratch.range(rowsEvicted, count), context.workspace()));
    }
    evicted.setRows(count, 0, null);
    partitions().add(evicted, context.workspace());
    rowsEvicted += count;
    if (rowsEvicted == table.rows.count()) {
      table.release();
    }
    return Step.PROGRESS;
  }

  @Override
  public Step finish() {
    try {
      Step step = spilled ? partitions().finish(context.workspace()) : seal();
      done = step == Step.FINISHED;
      return step;
    } catch (LimitReachedException e) {
      throw explain(e);
    }
  }

  private Step seal() {
    Step step = table.seal(context.workspace());
    if (step == Step.FINISHED) {
      table.rows.allowDictionaries(context.workspace());
    }
    return step;
  }

  LimitReachedException explain(LimitReachedException cause) {
    String need =
        spill.isPossible()
            ? "a join needs some memory even when it spills: "
            : "a join holds one of its sides in memory, unless the engine has a spillDirectory: ";
    return new LimitReachedException(need + cause.getMessage(), cause);
  }

  /// The filters that its rows put on the probe side's columns. None unless the join drops the
  /// probe rows that have no match.
  public Map<Term.Column, List<JoinFilter>> filters() {
    Map<Term.Column, List<JoinFilter>> filters = new LinkedHashMap<>();
    List<JoinCondition.Key> keys = join.condition().keys();
    for (int i = 0; join.dropsUnmatchedProbes() && i < keys.size(); i++) {
      if (!keys.get(i).nullsMatch() && KeyFilter.suits(keys.get(i).probe().type())) {
        filters
            .computeIfAbsent(keys.get(i).probe(), _ -> new ArrayList<>())
            .add(new KeyFilter(this, i));
      }
    }
    List<JoinCondition.Bound> bounds = join.condition().bounds();
    for (int i = 0; join.dropsUnmatchedProbes() && i < bounds.size(); i++) {
      if (KeyFilter.isLong(bounds.get(i).probe().type())) {
        filters
            .computeIfAbsent(bounds.get(i).probe(), _ -> new ArrayList<>())
            .add(new RangeFilter(this, i));
      }
    }
    return filters;
  }

  /// Set once it has first spilled.
  @Nullable SpilledJoin spilledJoin;

  @Override
  public void stop() {
    // Its readers and streams must go before the file does.
    if (spilledJoin != null) {
      spilledJoin.release();
    }
    if (partitions != null) {
      partitions.release();
    }
    spill.stop();
    table.release();
    spilled = false;
    rowsEvicted = 0;
    done = false;
  }
}
