package dev.eddy.exec.sort;

import static dev.eddy.memory.Span.I64;
import static java.lang.invoke.MethodHandles.lookup;
import static java.util.Objects.requireNonNull;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Span;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.paged.PagedVector;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/// Copies the rows of chunks to blocks. It owns what does not fit in planes: long strings and
/// nested values. One thread at a time.
final class RowWriter {
  private static final long EACH_BYTE = 0x0101_0101_0101_0101L;
  private static final Loop NUMBER_ROWS = new Loop(lookup(), "numberRows");

  private final RowLayout layout;
  private final StringArena arena;
  private final StringMover mover;
  private final Vector[] flat;

  // Null for the columns of other types.
  private final @Nullable StringWriter[] strings;
  private final @Nullable PagedVector[] nested;

  /// The bytes of the long strings, wherever they lie.
  private long stringBytes;

  private Chunk chunk = new Chunk(0);

  // Where the loop writes row numbers.
  private Span numbers = new Span();
  private long numbersAt;

  RowWriter(SortContext context) {
    layout = context.layout;
    arena = new StringArena(context.strings);
    mover = new StringMover(context, arena);
    flat = new Vector[layout.columnCount()];
    strings = new StringWriter[flat.length];
    nested = new PagedVector[flat.length];
    for (int column = 0; column < flat.length; column++) {
      Type type = layout.type(column);
      if (type.shape() == Shape.VIEWS) {
        strings[column] = new StringWriter(arena, context.memory);
      } else if (RowLayout.isNested(type)) {
        nested[column] = new PagedVector(context.memory, type);
      }
    }
  }

  /// Borrows the chunk that [#write] copies from.
  void open(Chunk chunk, Workspace w) {
    this.chunk = chunk;
    for (int column = 0; column < flat.length; column++) {
      flat[column] = Vectors.flatten(chunk.column(column), w);
    }
  }

  /// Appends rows `[from, to)` of the chunk to a block that has room for them.
  void write(int from, int to, Block block) {
    int at = block.grow(to - from);
    long bytesBefore = arena.byteCount() + block.stagedStrings().byteCount();
    for (int column = 0; column < flat.length; column++) {
      Vector values = flat[column];
      int plane = layout.firstPlane(column);
      switch (layout.type(column).shape()) {
        case NULLS -> {
          continue;
        }
        case STRUCT, LIST, FIXED_LIST -> {
          writeNested(column, from, to, block.plane(plane), at);
          continue;
        }
        case BITS -> spread(values.bits(), 0, from, to, block.plane(plane), at);
        case FIXED -> writeFixed(values, from, to, block, plane, at);
        case VIEWS ->
            requireNonNull(strings[column])
                .write(chunk.column(column), values, from, to, block, plane);
      }
      writeNulls(values.validity(), from, to, block, layout.nullPlane(column), at);
    }
    stringBytes += arena.byteCount() + block.stagedStrings().byteCount() - bytesBefore;
    numbers = block.plane(layout.rowNumberPlane());
    numbersAt = 8L * at;
    NUMBER_ROWS.run(this, from, to);
  }

  void numberRows(int from, int to) {
    Chunk rows = chunk;
    MemorySegment plane = numbers.segment();
    long at = numbers.offset() + numbersAt;
    for (int i = 0, count = to - from; i < count; i++) {
      plane.set(I64, at + 8L * i, rows.rowIndex(from + i));
    }
  }

  private static void writeFixed(Vector values, int from, int to, Block block, int plane, int at) {
    long width = values.type().width();
    if (width <= 8) {
      block.plane(plane).copyFrom(at * width, values.data(), from * width, (to - from) * width);
      return;
    }
    for (int word = 0; word < width / 8; word++) {
      copyWords(
          values.data(), from * width + 8L * word, width, block.plane(plane + word), at, to - from);
    }
  }

  private static void copyWords(
      Span source, long from, long stride, Span plane, int at, int count) {
    for (int i = 0; i < count; i++) {
      plane.setLong(8L * (at + i), source.getLong(from + i * stride));
    }
  }

  private void writeNested(int column, int from, int to, Span plane, int at) {
    PagedVector values = nested(column);
    int first = values.length();
    values.append(flat[column], from, to - from);
    for (int i = 0; i < to - from; i++) {
      plane.setInt(4L * (at + i), first + i);
    }
  }

  private static void writeNulls(
      @Nullable Mask valid, int from, int to, Block block, int plane, int at) {
    if (valid != null && valid.count(from, to) < to - from) {
      spread(valid, -1, from, to, block.useNulls(plane, at), at);
    } else if (block.uses(plane)) {
      block.plane(plane).fill(at, to - from, 0);
    }
  }

  /// Writes a byte of 0 or 1 for each bit, after an exclusive or with `flip`.
  private static void spread(Mask bits, long flip, int from, int to, Span plane, long at) {
    for (int first = from; first < to; first += 64) {
      long word = Mask.bitsAt(bits.words(), first) ^ flip;
      for (int row = first; row < Math.min(to, first + 64); row += 8, word >>>= 8) {
        long isolated = (word & 0xFF) * EACH_BYTE & 0x8040_2010_0804_0201L;
        plane.setLong(at + row - from, (isolated + 0x7F * EACH_BYTE) >>> 7 & EACH_BYTE);
      }
    }
  }

  /// Does a bounded part of taking over a sorted block's staged strings, and returns whether that
  /// is done.
  ///
  /// @param inOrder whether its rows came in order, so that the strings need not move
  boolean keepStrings(Block block, boolean inOrder) {
    if (inOrder) {
      arena.adopt(block.stagedStrings());
    }
    return mover.advance(block);
  }

  /// The values of a nested column, in the order written.
  PagedVector nested(int column) {
    return requireNonNull(nested[column]);
  }

  /// The bytes of the long strings.
  long stringBytes() {
    return stringBytes;
  }

  /// About the bytes that lie outside blocks.
  long usedBytes() {
    long bytes = stringBytes();
    for (PagedVector values : nested) {
      bytes += values == null ? 0 : values.usedBytes();
    }
    return bytes;
  }

  /// Takes over the strings of a writer that has no nested column, and leaves it empty.
  void adopt(RowWriter other) {
    arena.adopt(other.arena);
    stringBytes += other.stringBytes;
    other.release();
  }

  /// Gives all memory back. It can be used again.
  void release() {
    arena.release();
    mover.reset();
    stringBytes = 0;
    for (int column = 0; column < flat.length; column++) {
      StringWriter writer = strings[column];
      if (writer != null) {
        writer.release();
      }
      PagedVector values = nested[column];
      if (values != null) {
        values.release();
      }
    }
  }
}
