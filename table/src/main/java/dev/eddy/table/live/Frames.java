package dev.eddy.table.live;

import dev.eddy.encodings.wire.ByteOutput;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.compute.ElementRows;
import dev.eddy.memory.compute.VectorContext;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.VectorBuilder;
import dev.eddy.memory.vector.Views;
import dev.eddy.table.tail.TailColumn;
import org.jspecify.annotations.Nullable;

/// Turns rows into the bytes that a log's records hold, and back into packed vectors. Equal rows
/// give equal bytes: whatever lies under a null or in padding is zero. docs/live-format.md lays
/// them out.
final class Frames {
  private Frames() {}

  private static long padded(long bytes) {
    return (bytes + 7) & -8;
  }

  /// Appends the first `count` rows of a struct of flat columns.
  static void write(Vector columns, int count, ByteOutput out, VectorContext w) {
    out.putLong(count);
    for (int i = 0; i < columns.childCount(); i++) {
      writeColumn(columns.child(i), count, out, w);
    }
  }

  private static void writeColumn(Vector values, int count, ByteOutput out, VectorContext w) {
    long header = out.zeros(8);
    Mask valid = values.validity();
    if (valid != null && valid.count(0, count) < count) {
      out.span().setInt(header, 1);
      writeBits(valid, null, count, out);
    } else {
      valid = null;
    }
    Type type = values.type();
    switch (type.shape()) {
      case NULLS -> {}
      case BITS -> writeBits(values.bits(), valid, count, out);
      case FIXED -> writeValues(values, valid, count, out);
      case VIEWS -> {
        int bytes = writeStrings(values, writeValues(values, valid, count, out), count, out);
        out.span().setInt(header + 4, bytes);
      }
      case STRUCT, FIXED_LIST -> {
        int each = type.shape() == Shape.STRUCT ? 1 : type.listSize();
        for (int i = 0; i < values.childCount(); i++) {
          writeColumn(values.child(i), count * each, out, w);
        }
      }
      case LIST -> writeLists(values, count, out, w);
    }
  }

  private static void writeBits(Mask bits, @Nullable Mask valid, int count, ByteOutput out) {
    for (int word = 0; word < Mask.wordCount(count); word++) {
      long used = Mask.lowBits(Math.min(64, count - 64 * word));
      out.putLong(bits.word(word) & used & (valid == null ? -1L : valid.word(word)));
    }
  }

  /// Returns where they start.
  private static long writeValues(Vector values, @Nullable Mask valid, int count, ByteOutput out) {
    long width = values.type().width();
    long at = out.extend(padded(width * count));
    if (count > 0) {
      out.span().setLong(out.length() - 8, 0);
      out.span().copyFrom(at, values.data(), 0, width * count);
    }
    for (int first = 0; valid != null && first < count; first += 64) {
      for (long nulls = valid.clearBits(first, count); nulls != 0; nulls &= nulls - 1) {
        out.span().fill(at + width * (first + Long.numberOfTrailingZeros(nulls)), width, 0);
      }
    }
    return at;
  }

  /// Follows views that have been copied with the bytes of the long strings, and returns their
  /// number.
  private static int writeStrings(Vector values, long views, int count, ByteOutput out) {
    long start = out.length();
    Span bytes = out.span();
    for (int row = 0; row < count; row++) {
      long view = views + 16L * row;
      long head = bytes.getLong(view);
      int length = (int) head;
      if (length > Views.INLINE_BYTES) {
        bytes.setLong(view + 8, (out.length() - start) << 32);
        out.put(values.byteSpan(row), values.byteOffset(row), length);
      } else {
        bytes.setLong(view, head & Mask.lowBits(32 + 8 * Math.min(length, 4)));
        bytes.setLong(
            view + 8, length <= 4 ? 0 : bytes.getLong(view + 8) & Mask.lowBits(8 * (length - 4)));
      }
    }
    long total = Views.checkBufferSize(out.length() - start);
    out.zeros(padded(total) - total);
    return (int) total;
  }

  private static void writeLists(Vector lists, int count, ByteOutput out, VectorContext w) {
    Rows sizes = w.scratch().rows(count);
    boolean packed = true;
    long total = 0;
    for (int row = 0; row < count; row++) {
      sizes.set(row, lists.isNull(row) ? 0 : lists.listSize(row));
      packed &= sizes.get(row) == 0 || lists.listOffset(row) == total;
      total += sizes.get(row);
    }
    out.put(sizes.distances(), 0, 4L * count);
    out.zeros(4L * (count & 1));
    Vector elements = lists.child(0);
    if (!packed) {
      elements =
          Vectors.take(
              elements,
              ElementRows.of(w.scratch().rows(lists.data(), count), sizes, w.scratch()),
              w);
    }
    writeColumn(elements, VectorBuilder.checkLength(total), out, w);
  }

  /// Reads frames one after another. Its vectors borrow the bytes and scratch memory.
  static final class Reader {
    private final Scratch scratch;
    private Span bytes = new Span();
    private long at;

    Reader(Scratch scratch) {
      this.scratch = scratch;
    }

    void start(Span record, long first) {
      bytes = record;
      at = first;
    }

    Span take(long length) {
      at += padded(length);
      return scratch.slice(bytes, at - padded(length), length);
    }

    /// Starts a frame, and returns its number of rows.
    int rowCount() {
      at += 8;
      return Math.toIntExact(bytes.getLong(at - 8));
    }

    private Mask bits(int count) {
      return scratch.mask(take(Mask.byteSize(count)), count);
    }

    Vector column(Type type, int count) {
      long header = bytes.getLong(at);
      at += 8;
      Vector values =
          scratch.vector(type, count).setValidity((int) header == 0 ? null : bits(count));
      switch (type.shape()) {
        case NULLS -> {}
        case BITS -> values.setBits(bits(count));
        case FIXED -> values.setData(take((long) count * type.width()));
        case VIEWS -> values.setData(take(16L * count)).addBuffer(take(header >>> 32));
        case STRUCT -> {
          for (int i = 0; i < type.fields().size(); i++) {
            values.addChild(column(type.fields().type(i), count));
          }
        }
        case FIXED_LIST ->
            values.addChild(column(type.element(), Math.multiplyExact(count, type.listSize())));
        case LIST ->
            values.addChild(
                column(
                    type.element(), TailColumn.layOut(values.setSizes(take(4L * count)), scratch)));
      }
      return values;
    }
  }
}
