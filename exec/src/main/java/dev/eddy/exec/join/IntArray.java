package dev.eddy.exec.join;

import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.OwnCompilation;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.paged.PagedBuffer;
import dev.eddy.memory.paged.Pages;
import dev.eddy.memory.vector.Scratch;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;

/// A paged off-heap array of ints, read and changed a block at a time. One thread at a time may
/// change it; any may then read it.
final class IntArray {
  private static final OwnCompilation GATHER = loop("gatherLoop");
  private static final OwnCompilation INCREMENT = loop("incrementLoop");
  private static final OwnCompilation SCATTER = loop("scatterLoop");

  private final PagedBuffer ints;

  IntArray(MemoryAccount memory) {
    ints = new PagedBuffer(memory, 4, Pages.largePageBytes(memory));
  }

  private static OwnCompilation loop(String name) {
    return new OwnCompilation(
        MethodHandles.lookup(), name, int[].class, int.class, int.class, int[].class);
  }

  /// Makes room for so many, of any value.
  void reserve(int count) {
    ints.growUninitialized(count);
  }

  /// Does a bounded part of growing to so many zeros, and returns whether that is done.
  boolean growTowards(int count) {
    return ints.growTowards(count);
  }

  int get(int index) {
    return ints.getInt(index);
  }

  void read(int from, int count, int[] values) {
    for (int done = 0, part; done < count; done += part) {
      part = Math.min(count - done, ints.restOfPage(from + done));
      Span page = ints.page(from + done);
      MemorySegment.copy(
          page.segment(), Span.I32, page.offset() + ints.offset(from + done), values, done, part);
    }
  }

  void write(int from, int count, int[] values) {
    for (int done = 0, part; done < count; done += part) {
      part = Math.min(count - done, ints.restOfPage(from + done));
      Span page = ints.page(from + done);
      MemorySegment.copy(
          values, done, page.segment(), Span.I32, page.offset() + ints.offset(from + done), part);
    }
  }

  /// A copy of some, in scratch.
  Rows read(int from, int count, Scratch scratch) {
    Rows values = scratch.rows(count);
    ints.copyTo(from, count, values.distances(), 0);
    return values;
  }

  /// The listed ones, in scratch.
  Rows take(Rows indexes, Scratch scratch) {
    Rows values = scratch.rows(indexes.count());
    ints.gather(indexes, values.distances());
    return values;
  }

  /// Reads the one at each index plus `shift`. The two arrays may be the same.
  void gather(int[] indexes, int shift, int count, int[] values) {
    call(GATHER, indexes, shift, count, values);
  }

  /// Adds 1 to the one at each index plus `shift`, and reads what it was.
  void increment(int[] indexes, int shift, int count, int[] before) {
    call(INCREMENT, indexes, shift, count, before);
  }

  void scatter(int[] indexes, int count, int[] values) {
    call(SCATTER, indexes, 0, count, values);
  }

  private void call(OwnCompilation loop, int[] indexes, int shift, int count, int[] values) {
    try {
      loop.method().invokeExact(this, indexes, shift, count, values);
    } catch (Throwable e) {
      throw OwnCompilation.rethrow(e);
    }
  }

  @SuppressWarnings("unused") // It is called through GATHER.
  private void gatherLoop(int[] indexes, int shift, int count, int[] values) {
    Span only = ints.onlyPage();
    if (only != null) {
      for (int i = 0; i < count; i++) {
        values[i] = only.getInt(4L * (indexes[i] + shift));
      }
      return;
    }
    for (int i = 0; i < count; i++) {
      values[i] = ints.getInt(indexes[i] + shift);
    }
  }

  @SuppressWarnings("unused") // It is called through INCREMENT.
  private void incrementLoop(int[] indexes, int shift, int count, int[] before) {
    Span only = ints.onlyPage();
    for (int i = 0; i < count; i++) {
      int index = indexes[i] + shift;
      Span page = only != null ? only : ints.page(index);
      int value = page.getInt(ints.offset(index));
      page.setInt(ints.offset(index), value + 1);
      before[i] = value;
    }
  }

  @SuppressWarnings("unused") // It is called through SCATTER.
  private void scatterLoop(int[] indexes, int shift, int count, int[] values) {
    Span only = ints.onlyPage();
    for (int i = 0; i < count; i++) {
      int index = indexes[i] + shift;
      (only != null ? only : ints.page(index)).setInt(ints.offset(index), values[i]);
    }
  }

  void release() {
    ints.release();
  }
}
