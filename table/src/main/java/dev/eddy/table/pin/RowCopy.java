package dev.eddy.table.pin;

import dev.eddy.memory.Buffer;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Span;
import dev.eddy.memory.paged.PagedBytes;
import dev.eddy.memory.paged.Pages;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.VectorBuilder;
import dev.eddy.memory.vector.Views;
import dev.eddy.table.part.Derived;
import dev.eddy.table.part.Part;
import java.util.ArrayList;
import java.util.List;

/// Some columns of one part, decoded and laid out row by row, so that reading a row misses the
/// processor's cache about once. One thread fills it, and any may then read it.
///
/// The rows lie in blocks. A long string lies in an arena, and its view holds its address there.
public final class RowCopy extends Derived {
  private static final int MOST_BLOCK_BYTES = 1 << 20;

  private final RowFormat format;
  private final MemoryAccount memory;
  private final long rowCount;
  final int blockShift;
  final Span[] blocks;

  /// For each block, the values of each list column.
  final Vector[][] lists;

  final PagedBytes strings;
  private final List<Buffer> buffers = new ArrayList<>();
  private final List<VectorBuilder> builders = new ArrayList<>();

  /// The lists of the block that is being filled. They grow, so each is then copied to its own
  /// size.
  private final List<VectorBuilder> growing;

  private long filled;

  /// It takes memory as the rows come.
  public RowCopy(RowFormat format, Part part, MemoryAccount memory) {
    this.format = format;
    this.memory = memory;
    rowCount = part.rowCount();
    long rowBytes = format.rowBytes;
    if (!format.listTypes.isEmpty()) {
      rowBytes += part.byteSize() / Math.max(rowCount, 1);
    }
    long blockBytes = Math.min(MOST_BLOCK_BYTES, Pages.largePageBytes(memory));
    blockShift = 63 - Long.numberOfLeadingZeros(Math.max(blockBytes / rowBytes, 1));
    memory.checkRoom(Math.min(rowCount, Long.MAX_VALUE / format.rowBytes) * format.rowBytes);
    blocks = new Span[Math.toIntExact(Math.ceilDiv(rowCount, 1L << blockShift))];
    lists = new Vector[blocks.length][];
    strings = new PagedBytes(memory);
    growing = format.listTypes.stream().map(type -> new VectorBuilder(memory, type)).toList();
  }

  public boolean isFull() {
    return filled == rowCount;
  }

  /// Copies the next rows, from row `from` of a flat vector for each column. Returns how many it
  /// took, which is at most `count`, and ends with a block.
  public int append(Vector[] columns, int from, int count) {
    int block = (int) (filled >>> blockShift);
    long start = (long) block << blockShift;
    int blockRows = (int) Math.min(rowCount - start, 1L << blockShift);
    if (filled == start) {
      long bytes = (long) blockRows * format.rowBytes;
      buffers.add(memory.allocate(bytes));
      blocks[block] = buffers.getLast().view(new Span(), 0, bytes);
      blocks[block].fill(0, bytes, 0);
    }
    int taken = (int) Math.min(count, start + blockRows - filled);
    for (int i = 0; i < columns.length; i++) {
      put(format.columns.get(i), columns[i], from, taken, blocks[block], (int) (filled - start));
    }
    filled += taken;
    if (filled == start + blockRows) {
      lists[block] = growing.stream().map(this::keep).toArray(Vector[]::new);
    }
    return taken;
  }

  private void put(RowFormat.Slot slot, Vector values, int from, int count, Span block, int first) {
    int stride = format.rowBytes;
    long start = (long) first * stride;
    for (int i = 0; slot.validBit != RowFormat.NONE && i < count; i++) {
      putBit(block, start + (long) i * stride, slot.validBit, !values.isNull(from + i));
    }
    int width = slot.type.width();
    switch (slot.type.shape()) {
      case NULLS -> {}
      case BITS -> {
        for (int i = 0; i < count; i++) {
          putBit(block, start + (long) i * stride, slot.valueBit, values.bits().get(from + i));
        }
      }
      case FIXED ->
          RowFormat.copyValues(
              width,
              count,
              values.data(),
              (long) from * width,
              width,
              block,
              start + slot.offset,
              stride);
      case VIEWS -> {
        for (int i = 0; i < count; i++) {
          putString(values, from + i, block, start + (long) i * stride + slot.offset);
        }
      }
      case STRUCT -> {
        for (int i = 0; i < slot.fields.length; i++) {
          put(slot.fields[i], values.child(i), from, count, block, first);
        }
      }
      case LIST, FIXED_LIST -> growing.get(slot.list).append(values, from, count);
    }
  }

  private static void putBit(Span block, long row, int bit, boolean value) {
    long at = row + (bit >>> 3);
    block.setByte(at, (byte) (block.getByte(at) | (value ? 1 : 0) << (bit & 7)));
  }

  private void putString(Vector values, int row, Span block, long at) {
    if (values.isNull(row)) {
      return;
    }
    int length = values.byteLength(row);
    long tail = values.data().getLong(16L * row + 8);
    if (length > Views.INLINE_BYTES) {
      tail = strings.allocate(length);
      strings
          .page(tail)
          .copyFrom(PagedBytes.offset(tail), values.byteSpan(row), values.byteOffset(row), length);
    }
    block.setLong(at, values.data().getLong(16L * row));
    block.setLong(at + 8, tail);
  }

  private Vector keep(VectorBuilder full) {
    Vector values = full.vector();
    builders.add(new VectorBuilder(memory, values.type()));
    builders.getLast().append(values, 0, values.length());
    if (isFull()) {
      full.release();
    } else {
      full.clear();
    }
    return builders.getLast().vector();
  }

  @Override
  protected void free() {
    buffers.forEach(Buffer::release);
    builders.forEach(VectorBuilder::release);
    growing.forEach(VectorBuilder::release);
    strings.release();
  }
}
