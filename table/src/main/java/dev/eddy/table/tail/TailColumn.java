package dev.eddy.table.tail;

import dev.eddy.memory.Buffer;
import dev.eddy.memory.Mask;
import dev.eddy.memory.MemoryAccount;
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
import java.util.List;
import org.jspecify.annotations.Nullable;

/// One column of a [TailChunk], of any type. All its memory is taken at the start, so that its
/// values never move and an append cannot fail.
///
/// Reads give copies in scratch memory. A batch then outlives the chunk, as it must when its cursor
/// is closed by another thread.
public final class TailColumn {
  /// Says how much room a new column gets.
  ///
  /// @param scale the new chunk's rows, for each row of the sample
  /// @param spareBytes what each column of strings or elements gets beyond its share
  record Sizing(double scale, long spareBytes, MemoryAccount memory, List<Buffer> buffers) {
    long room(long needed, long sampled, int width) {
      long wanted = (long) ((double) sampled * scale * 1.125) + spareBytes / Math.max(width, 1);
      return Math.max(needed, Math.min(wanted, 1 << 30));
    }

    Span allocate(long bytes) {
      if (bytes == 0) {
        return new Span();
      }
      buffers.add(memory.allocate(bytes));
      return buffers.getLast().view(new Span(), 0, bytes);
    }
  }

  private final Type type;
  private final int capacity;
  private final @Nullable Mask validity;
  private final Mask bits = new Mask();

  /// Fixed-width values, string views, or the offsets of lists.
  private final Span data;

  /// The bytes of long strings, or the sizes of lists.
  private final Span extra;

  private final TailColumn[] children;

  // Only the writer reads these two.
  private int length;
  private int stringBytes;

  /// It is set before the first null is published.
  private boolean hasNulls;

  TailColumn(
      Type type,
      boolean underNulls,
      int capacity,
      ColumnSize needed,
      ColumnSize sample,
      Sizing sizing) {
    this.type = type;
    this.capacity = capacity;
    boolean nullable = underNulls || type.isNullable();
    validity =
        nullable ? new Mask().wrap(sizing.allocate(Mask.byteSize(capacity)), capacity) : null;
    Shape shape = type.shape();
    data =
        sizing.allocate(
            shape == Shape.BITS
                ? Mask.byteSize(capacity)
                : (long) capacity * (shape == Shape.LIST ? 4 : type.width()));
    if (shape == Shape.BITS) {
      bits.wrap(data, capacity);
    }
    extra =
        sizing.allocate(
            shape == Shape.VIEWS
                ? sizing.room(needed.bytes, sample.bytes, 1)
                : shape == Shape.LIST ? 4L * capacity : 0);
    List<Type> types = type.childTypes();
    children = new TailColumn[types.size()];
    for (int i = 0; i < children.length; i++) {
      long room =
          switch (shape) {
            case LIST -> sizing.room(needed.children[i].values, sample.children[i].values, 16);
            case FIXED_LIST -> (long) capacity * type.listSize();
            default -> capacity;
          };
      children[i] =
          new TailColumn(
              types.get(i),
              nullable,
              VectorBuilder.checkLength(room),
              needed.children[i],
              sample.children[i],
              sizing);
    }
  }

  public Type type() {
    return type;
  }

  /// A field of a struct.
  public TailColumn field(int number) {
    return children[number];
  }

  public boolean hasNulls() {
    return hasNulls;
  }

  boolean hasRoomFor(ColumnSize more) {
    boolean fits = more.values <= capacity - length && more.bytes <= extra.length() - stringBytes;
    for (int i = 0; i < children.length; i++) {
      fits &= children[i].hasRoomFor(more.children[i]);
    }
    return fits;
  }

  /// Adds what it holds to `size`.
  void measure(ColumnSize size) {
    size.values += length;
    size.bytes += stringBytes;
    for (int i = 0; i < children.length; i++) {
      children[i].measure(size.children[i]);
    }
  }

  /// Copies a *packed* vector that it has room for. That is flat, with nothing to spare in it: its
  /// long strings fill its one buffer, and its lists follow one another through all their elements.
  void append(Vector packed) {
    int count = packed.length();
    Mask valid = packed.validity();
    if (validity != null && valid == null) {
      validity.fill(length, length + count, true);
    } else if (validity != null && valid != null) {
      validity.copy(length, valid.words(), 0, count);
      hasNulls = true;
    }
    if (type.width() > 0) {
      data.copyFrom((long) length * type.width(), packed.data(), 0, (long) count * type.width());
    }
    switch (type.shape()) {
      case BITS -> bits.copy(length, packed.bits().words(), 0, count);
      case VIEWS -> appendLongStrings(packed, count);
      case LIST -> {
        for (int i = 0; i < count; i++) {
          data.setInt(4L * (length + i), children[0].length + packed.listOffset(i));
        }
        extra.copyFrom(4L * length, packed.sizes(), 0, 4L * count);
      }
      default -> {}
    }
    for (int i = 0; i < children.length; i++) {
      children[i].append(packed.child(i));
    }
    length += count;
  }

  private void appendLongStrings(Vector packed, int count) {
    if (packed.bufferCount() == 0 || packed.buffer(0).length() == 0) {
      return;
    }
    Span bytes = packed.buffer(0);
    extra.copyFrom(stringBytes, bytes, 0, bytes.length());
    for (long view = 16L * length, end = view + 16L * count; view < end; view += 16) {
      if (data.getInt(view) > Views.INLINE_BYTES) {
        data.setInt(view + 12, data.getInt(view + 12) + stringBytes);
      }
    }
    stringBytes += (int) bytes.length();
  }

  /// The values themselves, for a column of numbers or strings. It has no validity.
  Vector values() {
    return new Vector().reset(type, capacity).setData(data).addBuffer(extra);
  }

  /// A flat copy of `count` rows from `begin`.
  public Vector read(int begin, int count, VectorContext w) {
    Scratch scratch = w.scratch();
    if (count == 0 || type.shape() == Shape.NULLS) {
      return Vectors.nulls(type, count, scratch);
    }
    Vector copy = scratch.vector(type, count);
    if (validity != null && hasNulls) {
      copy.setValidity(scratch.copy(validity, begin, count));
    }
    switch (type.shape()) {
      case BITS -> copy.setBits(scratch.copy(bits, begin, count));
      case STRUCT, FIXED_LIST -> {
        int each = type.shape() == Shape.STRUCT ? 1 : type.listSize();
        for (TailColumn child : children) {
          copy.addChild(child.read(begin * each, count * each, w));
        }
      }
      case LIST -> {
        int total = layOut(copy.setSizes(slice(extra, 4, begin, count, scratch)), scratch);
        copy.addChild(children[0].read(data.getInt(4L * begin), total, w));
      }
      default ->
          ownStrings(copy.setData(slice(data, type.width(), begin, count, scratch)), scratch);
    }
    return copy;
  }

  /// A flat copy of the listed rows.
  public Vector take(Rows rows, VectorContext w) {
    Scratch scratch = w.scratch();
    int count = rows.count();
    if (count == 0 || type.shape() == Shape.NULLS) {
      return Vectors.nulls(type, count, scratch);
    }
    Vector copy = scratch.vector(type, count);
    if (validity != null && hasNulls) {
      copy.setValidity(Vectors.takeBits(validity.words(), 0, rows, scratch));
    }
    switch (type.shape()) {
      case BITS -> copy.setBits(Vectors.takeBits(bits.words(), 0, rows, scratch));
      case STRUCT -> {
        for (TailColumn child : children) {
          copy.addChild(child.take(rows, w));
        }
      }
      case FIXED_LIST ->
          copy.addChild(children[0].take(ElementRows.of(rows, type.listSize(), scratch), w));
      case LIST -> {
        Rows starts = scratch.rows(Vectors.lookup(4, data, capacity, rows, w), count);
        layOut(copy.setSizes(Vectors.lookup(4, extra, capacity, rows, w)), scratch);
        copy.addChild(
            children[0].take(
                ElementRows.of(starts, scratch.rows(copy.sizes(), count), scratch), w));
      }
      default ->
          ownStrings(copy.setData(Vectors.lookup(type.width(), data, capacity, rows, w)), scratch);
    }
    return copy;
  }

  private static Span slice(Span values, long width, int begin, int count, Scratch scratch) {
    Span copy = scratch.allocate(width * count);
    copy.copyFrom(0, values, width * begin, width * count);
    return copy;
  }

  /// Gives lists that have their sizes the offsets that put them end to end, and returns their
  /// total.
  public static int layOut(Vector lists, Scratch scratch) {
    Span offsets = lists.setData(scratch.allocate(4L * lists.length())).data();
    int total = 0;
    for (int row = 0; row < lists.length(); row++) {
      offsets.setInt(4L * row, total);
      total = Math.addExact(total, lists.listSize(row));
    }
    return total;
  }

  private void ownStrings(Vector copy, Scratch scratch) {
    if (type.shape() != Shape.VIEWS) {
      return;
    }
    Span views = copy.data();
    long total = Views.bytesAbove(views, 0, copy.length(), Views.INLINE_BYTES);
    Span bytes = scratch.allocate(Views.checkBufferSize(total));
    copy.addBuffer(bytes);
    for (long view = 0, at = 0; at < total; view += 16) {
      int size = views.getInt(view);
      if (size > Views.INLINE_BYTES) {
        bytes.copyFrom(at, extra, views.getInt(view + 12), size);
        views.setInt(view + 12, (int) at);
        at += size;
      }
    }
  }
}
