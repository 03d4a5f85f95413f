package dev.eddy.testkit.write;

import dev.eddy.ColumnData;
import dev.eddy.TableWriter;
import dev.eddy.data.DataType;
import dev.eddy.data.DataType.Kind;
import dev.eddy.data.Schema;
import java.io.ByteArrayOutputStream;
import java.lang.foreign.MemorySegment;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.IntStream;

/// Writes the objects of a [RandomTable], by rows or by columns.
public final class ObjectWriter {
  private ObjectWriter() {}

  /// Switches at random between the two.
  public static void write(RandomTable table, TableWriter writer, Random random) {
    Schema schema = table.schema();
    for (int from = 0, to; from < table.rowCount(); from = to) {
      to = random.nextBoolean() ? table.rowCount() : random.nextInt(from, table.rowCount() + 1);
      if (random.nextBoolean()) {
        ColumnData[] columns = new ColumnData[schema.size()];
        for (int i = 0; i < columns.length; i++) {
          columns[i] = column(schema.type(i), table.columns().get(i).subList(from, to), random);
        }
        writer.append(to - from, columns);
        continue;
      }
      for (int row = from; row < to; row++) {
        for (int i = schema.size() - 1; i >= 0; i--) {
          set(writer, i, schema.type(i), table.columns().get(i).get(row));
        }
        writer.endRow();
      }
    }
  }

  private static void set(TableWriter writer, int index, DataType type, Object value) {
    if (value == null) {
      writer.setNull(index);
      return;
    }
    switch (type.kind()) {
      case BOOL -> writer.setBoolean(index, (Boolean) value);
      case F16, F32, F64 -> writer.setDouble(index, RandomValues.toDouble(type, (Long) value));
      case DECIMAL -> writer.setDecimal(index, new BigDecimal((BigInteger) value, type.scale()));
      case DATE -> writer.setDate(index, type.unit().toDays((Long) value));
      case TIME -> writer.setTime(index, (Long) value, type.unit());
      case TIMESTAMP -> writer.setTimestamp(index, (Long) value, type.unit());
      case UTF8 -> writer.setString(index, new String(bytes(value), StandardCharsets.UTF_8));
      case BINARY, UUID -> writer.setBytes(index, bytes(value));
      case STRUCT -> {
        writer.beginStruct(index);
        for (int i = 0; i < type.fields().size(); i++) {
          set(writer, i, type.fields().type(i), ((List<?>) value).get(i));
        }
        writer.endStruct();
      }
      case LIST, FIXED_SIZE_LIST, MAP -> {
        writer.beginList(index);
        for (int i = 0; i < ((List<?>) value).size(); i++) {
          set(writer, i, type.element(), ((List<?>) value).get(i));
        }
        writer.endList();
      }
      default -> writer.setLong(index, (Long) value);
    }
  }

  public static byte[] bytes(Object hexadecimal) {
    return HexFormat.of().parseHex((String) hexadecimal);
  }

  /// Stands for what lies under a null parent: rubbish that is marked as valid.
  private static final Object RUBBISH = new Object();

  private static boolean isAbsent(Object value) {
    return value == null || value == RUBBISH;
  }

  private static ColumnData column(DataType type, List<?> values, Random random) {
    ColumnData data =
        switch (type.kind()) {
          case NULL -> ColumnData.values(MemorySegment.NULL);
          case BOOL -> ColumnData.values(bitmap(values, value -> !Boolean.FALSE.equals(value)));
          case UTF8, BINARY -> {
            List<byte[]> strings =
                values.stream()
                    .map(value -> bytes(isAbsent(value) ? "ffc0".repeat(random.nextInt(9)) : value))
                    .toList();
            ByteArrayOutputStream joined = new ByteArrayOutputStream();
            strings.forEach(joined::writeBytes);
            yield ColumnData.strings(
                offsets(strings.stream().mapToInt(string -> string.length)),
                MemorySegment.ofArray(joined.toByteArray()));
          }
          case STRUCT ->
              ColumnData.structs(
                  IntStream.range(0, type.fields().size())
                      .mapToObj(i ->
                          column(
                              type.fields().type(i),
                              values.stream()
                                  .map(
                                      value -> isAbsent(value) ? RUBBISH : ((List<?>) value).get(i))
                                  .toList(),
                              random))
                      .toArray(ColumnData[]::new));
          case LIST, FIXED_SIZE_LIST, MAP -> lists(type, values, random);
          case DECIMAL -> {
            int width = Math.max(RandomValues.width(type), 8 << random.nextInt(3));
            yield ColumnData.decimals(fixed(width, values, random), width);
          }
          default -> ColumnData.values(fixed(RandomValues.width(type), values, random));
        };
    return values.stream().allMatch(Objects::nonNull)
        ? data
        : data.withValidity(bitmap(values, Objects::nonNull));
  }

  private static ColumnData lists(DataType type, List<?> values, Random random) {
    List<Object> all = new ArrayList<>();
    int[] sizes = new int[values.size()];
    for (int row = 0; row < sizes.length; row++) {
      List<?> list =
          isAbsent(values.get(row))
              ? Collections.nCopies(
                  type.kind() == Kind.FIXED_SIZE_LIST ? type.listSize() : random.nextInt(2),
                  RUBBISH)
              : (List<?>) values.get(row);
      all.addAll(list);
      sizes[row] = list.size();
    }
    ColumnData elements = column(type.element(), all, random);
    return type.kind() == Kind.FIXED_SIZE_LIST
        ? ColumnData.fixedSizeLists(elements)
        : ColumnData.lists(offsets(IntStream.of(sizes)), elements);
  }

  private static MemorySegment fixed(int width, List<?> values, Random random) {
    byte[] bytes = new byte[width * values.size()];
    random.nextBytes(bytes);
    for (int row = 0; row < values.size(); row++) {
      Object value = values.get(row);
      for (int i = 0; i < width && !isAbsent(value); i++) {
        bytes[row * width + i] =
            switch (value) {
              case Long number -> (byte) (number >> (8 * i));
              case BigInteger number -> number.shiftRight(8 * i).byteValue();
              default -> (byte) HexFormat.fromHexDigits((String) value, 2 * i, 2 * i + 2);
            };
      }
    }
    return MemorySegment.ofArray(bytes);
  }

  private static MemorySegment offsets(IntStream sizes) {
    int[] offsets = IntStream.concat(IntStream.of(0), sizes).toArray();
    for (int i = 1; i < offsets.length; i++) {
      offsets[i] += offsets[i - 1];
    }
    return MemorySegment.ofArray(offsets);
  }

  private static MemorySegment bitmap(List<?> values, Function<Object, Boolean> test) {
    long[] words = new long[(values.size() + 63) / 64];
    for (int row = 0; row < values.size(); row++) {
      words[row / 64] |= test.apply(values.get(row)) ? 1L << row : 0;
    }
    return MemorySegment.ofArray(words);
  }
}
