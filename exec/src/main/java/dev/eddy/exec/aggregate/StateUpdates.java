package dev.eddy.exec.aggregate;

import static dev.eddy.exec.aggregate.UpdateLoops.ADD;
import static dev.eddy.exec.aggregate.UpdateLoops.ADD_DOUBLES;
import static dev.eddy.exec.aggregate.UpdateLoops.COUNT;
import static dev.eddy.exec.aggregate.UpdateLoops.MAXIMIZE;
import static java.util.Objects.requireNonNull;

import dev.eddy.memory.Mask;
import dev.eddy.memory.OwnCompilation;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.paged.PageOrder;
import dev.eddy.memory.paged.PagedBuffer;
import dev.eddy.memory.vector.Blocks;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// A queue of changes to fields of [GroupStates], each with an operand for every row of a chunk.
///
/// [#apply] makes them all for one block of rows before it turns to the next, so only the first has
/// to wait for the block's records. Operands are borrowed until then. One thread at a time.
final class StateUpdates {
  static final int CAPACITY = 8;

  /// With so many rows for each group, it pays to copy the groups' fields to the heap and back.
  private static final int ROWS_PER_COPIED_GROUP = 4;

  private static final class Update {
    OwnCompilation loop = ADD;
    int field;

    /// Null for a count.
    @Nullable Span values;

    @Nullable Mask counted;
    long flip;
    @Nullable Carries carries;
  }

  private final GroupStates states;
  private final Update[] queue = new Update[CAPACITY];
  private final PageOrder order = new PageOrder();
  private int queued;

  StateUpdates(GroupStates states) {
    this.states = states;
    Arrays.setAll(queue, _ -> new Update());
  }

  void count(int field) {
    enqueue(COUNT, field, null, null);
  }

  // Each of these takes the rows whose bit in `counted` is set, or given null every row.

  /// @param carries for what overflows; null if nothing can
  void sum(int field, Span longs, @Nullable Mask counted, @Nullable Carries carries) {
    enqueue(ADD, field, longs, counted).carries = carries;
  }

  void sumDoubles(int field, Span doubles, @Nullable Mask counted) {
    enqueue(ADD_DOUBLES, field, doubles, counted);
  }

  /// Keeps the greatest of `long ^ flip`, taken as unsigned.
  void keepGreatest(int field, Span longs, @Nullable Mask counted, long flip) {
    enqueue(MAXIMIZE, field, longs, counted).flip = flip;
  }

  private Update enqueue(
      OwnCompilation loop, int field, @Nullable Span values, @Nullable Mask counted) {
    Update update = queue[queued++];
    update.loop = loop;
    update.field = field;
    update.values = values;
    update.counted = counted;
    update.flip = 0;
    update.carries = null;
    return update;
  }

  boolean isEmpty() {
    return queued == 0;
  }

  void clear() {
    queued = 0;
  }

  /// Makes the changes, in row order for each group, and empties the queue.
  ///
  /// @param groups the group of each row, with a base of 0
  void apply(Rows groups, Blocks block) {
    applyFrom(0, groups, block);
  }

  /// Adds 1 to a field for each listed group, ahead of the queue.
  void countNow(int field, Rows groups, Blocks block) {
    count(field);
    applyFrom(queued - 1, groups, block);
  }

  private void applyFrom(int first, Rows groups, Blocks block) {
    PagedBuffer records = states.records();
    if (records.onlyPage() != null
        && records.size() <= Blocks.LENGTH
        && ROWS_PER_COPIED_GROUP * records.size() <= groups.count()) {
      applyOnHeap(first, groups, block);
    }
    for (int from = 0; queued > first && from < groups.count(); from += Blocks.LENGTH) {
      int size = Math.min(Blocks.LENGTH, groups.count() - from);
      groups.distances().copyTo(4L * from, block.ints, size);
      if (records.onlyPage() != null) {
        order.setOnePage(0, size);
      } else {
        order.sort(block.ints, records.pageShift(), size);
      }
      int[] ids = order.arrange(block.ints);
      records.offsets(ids, size, block.moreInts);
      for (int i = first; i < queued; i++) {
        Update update = queue[i];
        long[] operands =
            update.loop == COUNT
                ? block.longs
                : order.arrange(operands(update, from, size, block.longs));
        apply(update, records, ids, block.moreInts, operands);
      }
    }
    queued = first;
  }

  /// Makes each change to a copy of its field in a small array, which needs fewer checks than a
  /// page does. A sum that wraps around stays in the queue.
  private void applyOnHeap(int first, Rows groups, Blocks block) {
    int left = first;
    for (int i = first; i < queued; i++) {
      Update update = queue[i];
      if (!applyOnHeap(update, groups, block)) {
        queue[i] = queue[left];
        queue[left++] = update;
      }
    }
    queued = left;
  }

  private boolean applyOnHeap(Update update, Rows groups, Blocks block) {
    long[] field = block.moreLongs;
    states.copyTo(update.field, field);
    boolean fits = true;
    for (int from = 0; from < groups.count(); from += Blocks.LENGTH) {
      int size = Math.min(Blocks.LENGTH, groups.count() - from);
      groups.distances().copyTo(4L * from, block.ints, size);
      if (update.loop == COUNT) {
        UpdateLoops.count(field, block.ints, size);
        continue;
      }
      long[] operands = operands(update, from, size, block.longs);
      if (update.loop == ADD) {
        fits &= UpdateLoops.add(field, block.ints, operands, size);
      } else if (update.loop == ADD_DOUBLES) {
        UpdateLoops.addDoubles(field, block.ints, operands, size);
      } else {
        UpdateLoops.maximize(field, block.ints, operands, update.flip, size);
      }
    }
    if (fits) {
      states.copyFrom(update.field, field);
    }
    return fits;
  }

  private static long[] operands(Update update, int from, int size, long[] operands) {
    requireNonNull(update.values).copyTo(8L * from, operands, size);
    if (update.counted != null) {
      // It flips to zero, which changes no field.
      update.counted.fillWhereClear(from, size, operands, update.flip);
    }
    return operands;
  }

  private void apply(
      Update update, PagedBuffer records, int[] ids, int[] offsets, long[] operands) {
    MethodHandle loop = update.loop.method();
    for (int run = 0, i = 0; run < order.runs(); run++) {
      Span page = records.pageNumbered(order.page(run));
      for (int end = order.end(run); i < end; ) {
        try {
          i = (int) loop.invokeExact(page, update.field, offsets, operands, update.flip, i, end);
        } catch (Throwable e) {
          throw OwnCompilation.rethrow(e);
        }
        if (i < end) {
          requireNonNull(update.carries).add(ids[i], operands[i] < 0 ? -1 : 1);
          i++;
        }
      }
    }
  }
}
