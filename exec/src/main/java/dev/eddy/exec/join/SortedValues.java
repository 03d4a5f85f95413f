package dev.eddy.exec.join;

import static java.util.Objects.requireNonNull;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.context.TaskContext;
import dev.eddy.exec.pipeline.Source;
import dev.eddy.exec.pipeline.Step;
import dev.eddy.exec.rows.RowCounts;
import dev.eddy.exec.sort.Order;
import dev.eddy.exec.sort.SortSink;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.memory.paged.PagedBuffer;
import dev.eddy.memory.paged.Pages;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Blocks;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.plan.logical.ColumnIds;
import dev.eddy.plan.logical.Relation;
import dev.eddy.plan.logical.RowLimit;
import dev.eddy.plan.term.Term;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// For a join with bounds: sorts the build rows of each key by the first bound's column, and keeps
/// the value at each position for searches. Rows that come in order are only checked. One thread
/// builds it, and any may then read it.
///
/// A second bound on another column searches that column's running maximum within each key. No row
/// before the place that it finds can match.
final class SortedValues {
  private enum Phase {
    LOAD,
    SORT_IN,
    SORT_OUT,
    DONE
  }

  private final BuildRows table;
  private final int[] columns;
  private final Order[] orders;
  private final TaskContext context;
  private final PagedBuffer[] own;

  /// The [Order] keys of each bound's column: one of [#own], or the column itself.
  private final PagedBuffer[] values;

  private final Chunk unsorted = new Chunk(2);

  // Built when rows first come out of order.
  private @Nullable SortSink sorter;
  private @Nullable Source sorted;

  private Phase phase = Phase.LOAD;
  private int done;
  private int lastId;
  private long lastValue;
  private long greatest;

  /// @param columns the build column of each bound
  SortedValues(BuildRows table, int[] columns, MemoryAccount memory, TaskContext context) {
    this.table = table;
    this.context = context;
    this.columns = Arrays.stream(columns).distinct().toArray();
    orders =
        Arrays.stream(this.columns).mapToObj(c -> Order.of(table.type(c))).toArray(Order[]::new);
    own = new PagedBuffer[this.columns.length];
    Arrays.setAll(own, _ -> new PagedBuffer(memory, 8, Pages.largePageBytes(memory)));
    values = own.clone();
  }

  /// The value at each position, which never falls within a key's range.
  PagedBuffer of(int bound) {
    return values[Math.min(bound, values.length - 1)];
  }

  /// Answers PROGRESS, WAITING or FINISHED.
  Step build(IntArray ids, KeyGroups groups, Workspace w) {
    return switch (phase) {
      case LOAD -> load(ids, groups, w);
      case SORT_IN -> feedSorter(ids, w);
      case SORT_OUT -> drainSorter(groups, w);
      case DONE -> Step.FINISHED;
    };
  }

  private Step load(IntArray ids, KeyGroups groups, Workspace w) {
    Scratch scratch = w.scratch();
    int count = Math.min(JoinTable.STEP_ROWS, groups.positions() - done);
    if (count == 0) {
      phase = Phase.DONE;
      return Step.FINISHED;
    }
    Rows rows = groups.rowsAt(scratch.range(done, count), scratch);
    Rows keys = ids.take(rows, scratch);
    Span first = orders[0].keys(table.takeFlat(columns[0], rows, w), w);
    int idBefore = done == 0 ? WordIds.NONE : lastId;
    if (!ascend(keys, first, idBefore, scratch.heapBlocks())) {
      releaseValues();
      sorter().start();
      phase = Phase.SORT_IN;
      done = 0;
      return Step.PROGRESS;
    }
    PagedBuffer stored = groups.isInPlace() ? table.longs(columns[0]) : null;
    values[0] = stored != null ? stored : own[0];
    if (stored == null) {
      own[0].append(first, 0, count);
    }
    if (columns.length > 1) {
      appendMaxima(keys, orders[1].keys(table.takeFlat(columns[1], rows, w), w), idBefore, scratch);
    }
    done += count;
    return Step.PROGRESS;
  }

  private boolean ascend(Rows keys, Span words, int idBefore, Blocks block) {
    lastId = idBefore;
    boolean falls = false;
    for (int from = 0; from < keys.count(); from += Blocks.LENGTH) {
      int size = Math.min(Blocks.LENGTH, keys.count() - from);
      keys.distances().copyTo(4L * from, block.ints, size);
      words.copyTo(8L * from, block.longs, size);
      falls |= falls(block.ints, block.longs, size);
    }
    return !falls;
  }

  private boolean falls(int[] ids, long[] words, int size) {
    int id = lastId;
    long value = lastValue;
    for (int i = 0; i < size; i++) {
      if (words[i] < value && ids[i] == id) {
        return true;
      }
      id = ids[i];
      value = words[i];
    }
    lastId = id;
    lastValue = value;
    return false;
  }

  private void appendMaxima(Rows keys, Span words, int idBefore, Scratch scratch) {
    Span maxima = scratch.allocate(8L * keys.count());
    for (int i = 0, id = idBefore; i < keys.count(); id = keys.get(i++)) {
      long word = words.getLong(8L * i);
      greatest = keys.get(i) == id ? Math.max(greatest, word) : word;
      maxima.setLong(8L * i, greatest);
    }
    own[1].append(maxima, 0, keys.count());
  }

  private SortSink sorter() {
    if (sorter == null) {
      ColumnIds names = new ColumnIds();
      List<Term.Column> pair =
          List.of(names.named("key", Type.I32), names.named("value", table.type(columns[0])));
      List<Relation.SortKey> keys =
          pair.stream().map(column -> new Relation.SortKey(column, false)).toList();
      Relation.Sort sort =
          new Relation.Sort(new Relation.Values(pair, List.of()), keys, RowLimit.NONE);
      sorter = new SortSink(sort, RowCounts.ALL, context, null);
      sorted = sorter.newSource();
    }
    return sorter;
  }

  /// Rows without a key go in too, and come out first.
  private Step feedSorter(IntArray ids, Workspace w) {
    Scratch scratch = w.scratch();
    int count = Math.min(context.settings().batchRows(), table.count() - done);
    if (count == 0) {
      phase = Phase.SORT_OUT;
      done = 0;
      return Step.PROGRESS;
    }
    unsorted.setColumn(
        0, scratch.vector(Type.I32, count).setData(ids.read(done, count, scratch).distances()));
    unsorted.setColumn(1, table.takeFlat(columns[0], scratch.range(done, count), w));
    unsorted.setRows(count, done, null);
    Step step = sorter().accept(unsorted);
    done += step == Step.NEED_INPUT ? count : 0;
    return step.asUnfinished();
  }

  private Step drainSorter(KeyGroups groups, Workspace w) {
    Step step = requireNonNull(sorted).next();
    if (step == Step.OUTPUT) {
      Chunk rows = sorted.output();
      int[] block = w.scratch().heapBlocks().ints;
      int keyless = table.count() - groups.positions();
      for (int from = Math.max(0, keyless - done), size; from < rows.rowCount(); from += size) {
        size = Math.min(Blocks.LENGTH, rows.rowCount() - from);
        for (int i = 0; i < size; i++) {
          block[i] = (int) rows.rowIndex(from + i);
        }
        groups.setRows(done + from - keyless, size, block);
      }
      done += rows.rowCount();
    } else if (step == Step.FINISHED) {
      sorter().stop();
      phase = Phase.LOAD;
      done = 0;
    }
    return step.asUnfinished();
  }

  private void releaseValues() {
    for (PagedBuffer buffer : own) {
      buffer.release();
    }
  }

  /// Forgets the values, and gives all memory back. It can be used again.
  void release() {
    releaseValues();
    if (sorter != null) {
      sorter.stop();
    }
    phase = Phase.LOAD;
    done = 0;
  }
}
