package dev.eddy.io.write.stage;

import dev.eddy.data.DataType.Kind;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Blocks;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.VectorBuilder;
import dev.eddy.memory.vector.Views;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.util.List;

/// Copies runs of rows from a caller's buffers into vectors, checking every size and offset.
///
/// Its loops run over heap [Blocks], so they are quick whatever kind of segment the caller has, and
/// before C2 has compiled them.
final class ArrowImport {
  private static final ValueLayout.OfInt I32 =
      ValueLayout.JAVA_INT_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);
  private static final int MAX_STEP_ROWS = 2048;

  private final Scratch scratch;

  ArrowImport(Scratch scratch) {
    this.scratch = scratch;
  }

  /// Refuses a column that has the wrong form for its field, or fewer than `rows` rows.
  void checkLayout(Field field, ArrowColumn column, long rows) {
    Type type = field.type;
    ArrowColumn.Form form =
        switch (type.shape()) {
          case NULLS, BITS, FIXED -> ArrowColumn.Form.VALUES;
          case VIEWS ->
              type.kind() == Kind.UUID ? ArrowColumn.Form.VALUES : ArrowColumn.Form.STRINGS;
          case STRUCT -> ArrowColumn.Form.STRUCTS;
          case LIST -> ArrowColumn.Form.LISTS;
          case FIXED_LIST -> ArrowColumn.Form.FIXED_SIZE_LISTS;
        };
    if (column.form() != form || column.children().size() != field.children.length) {
      throw field.refusal(
          "it needs data of the form %s with %d children, not %s with %d"
              .formatted(form, field.children.length, column.form(), column.children().size()));
    }
    if (column.decimalWidth() != 0 && type.kind() != Kind.DECIMAL) {
      throw field.refusal("it was given decimals");
    }
    if (column.validity() != null) {
      checkSize(field, "validity bits", column.validity(), (rows + 7) / 8);
    }
    long below =
        type.shape() == Shape.FIXED_LIST ? Math.multiplyExact(rows, type.listSize()) : rows;
    switch (form) {
      case VALUES ->
          checkSize(
              field,
              "values",
              column.values(),
              type.shape() == Shape.BITS ? (rows + 7) / 8 : rows * width(type, column));
      case STRINGS -> checkSize(field, "bytes", column.values(), lastOffset(field, column, rows));
      case LISTS -> below = lastOffset(field, column, rows);
      case STRUCTS, FIXED_SIZE_LISTS -> {}
    }
    for (int i = 0; i < field.children.length; i++) {
      checkLayout(field.children[i], column.children().get(i), below);
    }
  }

  private static int width(Type type, ArrowColumn column) {
    return column.decimalWidth() == 0 ? type.width() : column.decimalWidth();
  }

  private static void checkSize(Field field, String what, MemorySegment buffer, long needed) {
    if (buffer.byteSize() < needed) {
      throw field.refusal(
          "its " + what + " need " + needed + " bytes, and have " + buffer.byteSize());
    }
  }

  private int lastOffset(Field field, ArrowColumn column, long rows) {
    if (rows == 0) {
      return 0;
    }
    checkSize(field, "offsets", column.offsets(), 4 * (rows + 1));
    int previous = 0;
    for (long from = 0; from <= rows; from += Blocks.LENGTH) {
      int count = (int) Math.min(Blocks.LENGTH, rows + 1 - from);
      previous = checkAscending(field, offsetBlock(column, from, count), count, from, previous);
    }
    return previous;
  }

  /// Returns the last of the offsets, whose first is number `from`.
  private static int checkAscending(Field field, int[] offsets, int count, long from, int least) {
    int previous = least;
    for (int i = 0; i < count; i++) {
      if (offsets[i] < previous) {
        throw field.refusal(
            "offset " + (from + i) + " is " + offsets[i] + ", which is below " + previous);
      }
      previous = offsets[i];
    }
    return previous;
  }

  private int[] offsetBlock(ArrowColumn column, long from, int count) {
    int[] block = scratch.heapBlocks().ints;
    MemorySegment.copy(column.offsets(), I32, 4 * from, block, 0, count);
    return block;
  }

  private static int offset(ArrowColumn column, long row) {
    return column.offsets().getAtIndex(I32, row);
  }

  /// Refuses the `count` rows from `from` of a column of the right layout, unless all suit its
  /// field.
  void checkValues(Field field, ArrowColumn column, int from, int count) {
    scratch.reset();
    boolean anyNullFits = column.validity() == null || field.type.isNullable();
    if (canBeWrong(field, column) && !(anyNullFits && isPlainlyRight(field, column, from, count))) {
      field.checkValues(read(field, column, from, count), 0, count);
    }
  }

  /// A quick test for the commonest columns. It also looks under nulls, so it may fail good ones.
  private boolean isPlainlyRight(Field field, ArrowColumn column, int from, int count) {
    Type type = field.type;
    return type.kind() == Kind.UTF8
        ? isAscii(column, from, count)
        : type.shape() == Shape.FIXED
            && type.width() == 8
            && width(type, column) == 8
            && isInRange(field, column, from, count);
  }

  private boolean isInRange(Field field, ArrowColumn longs, int from, int count) {
    long[] block = scratch.heapBlocks().longs;
    for (int done = 0; done < count; done += block.length) {
      int step = Math.min(block.length, count - done);
      MemorySegment.copy(longs.values(), Span.I64, 8L * (from + done), block, 0, step);
      if (!field.range.containsAll(block, step)) {
        return false;
      }
    }
    return true;
  }

  private boolean isAscii(ArrowColumn strings, int from, int count) {
    long[] block = scratch.heapBlocks().longs;
    long at = offset(strings, from);
    long end = offset(strings, (long) from + count);
    long all = 0;
    while (end - at >= 8) {
      int words = (int) Math.min(block.length, (end - at) / 8);
      MemorySegment.copy(strings.values(), Span.I64, at, block, 0, words);
      all |= union(block, words);
      at += 8L * words;
    }
    for (; at < end; at++) {
      all |= strings.values().get(ValueLayout.JAVA_BYTE, at);
    }
    return (all & 0x8080808080808080L) == 0;
  }

  private static long union(long[] words, int count) {
    long all = 0;
    for (int i = 0; i < count; i++) {
      all |= words[i];
    }
    return all;
  }

  private static boolean canBeWrong(Field field, ArrowColumn column) {
    boolean possible =
        field.type.kind() == Kind.UTF8
            || ValueRange.isNarrowerThanStorage(field.type)
            || (column.validity() != null && !field.type.isNullable());
    for (int i = 0; i < field.children.length; i++) {
      possible |= canBeWrong(field.children[i], column.children().get(i));
    }
    return possible;
  }

  /// How many of the `left` rows from `from` to copy at once, so that they fill at most `limit`
  /// bytes.
  static int stepRows(Field[] fields, List<ArrowColumn> columns, int from, int left, long limit) {
    int count = Math.min(left, MAX_STEP_ROWS);
    while (count > 1 && byteSize(fields, columns, from, count) > limit) {
      count /= 2;
    }
    return count;
  }

  private static long byteSize(Field[] fields, List<ArrowColumn> columns, long from, long count) {
    long bytes = 0;
    for (int i = 0; i < fields.length && count > 0; i++) {
      Field field = fields[i];
      ArrowColumn column = columns.get(i);
      bytes +=
          count * Math.max(field.type.width(), 1)
              + switch (column.form()) {
                case VALUES -> 0;
                case STRINGS -> offset(column, from + count) - offset(column, from);
                case STRUCTS -> byteSize(field.children, column.children(), from, count);
                case LISTS ->
                    byteSize(
                        field.children,
                        column.children(),
                        offset(column, from),
                        offset(column, from + count) - offset(column, from));
                case FIXED_SIZE_LISTS ->
                    byteSize(
                        field.children,
                        column.children(),
                        from * field.type.listSize(),
                        count * field.type.listSize());
              };
    }
    return bytes;
  }

  /// The `count` rows from `from`, in scratch memory, of a column that passed [#checkLayout].
  Vector read(Field field, ArrowColumn column, long from, int count) {
    Type type = field.type;
    if (count == 0 || type.shape() == Shape.NULLS) {
      return Vectors.nulls(type, count, scratch);
    }
    Vector vector = scratch.vector(type, count);
    switch (column.form()) {
      case VALUES -> readValues(vector, column.values(), width(type, column), from);
      case STRINGS -> {
        Rows lengths = lengths(column, from, count);
        int first = offset(column, from);
        cut(vector, copy(column.values(), first, offset(column, from + count) - first), lengths);
      }
      case STRUCTS -> {
        for (int i = 0; i < field.children.length; i++) {
          vector.addChild(read(field.children[i], column.children().get(i), from, count));
        }
      }
      case LISTS -> readLists(vector, field, column, from);
      case FIXED_SIZE_LISTS ->
          vector.addChild(
              read(
                  field.children[0],
                  column.children().getFirst(),
                  from * type.listSize(),
                  VectorBuilder.checkLength((long) count * type.listSize())));
    }
    return column.validity() == null
        ? vector
        : vector.addNulls(bits(column.validity(), from, count), scratch);
  }

  private void readValues(Vector vector, MemorySegment values, int width, long from) {
    int count = vector.length();
    if (vector.type().shape() == Shape.BITS) {
      vector.setBits(bits(values, from, count));
      return;
    }
    Span copy = copy(values, from * width, (long) count * width);
    if (vector.type().shape() == Shape.FIXED) {
      vector.setData(
          width == vector.type().width()
              ? copy
              : resize(copy, width, vector.type().width(), count));
    } else {
      Rows lengths = scratch.rows(count);
      lengths.distances().fill(0, 4L * count, width | (long) width << 32);
      cut(vector, copy, lengths);
    }
  }

  /// A decimal that does not fit becomes one that the check of its range will refuse.
  private Span resize(Span decimals, int width, int wanted, int count) {
    Span resized = scratch.allocate((long) count * wanted);
    int top = Math.min(width, wanted) - 8;
    for (int at = 0; at < Math.max(width, wanted); at += 8) {
      if (at < wanted) {
        copyWords(
            decimals, Math.min(at, top), width, at > top ? 63 : 0, resized, at, wanted, count);
        continue;
      }
      for (int row = 0; row < count; row++) {
        long start = (long) row * width;
        if (decimals.getLong(start + at) != decimals.getLong(start + top) >> 63) {
          resized.setLong((long) row * wanted + top, Long.MIN_VALUE);
        }
      }
    }
    return resized;
  }

  private static void copyWords(
      Span in, int from, int inStride, int shift, Span out, int to, int outStride, int count) {
    for (int row = 0; row < count; row++) {
      out.setLong((long) row * outStride + to, in.getLong((long) row * inStride + from) >> shift);
    }
  }

  private void cut(Vector strings, Span bytes, Rows lengths) {
    Views.cut(
        strings.setData(scratch.allocate(16L * lengths.count())).addBuffer(bytes).data(),
        bytes,
        lengths);
  }

  private void readLists(Vector lists, Field field, ArrowColumn column, long from) {
    int count = lists.length();
    Span offsets = copy(column.offsets(), 4 * from, 4 * (count + 1L));
    int first = offsets.getInt(0);
    lists.setSizes(lengths(column, from, count).distances());
    lists.addChild(
        read(
            field.children[0],
            column.children().getFirst(),
            first,
            offsets.getInt(4L * count) - first));
    for (int row = 0; row < count; row++) {
      offsets.setInt(4L * row, offsets.getInt(4L * row) - first);
    }
    lists.setData(offsets);
  }

  private Rows lengths(ArrowColumn column, long from, int count) {
    Rows lengths = scratch.rows(count);
    for (int done = 0, step; done < count; done += step) {
      step = Math.min(Blocks.LENGTH - 1, count - done);
      int[] block = offsetBlock(column, from + done, step + 1);
      toDifferences(block, step);
      lengths.distances().copyFrom(4L * done, block, step);
    }
    return lengths;
  }

  private static void toDifferences(int[] offsets, int count) {
    for (int i = 0; i < count; i++) {
      offsets[i] = offsets[i + 1] - offsets[i];
    }
  }

  private Mask bits(MemorySegment bitmap, long from, int count) {
    Mask bits = scratch.mask(count);
    bits.copy(0, copy(bitmap, from / 8, (from % 8 + count + 7) / 8), from % 8, count);
    return bits;
  }

  /// A copy with the spare bytes after it that cutting views needs.
  private Span copy(MemorySegment source, long from, long bytes) {
    Span copy = scratch.allocate(bytes + Views.INLINE_BYTES);
    copy.copyFrom(0, source, from, bytes);
    return copy;
  }
}
