package dev.eddy.table.tail;

import static java.util.Objects.requireNonNull;

import dev.eddy.memory.Buffer;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.type.Fields;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Rows of a live table in memory, in the order in which they were committed. It has room for a
/// fixed number. One thread appends, and any may read the rows that have been published to it.
///
/// In a table with a key, every operation is a row: a delete has its key and no other value.
public final class TailChunk {
  /// What all the chunks of a table have.
  ///
  /// @param keyType that of a key as one value, or null if the table has none
  /// @param leading the column that is indexed since files are sorted by it first, or -1
  public record Format(Fields columns, @Nullable Type keyType, int leading) {
    /// A struct of the columns, and then of any key and each row's kind of operation.
    public Type rowType() {
      List<Type> types = new ArrayList<>(columns.types());
      if (keyType != null) {
        types.addAll(List.of(keyType, Type.U8));
      }
      return Type.struct(
          new Fields(IntStream.range(0, types.size()).mapToObj(String::valueOf).toList(), types));
    }

    /// What each row takes besides its values.
    public int indexBytes() {
      return TailIndex.BYTES_PER_ROW * ((keyType == null ? 0 : 1) + (leading < 0 ? 0 : 1));
    }
  }

  private final Format format;
  private final int capacity;
  private final List<Buffer> buffers = new ArrayList<>();
  private final TailColumn rows;
  private final @Nullable TailBounds[] bounds;
  private final @Nullable TailIndex keyIndex;
  private final @Nullable TailIndex leadingIndex;
  private int rowCount;

  /// @param needed what must fit in it
  /// @param sample rows like those to come, of which there is at least one
  /// @param leadingValues how many distinct values of the leading column to make room for
  public TailChunk(
      Format format,
      int capacity,
      ColumnSize needed,
      ColumnSize sample,
      long leadingValues,
      MemoryAccount memory) {
    this.format = format;
    this.capacity = capacity;
    Fields columns = format.columns();
    TailColumn.Sizing sizing =
        new TailColumn.Sizing(
            (double) capacity / (double) sample.values,
            Math.min(capacity, 64 * 1024),
            memory,
            buffers);
    bounds = new TailBounds[columns.size()];
    try {
      rows = new TailColumn(format.rowType(), false, capacity, needed, sample, sizing);
      for (int i = 0; i < bounds.length; i++) {
        bounds[i] =
            columns.type(i).isIntegerBacked()
                ? new TailBounds(columns.type(i), capacity, sizing)
                : null;
      }
      keyIndex =
          format.keyType() == null
              ? null
              : new TailIndex(rows.field(columns.size()), capacity, capacity, sizing);
      leadingIndex =
          format.leading() < 0
              ? null
              : new TailIndex(
                  rows.field(format.leading()),
                  capacity,
                  (int) Math.min(capacity, needed.values + leadingValues),
                  sizing);
    } catch (RuntimeException e) {
      release();
      throw e;
    }
  }

  public Fields columns() {
    return format.columns();
  }

  public int capacity() {
    return capacity;
  }

  /// The rows so far. It is for the thread that appends, or for any once no more can come.
  public int rowCount() {
    return rowCount;
  }

  public long byteSize() {
    long bytes = 0;
    for (int i = 0; i < buffers.size(); i++) {
      bytes += buffers.get(i).capacity();
    }
    return bytes;
  }

  public TailColumn column(int number) {
    return rows.field(number);
  }

  /// Each row's kind of operation, in a table with a key.
  public TailColumn kinds() {
    return rows.field(bounds.length + 1);
  }

  /// Null unless the column is of integers.
  public @Nullable TailBounds bounds(int column) {
    return bounds[column];
  }

  public @Nullable TailIndex indexOn(int column) {
    return column == format.leading() ? leadingIndex : null;
  }

  /// For a table with a key.
  public TailIndex keyIndex() {
    return requireNonNull(keyIndex);
  }

  public boolean hasRoomFor(ColumnSize more) {
    return rows.hasRoomFor(more) && (leadingIndex == null || leadingIndex.hasRoomFor(more.values));
  }

  /// The distinct values of the leading column so far, if that is indexed.
  public int leadingValues() {
    return leadingIndex == null ? 0 : leadingIndex.valueCount();
  }

  /// Adds what it holds to `size`.
  public void measure(ColumnSize size) {
    rows.measure(size);
  }

  /// Copies a packed struct of the [Format#rowType], which it has room for.
  public void append(Vector packed) {
    rows.append(packed);
    for (int i = 0; i < bounds.length; i++) {
      TailBounds column = bounds[i];
      if (column != null) {
        column.add(packed.child(i), rowCount);
      }
    }
    if (leadingIndex != null) {
      leadingIndex.addAll(rowCount, packed.child(format.leading()));
    }
    rowCount += packed.length();
  }

  /// Makes a row the newest of its key, and returns the one that was, or [TailIndex#NO_ROW].
  public int indexKeyOf(int row) {
    return keyIndex().add(row);
  }

  /// No one may read it afterwards.
  public void release() {
    buffers.forEach(Buffer::release);
    buffers.clear();
  }
}
