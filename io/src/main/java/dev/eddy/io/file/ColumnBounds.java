package dev.eddy.io.file;

import dev.eddy.encodings.scalar.Scalars;
import dev.eddy.encodings.wire.FlatBuffer;
import dev.eddy.encodings.wire.Proto;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.error.CorruptFileException;
import dev.eddy.io.layout.Statistic;
import dev.eddy.memory.Buffer;
import dev.eddy.memory.BufferPool;
import dev.eddy.memory.Mask;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Span;
import dev.eddy.memory.kernel.Kernels;
import dev.eddy.memory.type.Fields;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.Views;
import org.jspecify.annotations.Nullable;

/// The trustworthy statistics of a file's first columns, packed off-heap so that they outlast the
/// open file. Immutable; owns its buffer until [#release].
///
/// Each column has a record of its bounds, laid out as in a vector, and its count of nulls. The
/// bytes of long strings follow the records.
public final class ColumnBounds {
  public static final ColumnBounds NONE = new ColumnBounds(null, 0, 0);

  private static final int MIN = 0;
  private static final int MAX = 16;
  private static final int NULLS = 32;
  private static final int FLAGS = 40;
  private static final int RECORD_BYTES = 48;
  private static final int MAX_STRING_BYTES = 128;

  private static final int HAS_NULL_COUNT = 1;
  private static final int HAS_BOUNDS = 2;
  private static final int EXACT = 4;

  private final @Nullable Buffer buffer;
  private final int columns;
  private final Span bytes = new Span();

  private ColumnBounds(@Nullable Buffer buffer, int columns, long size) {
    this.buffer = buffer;
    this.columns = columns;
    if (buffer != null) {
      buffer.view(bytes, 0, size);
    }
  }

  /// Reads statistics for as many columns as fit in `maxBytes`. Damaged ones count as absent.
  ///
  /// @param trustsStringMax false for writers whose greatest string could be too low
  static ColumnBounds read(
      Span block, Fields fields, boolean trustsStringMax, long maxBytes, MemoryAccount memory) {
    long allowed = Math.min(maxBytes, Integer.MAX_VALUE) & -BufferPool.ALIGNMENT;
    int columns = (int) Math.min(fields.size(), allowed / RECORD_BYTES);
    if (columns == 0) {
      return NONE;
    }
    Scratch scratch = new Scratch(memory);
    try {
      FlatBuffer flat = new FlatBuffer(block);
      int entries = flat.reference(flat.root(), 0);
      if (flat.length(entries, 4) != fields.size()) {
        return NONE;
      }
      long room = Math.min(allowed, (long) columns * (RECORD_BYTES + 2 * MAX_STRING_BYTES));
      Packer packer = new Packer(flat, scratch, room, columns);
      for (int i = 0; i < columns; i++) {
        Type type = fields.type(i);
        packer.add(
            i, flat.referenceAt(entries, i), type, trustsStringMax || type.shape() != Shape.VIEWS);
      }
      ColumnBounds bounds = new ColumnBounds(memory.allocate(packer.size), columns, packer.size);
      bounds.bytes.copyFrom(0, packer.out, 0, packer.size);
      return bounds;
    } catch (CorruptFileException | IndexOutOfBoundsException e) {
      return NONE;
    } finally {
      scratch.release();
    }
  }

  private static final class Packer {
    private final FlatBuffer flat;
    private final Scratch scratch;
    private final Workspace workspace;
    final Span out;
    long size;

    Packer(FlatBuffer flat, Scratch scratch, long room, int columns) {
      this.flat = flat;
      this.scratch = scratch;
      workspace = new Workspace(scratch, new Kernels(Kernels.Mode.SCALAR));
      out = scratch.allocate(room);
      size = (long) columns * RECORD_BYTES;
      out.fill(0, size, 0);
    }

    void add(int column, int entry, Type type, boolean trustsBounds) {
      int mark = scratch.mark();
      long at = (long) column * RECORD_BYTES;
      int flags = 0;
      if (flat.has(entry, 8) || !type.isNullable()) {
        out.setLong(at + NULLS, type.isNullable() ? flat.unsigned(entry, 8, 8) : 0);
        flags |= HAS_NULL_COUNT;
      }
      // NaNs lie outside the bounds, which are then of no use.
      boolean hasNoNan =
          !type.isFloat() || (flat.has(entry, 10) && flat.unsigned(entry, 10, 8) == 0);
      boolean fits = type.shape() == Shape.BITS || (type.width() > 0 && type.width() <= MAX - MIN);
      if (trustsBounds
          && hasNoNan
          && fits
          && putBound(at + MIN, flat.reference(entry, 0), type)
          && putBound(at + MAX, flat.reference(entry, 2), type)) {
        flags |= flat.bool(entry, 1) && flat.bool(entry, 3) ? HAS_BOUNDS | EXACT : HAS_BOUNDS;
      }
      out.setInt(at + FLAGS, flags);
      scratch.rewind(mark);
    }

    private boolean putBound(long at, int scalar, Type type) {
      if (scalar == 0) {
        return false;
      }
      Span message = flat.slice(scalar);
      Vector value =
          Scalars.of(type.nullable(), new Proto(message))
              .toVector(type.nullable(), workspace.reading(message));
      if (value.isNull(0)) {
        return false;
      }
      if (type.shape() == Shape.BITS) {
        out.setLong(at, value.bits().get(0) ? 1 : 0);
        return true;
      }
      int length = type.shape() == Shape.VIEWS ? value.byteLength(0) : 0;
      if (length <= Views.INLINE_BYTES) {
        out.copyFrom(at, value.data(), 0, type.width());
        return true;
      }
      if (length > Math.min(MAX_STRING_BYTES, out.length() - size)) {
        return false;
      }
      out.copyFrom(size, value.byteSpan(0), value.byteOffset(0), length);
      Views.set(scratch.part(out, at, type.width()), 0, out, 0, size, length);
      size += length;
      return true;
    }
  }

  /// The pooled bytes held.
  public long byteSize() {
    return buffer == null ? 0 : buffer.capacity();
  }

  public void release() {
    if (buffer != null) {
      buffer.release();
    }
  }

  /// Shows one column of one file as a zone map of a single zone. A flyweight, for one thread.
  public static final class View {
    private final @Nullable Vector[] statistics = new Vector[Statistic.values().length];
    private final Cell min = new Cell();
    private final Cell max = new Cell();
    private final Cell nulls = new Cell();
    private final Cell nans = new Cell();
    private int flags;

    private static final class Cell {
      private final Vector vector = new Vector();
      private final Span data = new Span();
      private final Mask bits = new Mask();

      Vector show(Span bytes, long at, Type type) {
        vector
            .reset(type, 1)
            .setData(data.wrap(bytes, at, type.shape() == Shape.BITS ? 8 : type.width()));
        return type.shape() == Shape.BITS
            ? vector.setBits(bits.wrap(data, 1))
            : vector.addBuffer(bytes);
      }
    }

    /// A vector of one row for each [Statistic] that is known, by ordinal. They borrow `bounds`.
    public @Nullable Vector[] show(ColumnBounds bounds, int column, Type type) {
      Span bytes = bounds.bytes;
      long at = (long) column * RECORD_BYTES;
      flags = column < bounds.columns ? bytes.getInt(at + FLAGS) : 0;
      boolean bounded = (flags & HAS_BOUNDS) != 0;
      statistics[Statistic.MIN.ordinal()] = bounded ? min.show(bytes, at + MIN, type) : null;
      statistics[Statistic.MAX.ordinal()] = bounded ? max.show(bytes, at + MAX, type) : null;
      statistics[Statistic.NULL_COUNT.ordinal()] =
          (flags & HAS_NULL_COUNT) != 0 ? nulls.show(bytes, at + NULLS, Type.U64) : null;
      // A column with bounds has no NaN, and the four bytes after the flags are 0.
      statistics[Statistic.NAN_COUNT.ordinal()] =
          bounded && type.isFloat() ? nans.show(bytes, at + FLAGS + 4, Type.U32) : null;
      return statistics;
    }

    /// Whether the statistics last shown are complete, so that the file's zone maps could prove
    /// nothing more about the file as a whole.
    public boolean isComplete(Type type, long rows) {
      Vector nullCount = statistics[Statistic.NULL_COUNT.ordinal()];
      boolean needsBounds = type.shape() == Shape.FIXED || type.shape() == Shape.BITS;
      return nullCount != null
          && (!needsBounds || (flags & EXACT) != 0 || nullCount.longAt(0) == rows);
    }
  }
}
