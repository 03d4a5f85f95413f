package dev.eddy.table.pin;

import static java.util.Objects.requireNonNull;

import dev.eddy.memory.Mask;
import dev.eddy.memory.Prefetcher;
import dev.eddy.memory.Span;
import dev.eddy.memory.compute.VectorContext;
import dev.eddy.memory.paged.PagedBytes;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.VectorBuilder;
import dev.eddy.memory.vector.Views;
import dev.eddy.table.ColumnPath;
import dev.eddy.table.PartList;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Turns rows of a table's [RowCopy]s back into vectors. One thread at a time.
///
/// It first copies each row's bytes to scratch memory. One row's vectors then point at those bytes.
/// Several rows are split into columns from there, a tile at a time.
public final class RowCopyReader {
  private static final int TILE_ROWS = 64;

  /// Only the start of a longer string or list is prefetched. The processor follows on by itself.
  private static final int PREFETCHED_BYTES = 512;

  /// One column or field that is wanted, and its vector during a read.
  private final class Target {
    final Type type;
    final Target[] fields;
    final @Nullable VectorBuilder lists;
    RowFormat.@Nullable Slot slot;
    Vector vector = new Vector();

    // For a number in one row.
    final Vector one = new Vector();
    final Span bytes = new Span();
    boolean isNullable;

    Target(Type type, Function<Type, VectorBuilder> builders) {
      this.type = type;
      fields = new Target[type.shape() == Shape.STRUCT ? type.fields().size() : 0];
      Arrays.setAll(fields, i -> new Target(type.fields().type(i), builders));
      boolean isList = type.shape() == Shape.LIST || type.shape() == Shape.FIXED_LIST;
      lists = isList ? builders.apply(type) : null;
    }

    void bind(RowFormat.Slot found) {
      slot = found;
      isNullable = found.validBit != RowFormat.NONE;
      if (lists != null || type.shape() == Shape.VIEWS) {
        outside.add(this);
      }
      cover(found.offset, type.width());
      cover(found.validBit >> 3, 1);
      cover(found.valueBit >> 3, 1);
      for (int i = 0; i < fields.length; i++) {
        fields[i].bind(found.fields[i]);
      }
    }
  }

  private final ColumnPath[] paths;
  private final Target[] targets;
  private @Nullable RowFormat format;

  // The bytes of a row that are wanted.
  private int low;
  private int high;

  // Where the row that was last sought lies.
  private int part;
  private int block;
  private int rowInBlock;

  /// The wanted columns that are numbers, which one row needs only to point at; and the rest.
  private final int[] numbers;

  private final int[] others;
  private int numberCount;
  private int otherCount;

  /// Where one row was last copied to. The spans of [#numbers] still point into it.
  private final Span lastRow = new Span();

  /// The strings and lists among the wanted columns and their fields.
  private final List<Target> outside = new ArrayList<>();

  /// @param builders gives builders that the caller owns
  public RowCopyReader(
      List<ColumnPath> paths, List<Type> types, Function<Type, VectorBuilder> builders) {
    this.paths = paths.toArray(ColumnPath[]::new);
    targets = types.stream().map(type -> new Target(type, builders)).toArray(Target[]::new);
    numbers = new int[targets.length];
    others = new int[targets.length];
  }

  /// Has later reads be of rows in this format, or of none.
  public void setFormat(@Nullable RowFormat next) {
    format = next;
    low = Integer.MAX_VALUE;
    high = 0;
    outside.clear();
    numberCount = 0;
    otherCount = 0;
    lastRow.wrap(MemorySegment.NULL, 0, 0);
    for (int i = 0; i < targets.length; i++) {
      RowFormat.Slot slot = next == null ? null : next.slot(paths[i]);
      targets[i].slot = null;
      if (slot != null) {
        targets[i].bind(slot);
        if (targets[i].type.shape() == Shape.FIXED) {
          numbers[numberCount++] = i;
        } else {
          others[otherCount++] = i;
        }
      }
    }
    // So that a value is as well aligned in a copy as in its row.
    low = Math.min(low, high) & -32;
  }

  private void cover(int offset, int bytes) {
    if (offset >= 0) {
      low = Math.min(low, offset);
      high = Math.max(high, offset + bytes);
    }
  }

  /// Whether the format has one of the wanted columns.
  public boolean reads(int column) {
    return targets[column].slot != null;
  }

  /// Sets the entry of `out` for each column that it [#reads]. The vectors are flat, and borrow
  /// nothing from the copies. They last until the next read, or until `scratch` is rewound.
  ///
  /// @param rows at least one i64 row number of the table
  public void read(
      PartList parts, RowCopy[] copies, Span rows, int count, Vector[] out, VectorContext w) {
    Scratch scratch = w.scratch();
    int stride = high - low;
    Span tile = scratch.allocate((long) Math.min(count, TILE_ROWS) * stride);
    for (int from = 0; from < count; from += TILE_ROWS) {
      int size = Math.min(TILE_ROWS, count - from);
      stage(parts, copies, rows, from, size, tile, w.prefetcher());
      for (int i = 0; count > 1 && i < targets.length; i++) {
        if (reads(i)) {
          split(targets[i], tile, from, size, count, scratch);
        }
      }
    }
    if (count == 1) {
      pointAtNumbers(tile, out, scratch);
    }
    for (int i = 0; count > 1 && i < numberCount; i++) {
      out[numbers[i]] = targets[numbers[i]].vector;
    }
    for (int i = 0; i < otherCount; i++) {
      out[others[i]] = finish(targets[others[i]], parts, copies, rows, count, tile, scratch);
    }
  }

  private void pointAtNumbers(Span row, Vector[] out, Scratch scratch) {
    if (row.segment() != lastRow.segment() || row.offset() != lastRow.offset()) {
      lastRow.wrap(row, 0, 0);
      for (int i = 0; i < numberCount; i++) {
        Target target = targets[numbers[i]];
        target.bytes.wrap(row, requireNonNull(target.slot).offset - low, target.type.width());
      }
    }
    for (int i = 0; i < numberCount; i++) {
      Target target = targets[numbers[i]];
      out[numbers[i]] = target.one.reset(target.type, 1).setData(target.bytes);
      if (target.isNullable) {
        putBits(requireNonNull(target.slot), target.one, row, 0, 1, scratch);
      }
    }
  }

  private RowCopy seek(PartList parts, RowCopy[] copies, long row) {
    part = parts.partOf(row, part);
    RowCopy copy = copies[part];
    long local = row - parts.start(part);
    block = (int) (local >>> copy.blockShift);
    rowInBlock = (int) (local - ((long) block << copy.blockShift));
    return copy;
  }

  /// Copies some rows to `tile`, and prefetches their strings and lists.
  private void stage(
      PartList parts,
      RowCopy[] copies,
      Span rows,
      int from,
      int size,
      Span tile,
      Prefetcher lines) {
    int rowBytes = requireNonNull(format).rowBytes;
    int stride = high - low;
    for (int i = 0; (size > 1 || !outside.isEmpty()) && i < size; i++) {
      RowCopy copy = seek(parts, copies, rows.getLong(8L * (from + i)));
      lines.add(copy.blocks[block], (long) rowInBlock * rowBytes + low, stride);
      for (int j = 0; j < outside.size(); j++) {
        prefetchRange(requireNonNull(outside.get(j).slot), copy, lines);
      }
    }
    lines.flush();
    for (int i = 0; i < size; i++) {
      RowCopy copy = seek(parts, copies, rows.getLong(8L * (from + i)));
      tile.copyFrom(
          (long) i * stride, copy.blocks[block], (long) rowInBlock * rowBytes + low, stride);
      for (int j = 0; j < outside.size(); j++) {
        prefetchContent(requireNonNull(outside.get(j).slot), copy, tile, (long) i * stride, lines);
      }
    }
    lines.flush();
  }

  /// Where the list in the row that was last sought starts and ends.
  private void prefetchRange(RowFormat.Slot slot, RowCopy copy, Prefetcher lines) {
    if (slot.type.shape() == Shape.LIST) {
      Vector lists = copy.lists[block][slot.list];
      lines.add(lists.data(), 4L * rowInBlock);
      lines.add(lists.sizes(), 4L * rowInBlock);
    }
  }

  /// The string or list of the row that was last sought, whose copy starts `at` in the tile.
  private void prefetchContent(
      RowFormat.Slot slot, RowCopy copy, Span tile, long at, Prefetcher lines) {
    if (slot.list != RowFormat.NONE) {
      Vector lists = copy.lists[block][slot.list];
      long width = slot.type.element().width();
      long bytes = Math.min(width * lists.listSize(rowInBlock), PREFETCHED_BYTES);
      lines.add(lists.child(0).data(), width * lists.listOffset(rowInBlock), bytes);
      return;
    }
    int length = tile.getInt(at + slot.offset - low);
    if (length > Views.INLINE_BYTES) {
      long address = tile.getLong(at + slot.offset - low + 8);
      lines.add(
          copy.strings.page(address),
          PagedBytes.offset(address),
          Math.min(length, PREFETCHED_BYTES));
    }
  }

  /// Moves a tile's values to rows `from` on of a vector of `count` rows.
  private void split(Target target, Span tile, int from, int size, int count, Scratch scratch) {
    RowFormat.Slot slot = requireNonNull(target.slot);
    Type type = target.type;
    if (from == 0) {
      target.vector = type.width() > 0 ? scratch.fixed(type, count) : scratch.vector(type, count);
      if (slot.valueBit != RowFormat.NONE) {
        target.vector.setBits(scratch.mask(count));
      }
    }
    Vector vector = target.vector;
    int width = type.width();
    if (width > 0) {
      RowFormat.copyValues(
          width,
          size,
          tile,
          slot.offset - low,
          high - low,
          vector.data(),
          (long) from * width,
          width);
    }
    putBits(slot, vector, tile, from, size, scratch);
    for (Target field : target.fields) {
      split(field, tile, from, size, count, scratch);
    }
  }

  private void putBits(
      RowFormat.Slot slot, Vector vector, Span tile, int from, int size, Scratch scratch) {
    if (slot.valueBit != RowFormat.NONE) {
      vector.bits().setWord(from / TILE_ROWS, bits(tile, slot.valueBit, size));
    }
    if (slot.validBit == RowFormat.NONE) {
      return;
    }
    long valid = bits(tile, slot.validBit, size);
    if (valid != Mask.lowBits(size)) {
      Mask mask = vector.validity();
      if (mask == null) {
        mask = scratch.mask(vector.length()).fill(true);
        vector.setValidity(mask);
      }
      mask.setWord(from / TILE_ROWS, valid);
    }
  }

  /// One bit of each row of a tile.
  private long bits(Span tile, int bit, int size) {
    int at = (bit >>> 3) - low;
    long word = 0;
    for (int i = 0; i < size; i++) {
      word |= (tile.getByte(at + (long) i * (high - low)) >>> (bit & 7) & 1L) << i;
    }
    return word;
  }

  /// Completes a vector with what lies outside the rows. For one row, it also makes the vector.
  private Vector finish(
      Target target,
      PartList parts,
      RowCopy[] copies,
      Span rows,
      int count,
      Span tile,
      Scratch scratch) {
    RowFormat.Slot slot = requireNonNull(target.slot);
    if (target.lists != null) {
      return readLists(slot.list, target.lists, parts, copies, rows, count);
    }
    Vector vector = count == 1 ? single(slot, target.type, tile, scratch) : target.vector;
    if (target.type.shape() == Shape.VIEWS) {
      readLongStrings(vector, parts, copies, rows, scratch);
    }
    for (Target field : target.fields) {
      vector.addChild(finish(field, parts, copies, rows, count, tile, scratch));
    }
    return vector;
  }

  private Vector single(RowFormat.Slot slot, Type type, Span tile, Scratch scratch) {
    Vector vector = scratch.vector(type, 1);
    if (type.shape() == Shape.FIXED) {
      vector.setData(scratch.slice(tile, slot.offset - low, type.width()));
    } else if (type.shape() == Shape.VIEWS) {
      // Its own copy, since the view is about to change and may be wanted twice.
      vector.setData(scratch.allocate(16)).data().copyFrom(0, tile, slot.offset - low, 16);
    } else if (type.shape() == Shape.BITS) {
      vector.setBits(scratch.mask(1));
    }
    putBits(slot, vector, tile, 0, 1, scratch);
    return vector;
  }

  private Vector readLists(
      int list, VectorBuilder into, PartList parts, RowCopy[] copies, Span rows, int count) {
    into.clear();
    for (int i = 0; i < count; i++) {
      RowCopy copy = seek(parts, copies, rows.getLong(8L * i));
      into.append(copy.lists[block][list], rowInBlock, 1);
    }
    return into.vector();
  }

  private void readLongStrings(
      Vector strings, PartList parts, RowCopy[] copies, Span rows, Scratch scratch) {
    Span views = strings.data();
    long total = Views.bytesAbove(views, 0, strings.length(), Views.INLINE_BYTES);
    if (total == 0) {
      return;
    }
    Span bytes = scratch.allocate(Views.checkBufferSize(total));
    strings.addBuffer(bytes);
    long at = 0;
    for (int i = 0; i < strings.length(); i++) {
      int length = strings.byteLength(i);
      if (length > Views.INLINE_BYTES) {
        long address = views.getLong(16L * i + 8);
        Span page = seek(parts, copies, rows.getLong(8L * i)).strings.page(address);
        bytes.copyFrom(at, page, PagedBytes.offset(address), length);
        views.setLong(16L * i + 8, at << 32);
        at += length;
      }
    }
  }
}
