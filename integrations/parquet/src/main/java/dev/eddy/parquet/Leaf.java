package dev.eddy.parquet;

import dev.eddy.ColumnData;
import dev.eddy.TableWriter;
import dev.eddy.arrowschema.Conversion;
import dev.eddy.arrowschema.Storage;
import dev.eddy.data.DataType;
import dev.eddy.data.DataType.Kind;
import dev.eddy.error.UnsupportedException;
import dev.eddy.memory.type.Type;
import dev.eddy.parquet.LeafTypes.LeafType;
import dev.hardwood.Validity;
import dev.hardwood.metadata.PhysicalType;
import dev.hardwood.reader.ColumnReader;
import dev.hardwood.schema.ColumnSchema;
import java.lang.foreign.MemorySegment;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/// The values of one Parquet column. Arrays of the physical types that it does not have are empty.
final class Leaf implements Node {
  private static final int MAX_WHOLE_BYTES = 16 << 20;

  private final ColumnSchema column;
  private final int depth;
  private final PhysicalType physical;
  private final DataType type;
  private final Kind kind;
  private final @Nullable Conversion conversion;
  private final Storage.@Nullable WideIntegers wide;
  private Validity validity = Validity.NO_NULLS;
  private boolean[] booleans = {};
  private int[] ints = {};
  private long[] longs = {};
  private float[] floats = {};
  private double[] doubles = {};
  private int[] starts = {};
  private int[] ends = {};
  private byte[] bytes = {};
  private byte[] packed = {};
  private ByteBuffer littleEndian = ByteBuffer.wrap(bytes);

  /// @param depth the number of layers above the column
  Leaf(ColumnSchema column, int depth, LeafType values, boolean nullable) {
    this.column = column;
    this.depth = depth;
    physical = column.type();
    type = nullable ? values.type().nullable() : values.type();
    conversion = values.conversion();
    wide = values.wide();
    kind = type.kind();
  }

  @Override
  public DataType type() {
    return type;
  }

  @Override
  public void load(IntFunction<ColumnReader> batch) {
    ColumnReader reader = batch.apply(column.columnIndex());
    if (reader.getLayerCount() != depth) {
      throw new UnsupportedException(
          "column \"" + column.fieldPath() + "\" is nested in a way that Parquet does not define");
    }
    validity = reader.getLeafValidity();
    switch (physical) {
      case BOOLEAN -> booleans = reader.getBooleans();
      case INT32 -> ints = reader.getInts();
      case INT64 -> longs = reader.getLongs();
      case FLOAT -> floats = reader.getFloats();
      case DOUBLE -> doubles = reader.getDoubles();
      case INT96, BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> {
        starts = reader.getBinaryStarts();
        ends = reader.getBinaryEnds();
        bytes = reader.getBinaryValues();
        littleEndian = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
      }
    }
  }

  @Override
  public void write(TableWriter writer, int index, int item) {
    if (kind == Kind.NULL || validity.isNull(item)) {
      writer.setNull(index);
      return;
    }
    switch (physical) {
      case BOOLEAN -> writer.setBoolean(index, booleans[item]);
      case INT32 ->
          writeInteger(
              writer, index, kind == Kind.U32 ? Integer.toUnsignedLong(ints[item]) : ints[item]);
      case INT64 -> writeInteger(writer, index, longs[item]);
      case FLOAT -> writer.setDouble(index, floats[item]);
      case DOUBLE -> writer.setDouble(index, doubles[item]);
      case INT96 ->
          writeInteger(
              writer, index, Int96.sinceEpoch(littleEndian, starts[item], type.unit(), column));
      case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY ->
          writeBytes(writer, index, starts[item], ends[item] - starts[item]);
    }
  }

  private void writeInteger(TableWriter writer, int index, long value) {
    if (conversion != null) {
      conversion.write(writer, index, value);
      return;
    }
    switch (kind) {
      case DECIMAL -> writer.setDecimal(index, value, type.scale());
      case DATE -> writer.setDate(index, value);
      case TIME -> writer.setTime(index, value, type.unit());
      case TIMESTAMP -> writer.setTimestamp(index, value, type.unit());
      default -> writer.setLong(index, value);
    }
  }

  private void writeBytes(TableWriter writer, int index, int start, int length) {
    switch (kind) {
      case DECIMAL -> {
        if (wide != null) {
          wide.write(writer, index, littleEndian.getLong(start), littleEndian.getLong(start + 8));
        } else if (length > 4 * Long.BYTES) {
          writer.setDecimal(
              index, new BigDecimal(new BigInteger(bytes, start, length), type.scale()));
        } else {
          writer.setUnscaledWords(
              index,
              word(start, length, 0),
              word(start, length, 1),
              word(start, length, 2),
              word(start, length, 3));
        }
      }
      case F16 -> writer.setDouble(index, Float.float16ToFloat(littleEndian.getShort(start)));
      case STRUCT -> {
        writer.beginStruct(index);
        for (int part = 0; part < 3; part++) {
          writer.setLong(part, Integer.toUnsignedLong(littleEndian.getInt(start + 4 * part)));
        }
        writer.endStruct();
      }
      default -> writer.setBytes(index, bytes, start, length);
    }
  }

  @Override
  public @Nullable ColumnData whole(int count, Buffers buffers) {
    if (conversion != null || wide != null || kind == Kind.NULL) {
      return null;
    }
    int width = Type.of(type).width();
    ColumnData values =
        switch (physical) {
          case BOOLEAN -> ColumnData.values(buffers.of(booleans, count));
          case INT32 -> wholeInts(width, count, buffers);
          case INT64 -> width < 8 ? null : numbers(buffers.of(longs, count), 8);
          case FLOAT -> ColumnData.values(buffers.of(floats, count));
          case DOUBLE -> ColumnData.values(buffers.of(doubles, count));
          case INT96 -> null;
          case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY ->
              switch (kind) {
                case UTF8, BINARY -> wholeStrings(count, buffers);
                case DECIMAL -> wholeDecimals(width, count, buffers);
                default -> null;
              };
        };
    return buffers.withNulls(values, validity, count);
  }

  private ColumnData numbers(MemorySegment values, int width) {
    return kind == Kind.DECIMAL ? ColumnData.decimals(values, width) : ColumnData.values(values);
  }

  /// Parquet stores narrower integers, and small decimals, in 32 bits.
  private @Nullable ColumnData wholeInts(int width, int count, Buffers buffers) {
    if (width == 4) {
      return ColumnData.values(buffers.of(ints, count));
    }
    if (width > 4) {
      long[] widened = new long[count];
      Arrays.setAll(widened, item -> ints[item]);
      return numbers(buffers.of(widened, count), 8);
    }
    int least = Type.of(type).isUnsigned() ? 0 : -1 << (8 * width - 1);
    byte[] narrowed = new byte[width * count];
    for (int item = 0; item < count; item++) {
      if ((ints[item] - least) >>> (8 * width) != 0 && validity.isNotNull(item)) {
        return null;
      }
      narrowed[width * item + width - 1] = (byte) (ints[item] >> 8);
      narrowed[width * item] = (byte) ints[item];
    }
    return ColumnData.values(buffers.of(narrowed, narrowed.length));
  }

  /// Values that a dictionary gave share their bytes, so a batch may hold far more than it stores.
  private @Nullable ColumnData wholeStrings(int count, Buffers buffers) {
    int[] offsets = new int[count + 1];
    for (int item = 0; item < count; item++) {
      long end = (long) offsets[item] + (validity.isNull(item) ? 0 : ends[item] - starts[item]);
      if (end > MAX_WHOLE_BYTES || end < offsets[item]) {
        return null;
      }
      offsets[item + 1] = (int) end;
    }
    return ColumnData.strings(
        buffers.of(offsets, count + 1), buffers.of(pack(offsets, count), offsets[count]));
  }

  /// The values end to end. Those of a plain page lie so already.
  private byte[] pack(int[] offsets, int count) {
    if (Arrays.equals(starts, 0, count, offsets, 0, count) && offsets[count] <= bytes.length) {
      return bytes;
    }
    if (packed.length < offsets[count]) {
      packed = new byte[offsets[count] + offsets[count] / 4];
    }
    for (int item = 0; item < count; item++) {
      int length = offsets[item + 1] - offsets[item];
      if (length > 0) {
        System.arraycopy(bytes, starts[item], packed, offsets[item], length);
      }
    }
    return packed;
  }

  private @Nullable ColumnData wholeDecimals(int width, int count, Buffers buffers) {
    int words = width / Long.BYTES;
    long[] unscaled = new long[words * count];
    for (int item = 0; item < count; item++) {
      if (validity.isNotNull(item)) {
        int length = ends[item] - starts[item];
        if (length > width) {
          return null;
        }
        for (int word = 0; word < words; word++) {
          unscaled[words * item + word] = word(starts[item], length, word);
        }
      }
    }
    return ColumnData.decimals(buffers.of(unscaled, unscaled.length), width);
  }

  /// 64 bits of a big-endian two's-complement integer, counting words from the least significant.
  private long word(int start, int length, int word) {
    long value = length > 0 && bytes[start] < 0 ? -1 : 0;
    int end = length - word * Long.BYTES;
    for (int i = Math.max(0, end - Long.BYTES); i < end; i++) {
      value = value << 8 | (bytes[start + i] & 0xff);
    }
    return value;
  }
}
