package dev.eddy.exec.keys;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.Mask;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.OwnCompilation;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.hash.BytesHashTable;
import dev.eddy.memory.hash.LongHashTable;
import dev.eddy.memory.paged.PagedBuffer;
import dev.eddy.memory.paged.Pages;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Blocks;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.Views;
import java.lang.invoke.MethodHandles;

/// Numbers the values of one column of strings.
final class TextTable extends KeyTable {
  private static final OwnCompilation ADD =
      new OwnCompilation(
          MethodHandles.lookup(),
          "add",
          Vector.class,
          int.class,
          int.class,
          Span.class,
          Blocks.class);

  private final Type type;
  private final LongHashTable slots;
  private final BytesHashTable strings;

  /// The view of each id's string. A long one has its address in [#strings].
  private final PagedBuffer views;

  TextTable(MemoryAccount memory, LongHashTable slots, Type type) {
    this.type = type;
    this.slots = slots;
    strings = new BytesHashTable(memory, slots);
    views = new PagedBuffer(memory, 16, Pages.largePageBytes(memory));
  }

  @Override
  Rows assign(Vector[] columns, Workspace w) {
    Vector column = columns[0];
    Mask valid = column.validity();
    Rows ids = w.scratch().rows(column.length());
    Span fresh = w.scratch().allocate(16L * Math.min(Blocks.LENGTH, ids.count()));
    Blocks block = w.scratch().heapBlocks();
    for (int from = 0; from < ids.count(); from += Blocks.LENGTH) {
      int size = Math.min(Blocks.LENGTH, ids.count() - from);
      strings.getAll(column, from, size, block);
      if (valid != null) {
        valid.fillWhereClear(from, size, block.moreLongs, nullId);
      }
      int missing = listMissing(block.moreLongs, size, block.ints, block.moreInts);
      if (missing > 0) {
        try {
          ADD.method().invokeExact(this, column, from, missing, fresh, block);
        } catch (Throwable e) {
          throw OwnCompilation.rethrow(e);
        }
      }
      ids.distances().copyFrom(4L * from, block.ints, size);
    }
    return ids;
  }

  void find(Vector column, int from, int size, Blocks block, LongHashTable.Search search) {
    strings.getAll(column, from, size, block, search);
  }

  /// Sets the ids of the rows that were not found, which may repeat each other.
  ///
  /// @param fresh room for their views
  @SuppressWarnings("unused") // It is called through ADD.
  private void add(Vector column, int from, int missing, Span fresh, Blocks block) {
    int before = count;
    for (int i = 0; i < missing; i++) {
      int index = block.moreInts[i];
      int row = from + index;
      long id =
          column.isNull(row)
              ? findOrAddNull()
              : strings.putIfStillAbsent(index, column, row, block.longs[index], count);
      if (id == LongHashTable.ABSENT) {
        copyView(column, row, fresh, count - before);
        id = count++;
      }
      block.ints[index] = (int) id;
    }
    views.append(fresh, 0, count - before);
  }

  /// For the string that has just been added.
  private void copyView(Vector column, int row, Span target, int index) {
    if (column.isNull(row)) {
      Views.setEmpty(target, index);
      return;
    }
    long head = column.data().getLong(16L * row);
    target.setLong(16L * index, head);
    target.setLong(
        16L * index + 8,
        (int) head > Views.INLINE_BYTES
            ? BytesHashTable.keyAddress(strings.lastEntry())
            : column.data().getLong(16L * row + 8));
  }

  @Override
  Vector values(int column, Rows ids, Scratch scratch) {
    Vector taken = scratch.fixed(type, ids.count());
    if (nullId >= 0) {
      Mask valid = scratch.mask(ids.count()).fill(true);
      for (int i = 0; i < ids.count(); i++) {
        if (ids.get(i) == nullId) {
          valid.clear(i);
        }
      }
      taken.setValidity(valid);
    }
    views.gather(ids, taken.data());
    strings.lendTo(taken, scratch);
    return taken;
  }

  @Override
  void restart() {
    int keys = count;
    release();
    slots.expect(keys);
  }

  @Override
  void release() {
    super.release();
    strings.release();
    views.release();
  }
}
