package dev.eddy.exec.join;

import static java.util.Objects.requireNonNull;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.context.TaskContext;
import dev.eddy.exec.pipeline.Step;
import dev.eddy.exec.sort.Order;
import dev.eddy.exec.spill.MemoryBudget;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Rows;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.paged.PagedBuffer;
import dev.eddy.memory.paged.Pages;
import dev.eddy.memory.vector.Blocks;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.logical.JoinCondition;
import dev.eddy.plan.logical.Relation;
import dev.eddy.plan.term.Term;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A join's build rows in memory, and what finds them by their keys. One thread fills and seals it.
/// Any may then probe it, and mark its rows as matched.
final class JoinTable {
  /// The rows that one step of sealing visits.
  static final int STEP_ROWS = 1 << 14;

  final BuildRows rows;
  final KeyDirectory keys;
  final KeyGroups groups;

  /// Null unless the join has bounds.
  final @Nullable SortedValues sorted;

  private final MemoryAccount memory;
  private final int[] boundColumns;
  private final Order[] boundOrders;
  private final Extent[] extents;

  /// Whether a probe only asks whether its key is there.
  private final boolean keysOnly;

  /// A byte for each row, so that threads never write the same word; null unless the join needs it.
  private final @Nullable PagedBuffer matched;

  private int numbered;
  private long generation;

  JoinTable(Relation.HashJoin join, TaskContext context) {
    memory = context.stateMemory().newPart();
    JoinCondition condition = join.condition();
    List<Term.Column> columns = join.build().columns();
    keys = new KeyDirectory(condition.keys(), memory, context.settings().operatorLimit());
    int[] keyColumns =
        condition.keys().stream().mapToInt(key -> columns.indexOf(key.build())).toArray();
    rows = new BuildRows(columns, keys.columns, keyColumns, memory);
    groups = new KeyGroups(memory);
    boundColumns =
        condition.bounds().stream().mapToInt(bound -> columns.indexOf(bound.build())).toArray();
    boundOrders =
        Arrays.stream(boundColumns).mapToObj(c -> Order.of(rows.type(c))).toArray(Order[]::new);
    extents = Arrays.stream(boundColumns).mapToObj(_ -> new Extent()).toArray(Extent[]::new);
    sorted =
        boundColumns.length == 0 ? null : new SortedValues(rows, boundColumns, memory, context);
    matched =
        join.tracksBuildRows() ? new PagedBuffer(memory, 1, Pages.largePageBytes(memory)) : null;
    keysOnly =
        !join.kind().givesPairs()
            && matched == null
            && sorted == null
            && condition.residual().isEmpty();
  }

  /// Copies rows that have the build side's columns.
  void add(Chunk chunk, Workspace w) {
    for (int i = 0; i < boundColumns.length; i++) {
      Vector values = Vectors.flatten(chunk.column(boundColumns[i]), w);
      chunk.setColumn(boundColumns[i], values);
      extents[i].add(
          boundOrders[i].keys(values, w),
          values.validity(),
          chunk.rowCount(),
          w.scratch().heapBlocks());
    }
    rows.append(chunk, w);
  }

  /// That of the [Order] keys of a bound's column.
  Extent extent(int bound) {
    return extents[bound];
  }

  boolean hasKeysOnly() {
    return keysOnly;
  }

  /// A number that changes whenever it is released.
  long generation() {
    return generation;
  }

  /// Whether it should take no more rows, since it could not then be sealed.
  boolean exceeds(MemoryBudget budget) {
    long perRow = (keys.numbersRows() || keysOnly ? 1 : 13) + 8L * boundColumns.length;
    long held = memory.bytes();
    long growth = Math.min(held, 4L * Pages.largePageBytes(memory));
    return budget.isExceeded(
        held, keys.expectedBytes(rows.count()) + perRow * rows.count() + growth);
  }

  /// Does a bounded part of getting ready for probes. Answers PROGRESS, WAITING or FINISHED.
  Step seal(Workspace w) {
    int count = rows.count();
    boolean inPlace =
        sorted == null && (keysOnly || keys.columns.length == 0 || keys.numbersRows());
    if (!keys.build(count, !inPlace, w) || (matched != null && !matched.growTowards(count))) {
      return Step.PROGRESS;
    }
    if (inPlace) {
      groups.setInPlace(count, keys.columns.length == 0);
      return Step.FINISHED;
    }
    if (numbered < count && (keys.columns.length == 0 || boundsHaveNulls())) {
      numberBoundedRows(w);
      return Step.PROGRESS;
    }
    boolean usesEveryId = !keys.hasUnusedId() && !boundsHaveNulls();
    if (!groups.build(keys.rowIds, count, keys.count(), usesEveryId, w.scratch().heapBlocks())) {
      return Step.PROGRESS;
    }
    Step step = sorted == null ? Step.FINISHED : sorted.build(keys.rowIds, groups, w);
    if (step == Step.FINISHED) {
      keys.rowIds.release();
    }
    return step;
  }

  private boolean boundsHaveNulls() {
    boolean nulls = false;
    for (Extent extent : extents) {
      nulls |= extent.hasNulls();
    }
    return nulls;
  }

  /// Takes the id from each row that no bound can hold for. Without keys, the others get id 0.
  private void numberBoundedRows(Workspace w) {
    Scratch scratch = w.scratch();
    int[] block = scratch.heapBlocks().ints;
    keys.rowIds.reserve(rows.count());
    for (int end = Math.min(rows.count(), numbered + STEP_ROWS), size;
        numbered < end;
        numbered += size) {
      size = Math.min(Blocks.LENGTH, end - numbered);
      Rows ids = keys.rowIds.read(numbered, size, scratch);
      if (keys.columns.length == 0) {
        ids.distances().fill(0, 4L * size, 0);
      }
      for (int column : boundColumns) {
        Vector values = rows.takeFlat(column, scratch.range(numbered, size), w);
        KeyColumn.overwrite(ids, values.validity(), WordIds.NONE);
      }
      ids.distances().copyTo(0, block, size);
      keys.rowIds.write(numbered, size, block);
    }
  }

  boolean isMatched(int row) {
    PagedBuffer flags = requireNonNull(matched);
    return flags.page(row).getByte(flags.offset(row)) != 0;
  }

  void setMatched(int row) {
    PagedBuffer flags = requireNonNull(matched);
    flags.page(row).setByte(flags.offset(row), (byte) 1);
  }

  /// Forgets the rows, and gives all memory back. It can be used again.
  void release() {
    rows.release();
    keys.release();
    groups.release();
    if (sorted != null) {
      sorted.release();
    }
    if (matched != null) {
      matched.release();
    }
    for (Extent extent : extents) {
      extent.clear();
    }
    numbered = 0;
    generation++;
  }
}
