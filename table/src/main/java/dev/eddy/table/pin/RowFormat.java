package dev.eddy.table.pin;

import static java.util.Objects.requireNonNull;

import dev.eddy.memory.Span;
import dev.eddy.memory.type.Fields;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import dev.eddy.table.ColumnPath;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Where some columns lie in a row of a [RowCopy]. Immutable, and equal if its columns are.
///
/// A row has its fixed-width values and string views, the widest first so that each is aligned, and
/// then a bit for each bool and each value that may be null. A struct is its fields. A list stays
/// in a column beside the rows.
public final class RowFormat {
  static final int NONE = -1;

  /// The place of one column or field. What its shape does not use is [#NONE].
  static final class Slot {
    final Type type;
    final Slot[] fields;

    /// Bytes from the start of the row.
    int offset = NONE;

    // Bits from the start of the row. The first is set where the value is not null.
    int validBit = NONE;
    int valueBit = NONE;

    /// Its number among the lists.
    int list = NONE;

    Slot(Type type, Slot[] fields) {
      this.type = type;
      this.fields = fields;
    }
  }

  private final List<ColumnPath> paths;
  private final List<Type> types;
  private final Map<ColumnPath, Slot> slots = new HashMap<>();
  private final List<Slot> all = new ArrayList<>();
  final List<Slot> columns = new ArrayList<>();
  final List<Type> listTypes = new ArrayList<>();
  final int rowBytes;

  /// @param table has each of the columns
  public RowFormat(List<ColumnPath> paths, Fields table) {
    this.paths = paths;
    types = paths.stream().map(path -> requireNonNull(path.typeIn(table))).toList();
    for (int i = 0; i < paths.size(); i++) {
      columns.add(add(paths.get(i), types.get(i)));
    }
    all.sort(Comparator.comparingInt(slot -> -slot.type.width()));
    int bytes = 0;
    for (Slot slot : all) {
      slot.offset = slot.type.width() > 0 ? bytes : NONE;
      bytes += slot.type.width();
    }
    int bits = 8 * bytes;
    for (Slot slot : all) {
      slot.validBit = slot.type.isNullable() && slot.list == NONE ? bits++ : NONE;
      slot.valueBit = slot.type.shape() == Shape.BITS ? bits++ : NONE;
    }
    rowBytes = Math.max(Math.ceilDiv(bits, 8), 1);
  }

  private Slot add(ColumnPath path, Type type) {
    Slot[] fields = new Slot[type.shape() == Shape.STRUCT ? type.fields().size() : 0];
    Arrays.setAll(fields, i -> add(path.field(type.fields().name(i)), type.fieldAsSeen(i)));
    Slot slot = new Slot(type, fields);
    if (type.shape() == Shape.LIST || type.shape() == Shape.FIXED_LIST) {
      slot.list = listTypes.size();
      listTypes.add(type);
    }
    slots.putIfAbsent(path, slot);
    all.add(slot);
    return slot;
  }

  public List<ColumnPath> paths() {
    return paths;
  }

  /// Whether it has a column or field, by itself or within a struct.
  public boolean has(ColumnPath path) {
    return slots.containsKey(path);
  }

  @Nullable Slot slot(ColumnPath path) {
    return slots.get(path);
  }

  /// Copies `count` values of `width` bytes that lie a stride apart.
  static void copyValues(
      int width, int count, Span in, long from, int inStride, Span out, long to, int outStride) {
    if (width == 4) {
      for (int i = 0; i < count; i++) {
        out.setInt(to + (long) i * outStride, in.getInt(from + (long) i * inStride));
      }
      return;
    }
    for (int at = 0; at < width; at += width < 8 ? 1 : 8) {
      if (width < 8) {
        copyBytes(count, in, from + at, inStride, out, to + at, outStride);
      } else {
        copyWords(count, in, from + at, inStride, out, to + at, outStride);
      }
    }
  }

  private static void copyBytes(
      int count, Span in, long from, int inStride, Span out, long to, int outStride) {
    for (int i = 0; i < count; i++) {
      out.setByte(to + (long) i * outStride, in.getByte(from + (long) i * inStride));
    }
  }

  private static void copyWords(
      int count, Span in, long from, int inStride, Span out, long to, int outStride) {
    for (int i = 0; i < count; i++) {
      out.setLong(to + (long) i * outStride, in.getLong(from + (long) i * inStride));
    }
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof RowFormat format
        && paths.equals(format.paths)
        && types.equals(format.types);
  }

  @Override
  public int hashCode() {
    return paths.hashCode();
  }
}
