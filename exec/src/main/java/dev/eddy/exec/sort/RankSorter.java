package dev.eddy.exec.sort;

import static dev.eddy.memory.Span.I64;
import static java.lang.invoke.MethodHandles.lookup;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.pipeline.Step;
import dev.eddy.memory.GrowableBuffer;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.VectorBuilder;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;

/// Merges slices of rows by their last column, which has row numbers: they ascend within a slice,
/// and no two are equal.
///
/// It compares nothing. It sets a bit for each number in a *window* of them, and a row's place is
/// then the count of the bits before its own.
final class RankSorter implements Sorter {
  private static final int WINDOW_WORDS = 1024;

  private static final Loop MARK = new Loop(lookup(), "mark");
  private static final Loop PLACE = new Loop(lookup(), "place");

  private final VectorBuilder[] columns;

  /// The rows in order, as i32 values.
  private final GrowableBuffer order;

  // For each slice: its first row that has no place, its first past the window, and its end.
  private final int[] starts;
  private final int[] cuts;
  private final int[] ends;

  private int slices;
  private int placed;
  private int given;

  // The window: its first number, its bits, and the place of each word's first row.
  private long first;
  private final long[] bits = new long[WINDOW_WORDS];
  private final int[] ranks = new int[WINDOW_WORDS];

  private Span numbers = new Span();

  RankSorter(List<Type> types, int mostSlices, MemoryAccount memory) {
    columns =
        types.stream().map(type -> new VectorBuilder(memory, type)).toArray(VectorBuilder[]::new);
    order = new GrowableBuffer(memory);
    starts = new int[mostSlices];
    cuts = new int[mostSlices];
    ends = new int[mostSlices];
  }

  @Override
  public void add(Chunk chunk, int start, int end, Workspace w) {
    starts[slices] = count();
    for (int i = 0; i < columns.length; i++) {
      columns[i].append(chunk.column(i), start, end - start);
    }
    ends[slices++] = count();
  }

  @Override
  public int count() {
    return columns[0].length();
  }

  @Override
  public Step next(Chunk out, int most, boolean shares, Workspace w) {
    if (placed < count()) {
      placeWindow();
      return Step.PROGRESS;
    }
    int count = Math.min(most, placed - given);
    if (count == 0) {
      return Step.FINISHED;
    }
    Scratch scratch = w.scratch();
    Rows rows = scratch.rows(scratch.slice(order.span(), 4L * given, 4L * count), count);
    for (int i = 0; i < out.columnCount(); i++) {
      out.setColumn(i, Vectors.take(columns[i].vector(), rows, w));
    }
    out.setRows(count, 0, null);
    given += count;
    return Step.OUTPUT;
  }

  private void placeWindow() {
    order.reserve(4L * count());
    numbers = columns[columns.length - 1].vector().data();
    first = Long.MAX_VALUE;
    for (int slice = 0; slice < slices; slice++) {
      if (starts[slice] < ends[slice]) {
        first = Math.min(first, numbers.getLong(8L * starts[slice]));
      }
    }
    Arrays.fill(bits, 0);
    for (int slice = 0; slice < slices; slice++) {
      cuts[slice] = MARK.run(this, starts[slice], ends[slice]);
    }
    for (int word = 0; word < WINDOW_WORDS; word++) {
      ranks[word] = placed;
      placed += Long.bitCount(bits[word]);
    }
    for (int slice = 0; slice < slices; slice++) {
      PLACE.run(this, starts[slice], cuts[slice]);
      starts[slice] = cuts[slice];
    }
  }

  /// Returns the first row past the window, or `to`.
  int mark(int from, int to) {
    MemorySegment in = numbers.segment();
    long inAt = numbers.offset() + 8L * from;
    for (int i = 0, count = to - from; i < count; i++) {
      long bit = in.get(I64, inAt + 8L * i) - first;
      if (bit >= 64L * WINDOW_WORDS) {
        return from + i;
      }
      bits[(int) (bit >>> 6) & (WINDOW_WORDS - 1)] |= 1L << bit;
    }
    return to;
  }

  void place(int from, int to) {
    MemorySegment in = numbers.segment();
    long inAt = numbers.offset() + 8L * from;
    Span out = order.span();
    for (int i = 0, count = to - from; i < count; i++) {
      long bit = in.get(I64, inAt + 8L * i) - first;
      int word = (int) (bit >>> 6) & (WINDOW_WORDS - 1);
      out.setInt(4L * (ranks[word] + Long.bitCount(bits[word] & ~(-1L << bit))), from + i);
    }
  }

  @Override
  public void clear() {
    for (VectorBuilder column : columns) {
      column.clear();
    }
    slices = 0;
    placed = 0;
    given = 0;
  }

  @Override
  public void release() {
    clear();
    order.release();
    for (VectorBuilder column : columns) {
      column.release();
    }
  }
}
