package dev.eddy.memory.vector;

import dev.eddy.memory.Buffer;
import dev.eddy.memory.BufferPool;
import dev.eddy.memory.Mask;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.type.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/// One thread's region of temporary memory and flyweights. One thread at a time.
///
/// Whatever it hands out stays valid until [#rewind] to an earlier [#mark], or [#reset]. Code that
/// uses it reads like code that allocates freely, yet makes no garbage once the region has grown.
/// Bytes are not zeroed.
public final class Scratch {
  private static final long BLOCK_BYTES = 64 * 1024;
  private static final long IDLE_BYTES = 1 << 20;
  private static final int MARK_SLOTS = 6;

  private final MemoryAccount memory;
  private final Recycler<Span> spans = new Recycler<>(Span::new);
  private final Recycler<Mask> masks = new Recycler<>(Mask::new);
  private final Recycler<Rows> rowLists = new Recycler<>(Rows::new);
  private final Recycler<Vector> vectors = new Recycler<>(Vector::new);
  private final List<Buffer> blocks = new ArrayList<>(64);
  private final Blocks heapBlocks = new Blocks();
  private final Span storage = new Span();
  private long firstBlockBytes = BLOCK_BYTES;
  private int block;
  private long position;
  private long[] marks = new long[16 * MARK_SLOTS];
  private int markTop;

  public Scratch(MemoryAccount memory) {
    this.memory = memory;
  }

  public MemoryAccount memory() {
    return memory;
  }

  public Blocks heapBlocks() {
    return heapBlocks;
  }

  /// Takes memory from the pool in smaller blocks from now on, starting at about `bytes`. It is for
  /// an owner that has little room.
  public void limitBlockSize(long bytes) {
    firstBlockBytes = Math.clamp(bytes, BLOCK_BYTES / 64, BLOCK_BYTES);
  }

  /// Writable, 64-byte aligned memory.
  public Span allocate(long bytes) {
    return carve(spans.next(), bytes);
  }

  private Span carve(Span span, long bytes) {
    if (block == blocks.size() || bytes > blocks.get(block).capacity() - position) {
      moveToBlockOf(bytes);
    }
    blocks.get(block).view(span, position, bytes);
    position += BufferPool.align(bytes);
    return span;
  }

  private void moveToBlockOf(long bytes) {
    if (position > 0) {
      block++;
      position = 0;
    }
    if (block < blocks.size() && blocks.get(block).capacity() < bytes) {
      blocks.remove(block).release();
    }
    if (block == blocks.size() || blocks.get(block).capacity() < bytes) {
      blocks.add(
          block,
          memory.allocate(Math.max(bytes, firstBlockBytes << Math.min(block, 4))).allowLoans());
    }
  }

  /// A read-only view of part of `parent`.
  public Span slice(Span parent, long at, long length) {
    return spans.next().wrap(parent, at, length);
  }

  /// A writable view of part of memory that [#allocate] gave.
  public Span part(Span allocated, long at, long length) {
    return slice(allocated, at, length).markWritable();
  }

  /// A mask of unspecified bits.
  public Mask mask(int length) {
    Mask mask = masks.next().wrap(carve(storage, Mask.byteSize(length)), length);
    mask.clearPadding();
    return mask;
  }

  /// A view of `length` bits.
  public Mask mask(Span words, int length) {
    return masks.next().wrap(words, length);
  }

  /// A copy of `count` bits of `source`, starting at `from`.
  public Mask copy(Mask source, int from, int count) {
    Mask copy = mask(count);
    copy.copy(0, source.words(), from, count);
    return copy;
  }

  public Mask copy(Mask source) {
    return copy(source, 0, source.length());
  }

  /// A list of `count` unspecified rows.
  public Rows rows(int count) {
    return rowLists.next().wrap(carve(storage, 4L * count), count, 0);
  }

  /// The `count` rows that follow one another from `first`, which is their base.
  public Rows range(int first, int count) {
    Rows rows = rows(count);
    rows.setRange(0, 0, count);
    return shift(rows, first);
  }

  /// A view of `count` i32 values as rows.
  public Rows rows(Span values, int count) {
    return rowLists.next().wrap(values, count, 0);
  }

  /// The set bits of `mask`, ascending.
  public Rows rows(Mask mask) {
    Rows rows = rows(mask.count());
    mask.list(0, mask.length(), rows);
    return rows;
  }

  /// A view of `rows` with `distance` added to each.
  public Rows shift(Rows rows, int distance) {
    return rowLists
        .next()
        .wrap(rows.distances(), rows.count(), rows.base() + distance)
        .setStretchEnds(rows.stretchEnds());
  }

  /// A vector with no nulls and no content yet.
  public Vector vector(Type type, int length) {
    return vectors.next().reset(type, length);
  }

  /// A vector of fixed-width values or string views, with room for them.
  public Vector fixed(Type type, int length) {
    return vector(type, length).setData(allocate((long) length * type.width()));
  }

  /// The bytes handed out, with those skipped at the ends of blocks.
  public long usedBytes() {
    long bytes = position;
    for (int i = 0; i < block; i++) {
      bytes += blocks.get(i).capacity();
    }
    return bytes;
  }

  public int mark() {
    int mark = markTop;
    if (mark == marks.length) {
      marks = Arrays.copyOf(marks, mark * 2);
    }
    marks[mark] = block;
    marks[mark + 1] = position;
    marks[mark + 2] = spans.used;
    marks[mark + 3] = masks.used;
    marks[mark + 4] = rowLists.used;
    marks[mark + 5] = vectors.used;
    markTop = mark + MARK_SLOTS;
    return mark;
  }

  /// Takes back everything handed out since `mark` was made, and the mark itself.
  public void rewind(int mark) {
    block = (int) marks[mark];
    position = marks[mark + 1];
    spans.used = (int) marks[mark + 2];
    masks.used = (int) marks[mark + 3];
    rowLists.used = (int) marks[mark + 4];
    vectors.used = (int) marks[mark + 5];
    markTop = mark;
    if (memory.pool().hasLoans()) {
      leaveLentBlocks();
    }
  }

  /// Makes sure that nothing is carved again from a block that is on [Loan].
  private void leaveLentBlocks() {
    for (int i = blocks.size() - 1; i >= block; i--) {
      if (!blocks.get(i).isOnLoan()) {
        continue;
      }
      if (i > block || position == 0) {
        blocks.remove(i).release();
      } else {
        position = blocks.get(i).capacity();
      }
    }
  }

  /// Takes back everything.
  public void reset() {
    block = 0;
    position = 0;
    spans.used = 0;
    masks.used = 0;
    rowLists.used = 0;
    vectors.used = 0;
    markTop = 0;
    if (memory.pool().hasLoans()) {
      leaveLentBlocks();
    }
  }

  /// Resets, and gives the pool all but the little memory that an idle thread keeps.
  public void trim() {
    releaseBeyond(IDLE_BYTES);
  }

  /// Resets, and gives the pool all memory. The region can be used again.
  public void release() {
    releaseBeyond(0);
  }

  private void releaseBeyond(long keptBytes) {
    reset();
    int kept = 0;
    long total = 0;
    while (kept < blocks.size() && (total += blocks.get(kept).capacity()) <= keptBytes) {
      kept++;
    }
    while (blocks.size() > kept) {
      blocks.removeLast().release();
    }
  }
}
