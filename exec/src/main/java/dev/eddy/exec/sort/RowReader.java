package dev.eddy.exec.sort;

import static dev.eddy.memory.vector.Views.INLINE_BYTES;
import static java.lang.invoke.MethodHandles.lookup;

import dev.eddy.memory.Mask;
import dev.eddy.memory.Span;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import org.jspecify.annotations.Nullable;

/// Turns the rows of a sorted block back into chunks, in scratch. These borrow the bytes of long
/// strings from the writer. One thread at a time.
final class RowReader {
  private static final Loop LEND_PAGES = new Loop(lookup(), "lendPages");

  private final RowLayout layout;
  private final StringPages pages;
  private final RowWriter writer;
  private final PlaneGather gather = new PlaneGather();

  private @Nullable Block block;
  private @Nullable Span order;
  private int position;

  /// The vector that is borrowing pages, and the number that each has among its buffers.
  private Vector strings = new Vector();

  private int[] bufferNumbers = {};

  RowReader(SortContext context, RowWriter writer) {
    layout = context.layout;
    pages = context.strings;
    this.writer = writer;
  }

  /// Starts on a block; or given null, lets go of the last.
  ///
  /// @param order the entries of a [BlockSort]; null if the block is in order
  void open(@Nullable Block block, @Nullable Span order) {
    this.block = block;
    this.order = order;
    position = 0;
  }

  /// Fills `out` with up to `most` of the next rows, or returns false if none is left.
  boolean read(Chunk out, int most, Scratch scratch) {
    Block rows = block;
    if (rows == null || position == rows.size()) {
      return false;
    }
    int count = Math.min(most, rows.size() - position);
    for (int column = 0; column < out.columnCount(); column++) {
      out.setColumn(column, column(rows, column, count, scratch));
    }
    out.setRows(count, values(rows, layout.rowNumberPlane(), 1, count, scratch));
    position += count;
    return true;
  }

  private Vector column(Block rows, int column, int count, Scratch scratch) {
    Type type = layout.type(column);
    int plane = layout.firstPlane(column);
    int nulls = layout.nullPlane(column);
    if (type.shape() == Shape.NULLS) {
      return Vectors.nulls(type, count, scratch);
    }
    Span values = values(rows, plane, nulls - plane, count, scratch);
    if (RowLayout.isNested(type)) {
      return writer.nested(column).take(scratch.rows(values, count), scratch);
    }
    Vector vector = scratch.vector(type, count);
    if (rows.uses(nulls)) {
      vector.setValidity(pack(values(rows, nulls, 1, count, scratch), -1, count, scratch));
    }
    if (type.shape() == Shape.BITS) {
      return vector.setBits(pack(values, 0, count, scratch));
    }
    vector.setData(scratch.part(values, 0, (long) count * type.width()));
    if (type.shape() == Shape.VIEWS && writer.stringBytes() > 0) {
      strings = vector;
      LEND_PAGES.run(this, 0, count);
    }
    return vector;
  }

  /// The next values of some planes, interleaved, and then any slack that narrow ones need.
  private Span values(Block rows, int firstPlane, int planes, int count, Scratch scratch) {
    int stride = planes * rows.width(firstPlane);
    Span values = scratch.allocate((long) count * stride + (stride < 4 ? Block.SLACK : 0));
    for (int i = 0; i < planes; i++) {
      gather.copy(rows, firstPlane + i, order, position, position + count, values, 8L * i, stride);
    }
    return values;
  }

  /// A bit for each byte of 0 or 1, after an exclusive or with `flip`.
  private static Mask pack(Span bytes, long flip, int count, Scratch scratch) {
    Mask bits = scratch.mask(count);
    for (int first = 0; first < count; first += 64) {
      int rows = Math.min(64, count - first);
      long word = 0;
      for (int i = 0; i < rows; i += 8) {
        long eight = bytes.getLong(first + i) & 0x0101_0101_0101_0101L;
        word |= ((eight * 0x0102_0408_1020_4080L) >>> 56) << i;
      }
      bits.setWord(first >>> 6, (word ^ flip) & Mask.lowBits(rows));
    }
    return bits;
  }

  /// Turns the addresses in long views into positions in the vector's own buffers.
  void lendPages(int from, int to) {
    Span[] spans = pages.spans();
    if (bufferNumbers.length < spans.length) {
      bufferNumbers = new int[spans.length];
    }
    Span views = strings.data();
    for (int row = from; row < to; row++) {
      if (views.getInt(16L * row) > INLINE_BYTES) {
        int page = views.getInt(16L * row + 8);
        int number = bufferNumbers[page];
        if (number >= strings.bufferCount() || strings.buffer(number) != spans[page]) {
          number = strings.bufferCount();
          bufferNumbers[page] = number;
          strings.addBuffer(spans[page]);
        }
        views.setInt(16L * row + 8, number);
      }
    }
  }
}
