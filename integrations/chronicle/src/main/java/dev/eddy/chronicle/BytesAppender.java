package dev.eddy.chronicle;

import dev.eddy.data.Batch;
import dev.eddy.data.BinaryColumn;
import dev.eddy.data.Column;
import dev.eddy.data.Columns;
import dev.eddy.data.DataType;
import dev.eddy.data.FixedWidthColumn;
import dev.eddy.data.FloatColumn;
import dev.eddy.data.ListColumn;
import java.nio.ByteOrder;
import net.openhft.chronicle.bytes.Bytes;

/// Appends results to Chronicle Bytes, in forms that its own methods read back.
///
/// | Type | Value |
/// |---|---|
/// | bool | `readByte`: 0 or 1 |
/// | integers, dates, times, timestamps, decimals of up to 18 digits | `readLong` |
/// | wider decimals | four `readLong`s, the least significant first |
/// | f16, f32; f64 | `readFloat`; `readDouble` |
/// | utf8, binary, uuid, variant | `readStopBit` for the length, and then the bytes |
/// | struct | a row of its fields |
/// | lists, maps | `readStopBit` for the count, and then a run of the elements |
///
/// A **row** has, for each column, a byte 0 for null, or a byte 1 and the value. A **run** has a
/// byte 0 if no row is null, or a byte 1 and a bit for each row, lowest first, set where it is not;
/// and then each row's value, which for a null is zero or empty.
///
/// One thread at a time. It allocates only for a value longer than any before. A call that throws,
/// as for want of room, leaves the write position where it was.
public final class BytesAppender {
  private static final int LONG_DIGITS = 18;
  private static final int DECIMAL_WORDS = 4;

  private final Stage stage = new Stage();

  public BytesAppender() {}

  /// Appends the bytes of a string or a binary value, with no length before them; none for a null.
  /// Returns how many.
  public int appendBytes(BinaryColumn column, int row, Bytes<?> out) {
    int length = column.length(row);
    long start = out.writePosition();
    try {
      if (Addresses.reach(out)) {
        column.copyTo(row, Addresses.ALL, Room.address(out, length));
      } else if (Room.isInArray(out)) {
        int offset = Math.toIntExact(Room.take(out, length));
        column.copyTo(row, Room.array(out), offset);
      } else {
        byte[] array = stage.array(length);
        out.write(array, 0, column.copyTo(row, array, 0));
      }
      return length;
    } catch (RuntimeException e) {
      throw undo(out, start, e);
    }
  }

  /// Appends one row of a batch, or of a struct's fields.
  public void appendRow(Columns columns, int row, Bytes<?> out) {
    long start = out.writePosition();
    try {
      for (int index = 0, count = columns.schema().size(); index < count; index++) {
        Column column = columns.column(index);
        boolean present = !column.isNull(row);
        out.writeByte((byte) (present ? 1 : 0));
        if (present) {
          appendValue(column, row, out);
        }
      }
    } catch (RuntimeException e) {
      throw undo(out, start, e);
    }
  }

  /// Appends the number of rows, for `readInt`, and then each column as a run.
  public void appendBatch(Batch batch, Bytes<?> out) {
    long start = out.writePosition();
    try {
      out.writeInt(batch.rowCount());
      for (int index = 0, count = batch.schema().size(); index < count; index++) {
        appendRun(batch.column(index), 0, batch.rowCount(), out);
      }
    } catch (RuntimeException e) {
      throw undo(out, start, e);
    }
  }

  private static RuntimeException undo(Bytes<?> out, long start, RuntimeException failure) {
    out.writePosition(start);
    return failure;
  }

  private void appendValue(Column column, int row, Bytes<?> out) {
    DataType type = column.type();
    switch (type.kind()) {
      case NULL -> {}
      case BOOL -> out.writeByte((byte) (column.asBooleans().get(row) ? 1 : 0));
      case F16, F32 -> out.writeFloat(column.asFloats().get(row));
      case F64 -> out.writeDouble(column.asDoubles().get(row));
      case DECIMAL -> {
        for (int word = 0; word < (type.precision() > LONG_DIGITS ? DECIMAL_WORDS : 1); word++) {
          out.writeLong(column.asDecimals().unscaledWord(row, word));
        }
      }
      case UTF8, VARIANT -> appendCounted(column.asStrings(), row, out);
      case BINARY, UUID -> appendCounted(column.asBinaries(), row, out);
      case STRUCT -> appendStruct(column, row, out);
      case LIST, FIXED_SIZE_LIST, MAP -> {
        ListColumn lists = column.asLists();
        int length = lists.length(row);
        out.writeStopBit(length);
        appendRun(lists.elements(), lists.offset(row), length, out);
      }
      default -> out.writeLong(column.asLongs().get(row));
    }
  }

  private void appendCounted(BinaryColumn column, int row, Bytes<?> out) {
    out.writeStopBit(column.length(row));
    appendBytes(column, row, out);
  }

  /// What lies beneath a null struct is not part of the result, so its fields go out as nulls.
  private void appendStruct(Column column, int row, Bytes<?> out) {
    if (column.isNull(row)) {
      for (int field = column.asStructs().schema().size(); field > 0; field--) {
        out.writeByte((byte) 0);
      }
    } else {
      appendRow(column.asStructs(), row, out);
    }
  }

  private void appendRun(Column column, int begin, int count, Bytes<?> out) {
    appendValidity(column, begin, count, out);
    if (count == column.rowCount() && copiedWhole(column, out)) {
      return;
    }
    if (column instanceof FloatColumn floats) {
      appendFloats(floats, begin, begin + count, out);
      return;
    }
    for (int row = begin; row < begin + count; row++) {
      appendValue(column, row, out);
    }
  }

  /// Embeddings make this the one loop worth having apart.
  private static void appendFloats(FloatColumn floats, int begin, int end, Bytes<?> out) {
    for (int row = begin; row < end; row++) {
      out.writeFloat(floats.get(row));
    }
  }

  private static boolean copiedWhole(Column column, Bytes<?> out) {
    if (column instanceof FixedWidthColumn values
        && Addresses.reach(out)
        && ByteOrder.nativeOrder() == ByteOrder.LITTLE_ENDIAN) {
      long width = values instanceof FloatColumn ? Float.BYTES : Long.BYTES;
      values.copyTo(Addresses.ALL, Room.address(out, width * values.rowCount()));
      return true;
    }
    return false;
  }

  private static void appendValidity(Column column, int begin, int count, Bytes<?> out) {
    boolean hasNulls = false;
    for (int i = 0; i < count && !hasNulls && column.mayHaveNulls(); i++) {
      hasNulls = column.isNull(begin + i);
    }
    out.writeByte((byte) (hasNulls ? 1 : 0));
    for (int first = 0; hasNulls && first < count; first += Byte.SIZE) {
      int bits = 0;
      for (int bit = 0; bit < Math.min(Byte.SIZE, count - first); bit++) {
        bits |= column.isNull(begin + first + bit) ? 0 : 1 << bit;
      }
      out.writeByte((byte) bits);
    }
  }
}
