package dev.eddy.exec.sort;

import static dev.eddy.exec.sort.Block.ROW_MASK;
import static dev.eddy.memory.Span.I32;
import static dev.eddy.memory.Span.I64;
import static java.lang.invoke.MethodHandles.lookup;

import dev.eddy.memory.Span;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/// Copies the values of a plane in sorted order. One thread at a time.
final class PlaneGather {
  private static final Loop LONGS = new Loop(lookup(), "gatherLongs");
  private static final Loop INTS = new Loop(lookup(), "gatherInts");
  private static final Loop STRIDED = new Loop(lookup(), "gatherStrided");
  private static final Loop SPREAD = new Loop(lookup(), "spread");

  // The loops' input. Values go `stride` bytes apart from `targetAt`.
  private Span source = new Span();
  private Span entries = source;
  private Span target = source;
  private long targetAt;
  private long width;
  private long stride;

  /// Copies the values at positions `[from, to)` to `target`, `stride` bytes apart from byte `at`.
  /// After values narrower than an int, it may write [Block#SLACK] bytes too many.
  ///
  /// @param order the entries of a [BlockSort]; null if the block is in order
  void copy(
      Block block,
      int plane,
      @Nullable Span order,
      int from,
      int to,
      Span target,
      long at,
      int stride) {
    source = block.plane(plane);
    width = block.width(plane);
    this.target = target;
    this.stride = stride;
    targetAt = at;
    if (order != null) {
      entries = order;
      (stride != width || width < 4 ? STRIDED : width == 8 ? LONGS : INTS).run(this, from, to);
    } else if (stride == width) {
      target.copyFrom(at, source, from * width, (to - from) * width);
    } else {
      SPREAD.run(this, from, to);
    }
  }

  void gatherLongs(int from, int to) {
    MemorySegment order = entries.segment();
    MemorySegment in = source.segment();
    MemorySegment out = target.segment();
    long orderAt = entries.offset() + 8L * from;
    long inAt = source.offset();
    long outAt = target.offset() + targetAt;
    for (int i = 0, count = to - from; i < count; i++) {
      long row = order.get(I64, orderAt + 8L * i) & ROW_MASK;
      out.set(I64, outAt + 8L * i, in.get(I64, inAt + 8 * row));
    }
  }

  void gatherInts(int from, int to) {
    MemorySegment order = entries.segment();
    MemorySegment in = source.segment();
    MemorySegment out = target.segment();
    long orderAt = entries.offset() + 8L * from;
    long inAt = source.offset();
    long outAt = target.offset() + targetAt;
    for (int i = 0, count = to - from; i < count; i++) {
      long row = order.get(I64, orderAt + 8L * i) & ROW_MASK;
      out.set(I32, outAt + 4L * i, in.get(I32, inAt + 4 * row));
    }
  }

  /// Moves a long for each value. What a narrow one writes too much, the next overwrites.
  void gatherStrided(int from, int to) {
    MemorySegment order = entries.segment();
    MemorySegment in = source.segment();
    MemorySegment out = target.segment();
    long orderAt = entries.offset() + 8L * from;
    long inAt = source.offset();
    long inStep = width;
    long outStep = stride;
    long outAt = target.offset() + targetAt;
    for (int i = 0, count = to - from; i < count; i++, outAt += outStep) {
      long row = order.get(I64, orderAt + 8L * i) & ROW_MASK;
      out.set(I64, outAt, in.get(I64, inAt + inStep * row));
    }
  }

  void spread(int from, int to) {
    MemorySegment in = source.segment();
    MemorySegment out = target.segment();
    long inAt = source.offset() + 8L * from;
    long outStep = stride;
    long outAt = target.offset() + targetAt;
    for (int i = 0, count = to - from; i < count; i++, outAt += outStep) {
      out.set(I64, outAt, in.get(I64, inAt + 8L * i));
    }
  }
}
