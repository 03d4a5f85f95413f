package dev.eddy.exec.spill;

import static dev.eddy.exec.spill.FrameFormat.padded;
import static dev.eddy.memory.vector.Views.INLINE_BYTES;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.error.LimitReachedException;
import dev.eddy.memory.Mask;
import dev.eddy.memory.OwnCompilation;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.VectorBuilder;
import dev.eddy.memory.vector.Views;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.List;

/// Copies rows to the end of a stream, as frames of at most a page. See [FrameFormat]. One thread
/// at a time.
public final class FrameWriter {
  private static final OwnCompilation COPY_STRINGS =
      new OwnCompilation(
          MethodHandles.lookup(), "copyStrings", Vector.class, int.class, long.class);

  private final int pageBytes;
  private final List<Vector> columns = new ArrayList<>();
  private final Span frame = new Span();
  private final Span part = new Span();
  private final Mask bits = new Mask();

  /// The next byte of the frame.
  private long at;

  public FrameWriter(Spill spill) {
    pageBytes = spill.pageBytes();
  }

  /// @param rows starts with the format's columns, all flat
  public void append(FrameStream stream, FrameFormat format, Chunk rows, Workspace w) {
    int mark = w.scratch().mark();
    gather(format, rows, w);
    int most = rows.rowCount();
    for (int from = 0, count; from < rows.rowCount(); from += count) {
      count = Math.min(most, rows.rowCount() - from);
      long size = frameSize(from, count);
      while (size > pageBytes && count > 1) {
        // Equal parts leave no small frame at the end.
        count = (int) Math.min(count - 1, Math.ceilDiv(count, size / (pageBytes / 8 * 7) + 1));
        size = frameSize(from, count);
      }
      most = size < pageBytes / 4 ? 2 * count : count;
      write(stream, format, from, count, size);
    }
    w.scratch().rewind(mark);
  }

  /// The bytes that some rows would take as one frame.
  public long measure(FrameFormat format, Chunk rows, Workspace w) {
    int mark = w.scratch().mark();
    gather(format, rows, w);
    long size = frameSize(0, rows.rowCount());
    w.scratch().rewind(mark);
    return size;
  }

  private void gather(FrameFormat format, Chunk rows, Workspace w) {
    columns.clear();
    for (int i = 0; i < format.types().size(); i++) {
      columns.add(packLists(rows.column(i), rows.rowCount(), w));
    }
    if (format.numbered()) {
      columns.add(rows.rowIndices(null, w.scratch()));
    }
  }

  /// The first rows of a vector, with the elements of all its lists end to end. A range of rows is
  /// then a range of each child.
  private static Vector packLists(Vector source, int count, Workspace w) {
    Type type = source.type();
    if (source.childCount() == 0) {
      return source;
    }
    Scratch scratch = w.scratch();
    Vector packed = scratch.vector(type, count).setValidity(source.validity());
    if (type.shape() != Shape.LIST) {
      int children = type.shape() == Shape.STRUCT ? count : count * type.listSize();
      for (int i = 0; i < source.childCount(); i++) {
        packed.addChild(packLists(source.child(i), children, w));
      }
      return packed;
    }
    packed.setData(scratch.allocate(4L * count + 4)).setSizes(scratch.allocate(4L * count));
    int total = 0;
    for (int row = 0; row < count; row++) {
      int size = source.isNull(row) ? 0 : source.listSize(row);
      packed.data().setInt(4L * row, total);
      packed.sizes().setInt(4L * row, size);
      total = VectorBuilder.checkLength((long) total + size);
    }
    packed.data().setInt(4L * count, total);
    Rows elements = scratch.rows(total);
    for (int row = 0; row < count; row++) {
      elements.setRange(packed.listOffset(row), source.listOffset(row), packed.listSize(row));
    }
    return packed.addChild(packLists(Vectors.take(source.child(0), elements, w), total, w));
  }

  private long frameSize(int from, int count) {
    long size = FrameFormat.HEADER_BYTES;
    for (int i = 0; i < columns.size(); i++) {
      size += size(columns.get(i), from, count);
    }
    return size;
  }

  private static long size(Vector column, int from, int count) {
    long size = 8 + (column.validity() == null ? 0 : Mask.byteSize(count));
    size +=
        switch (column.type().shape()) {
          case NULLS, STRUCT, FIXED_LIST -> 0;
          case BITS -> Mask.byteSize(count);
          case FIXED -> padded((long) count * column.type().width());
          case VIEWS ->
              16L * count + padded(Views.bytesAbove(column.data(), from, count, INLINE_BYTES));
          case LIST -> 2 * padded(4L * count);
        };
    for (int i = 0; i < column.childCount(); i++) {
      int first = childRow(column, from);
      size += size(column.child(i), first, childRow(column, from + count) - first);
    }
    return size;
  }

  /// Where a row of a packed vector starts in its children.
  private static int childRow(Vector column, int row) {
    return column.type().shape() == Shape.STRUCT ? row : column.listOffset(row);
  }

  private void write(FrameStream stream, FrameFormat format, int from, int count, long size) {
    if (size > Integer.MAX_VALUE) {
      throw new LimitReachedException("a row has " + size + " bytes, above the limit of 2 GiB");
    }
    stream.add((int) size).view(frame, 0, size);
    frame.setInt(FrameFormat.LENGTH_AT, (int) size);
    frame.setInt(FrameFormat.ROWS_AT, count);
    frame.setInt(FrameFormat.KIND_AT, format.kind());
    at = FrameFormat.HEADER_BYTES;
    for (int i = 0; i < columns.size(); i++) {
      write(columns.get(i), from, count);
    }
  }

  private void write(Vector column, int from, int count) {
    long header = at;
    at += 8;
    Mask valid = column.validity();
    frame.setInt(header, valid == null ? 0 : 1);
    if (valid != null) {
      writeBits(valid, from, count);
    }
    long width = column.type().width();
    switch (column.type().shape()) {
      case NULLS, STRUCT, FIXED_LIST -> {}
      case BITS -> writeBits(column.bits(), from, count);
      case FIXED -> writeBytes(column.data(), from * width, count * width);
      case VIEWS -> frame.setInt(header + 4, writeStrings(column, from, count));
      case LIST -> frame.setInt(header + 4, writeLists(column, from, count));
    }
    for (int i = 0; i < column.childCount(); i++) {
      int first = childRow(column, from);
      write(column.child(i), first, childRow(column, from + count) - first);
    }
  }

  private void writeBits(Mask source, int from, int count) {
    bits.wrap(part.wrap(frame, at, Mask.byteSize(count)), count);
    bits.copy(0, source.words(), from, count);
    bits.clearPadding();
    at += Mask.byteSize(count);
  }

  private void writeBytes(Span source, long from, long bytes) {
    frame.copyFrom(at, source, from, bytes);
    at += padded(bytes);
  }

  /// Returns the bytes of the long strings, which follow the views.
  private int writeStrings(Vector column, int from, int count) {
    long views = at;
    writeBytes(column.data(), 16L * from, 16L * count);
    try {
      int bytes = (int) COPY_STRINGS.method().invokeExact(this, column, count, views);
      at += padded(bytes);
      return bytes;
    } catch (Throwable e) {
      throw OwnCompilation.rethrow(e);
    }
  }

  @SuppressWarnings("unused") // It is called through COPY_STRINGS.
  private int copyStrings(Vector column, int count, long views) {
    int bytes = 0;
    for (int i = 0; i < count; i++) {
      int length = frame.getInt(views + 16L * i);
      if (length > INLINE_BYTES) {
        long address = frame.getLong(views + 16L * i + 8);
        frame.copyFrom(at + bytes, column.buffer((int) address), address >>> 32, length);
        frame.setLong(views + 16L * i + 8, (long) bytes << 32);
        bytes += length;
      }
    }
    return bytes;
  }

  /// Returns the number of their elements.
  private int writeLists(Vector column, int from, int count) {
    int first = column.listOffset(from);
    for (int i = 0; i < count; i++) {
      frame.setInt(at + 4L * i, column.listOffset(from + i) - first);
    }
    at += padded(4L * count);
    writeBytes(column.sizes(), 4L * from, 4L * count);
    return column.listOffset(from + count) - first;
  }
}
