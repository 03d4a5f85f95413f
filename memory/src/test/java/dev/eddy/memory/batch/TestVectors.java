package dev.eddy.memory.batch;

import dev.eddy.data.Column;
import dev.eddy.data.DataType;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Spans;
import dev.eddy.memory.type.Fields;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.Views;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/// Makes random flat vectors, with garbage under their nulls, and reads columns back as objects.
///
/// A value is null, a Boolean, a Long of raw bits, a BigInteger for a decimal, a hexadecimal String
/// for bytes, or a List.
public final class TestVectors {
  private TestVectors() {}

  public static Type type(Random random, int depth) {
    List<Type> leaves =
        List.of(
            Type.NULL,
            Type.BOOL,
            Type.U8,
            Type.I16,
            Type.U32,
            Type.I64,
            Type.F16,
            Type.F32,
            Type.F64,
            Type.BINARY,
            Type.UTF8,
            Type.DATE,
            Type.decimal(9, 2),
            Type.decimal(30, 2),
            Type.decimal(60, -1));
    Type type =
        switch (depth == 0 ? -1 : random.nextInt(8)) {
          case 0 -> Type.list(type(random, depth - 1));
          case 1 -> Type.fixedSizeList(type(random, depth - 1), random.nextInt(3));
          case 2 -> Type.map(Type.UTF8, type(random, depth - 1));
          case 3 ->
              Type.struct(
                  new Fields(
                      List.of("a", "b"),
                      List.of(type(random, depth - 1), type(random, depth - 1))));
          default -> leaves.get(random.nextInt(leaves.size()));
        };
    return type.withNullability(random.nextBoolean());
  }

  /// Fills `values` with what the returned vector holds.
  public static Vector vector(
      Type type, int count, Random random, List<Object> values, Scratch scratch) {
    Vector vector = new Vector().reset(type, count);
    switch (type.shape()) {
      case NULLS -> values.addAll(Collections.nCopies(count, null));
      case BITS -> {
        vector.setBits(mask(count, random, scratch));
        IntStream.range(0, count).forEach(row -> values.add(vector.bits().get(row)));
      }
      case FIXED -> numbers(vector, random, values);
      case VIEWS -> strings(vector, random, values);
      case STRUCT -> structs(vector, random, values, scratch);
      case LIST, FIXED_LIST -> lists(vector, random, values, scratch);
    }
    if (type.shape() == Shape.NULLS) {
      vector.setValidity(scratch.mask(count).fill(false));
    } else if (type.isNullable() && random.nextInt(4) > 0) {
      vector.addNulls(mask(count, random, scratch), scratch);
    }
    IntStream.range(0, count).filter(vector::isNull).forEach(row -> values.set(row, null));
    return vector;
  }

  private static Mask mask(int count, Random random, Scratch scratch) {
    Mask mask = scratch.mask(count);
    IntStream.range(0, count).forEach(row -> mask.put(row, random.nextInt(3) > 0));
    return mask;
  }

  private static void numbers(Vector vector, Random random, List<Object> values) {
    Type type = vector.type();
    byte[] all = new byte[vector.length() * type.width()];
    random.nextBytes(all);
    for (int at = 0; at < all.length; at += type.width()) {
      byte[] bigEndian = new byte[type.width()];
      // Clearing an exponent bit keeps out NaNs, whose bits need not survive a conversion.
      all[at + type.width() - 1] &= (byte) (type.isFloat() ? 0xBF : 0xFF);
      for (int i = 0; i < bigEndian.length; i++) {
        bigEndian[i] = all[at + bigEndian.length - 1 - i];
      }
      BigInteger value =
          type.isUnsigned() ? new BigInteger(1, bigEndian) : new BigInteger(bigEndian);
      values.add(type.kind() == DataType.Kind.DECIMAL ? value : (Object) value.longValue());
    }
    vector.setData(Spans.of(all));
  }

  private static void strings(Vector vector, Random random, List<Object> values) {
    vector.setData(Spans.zeros(16L * vector.length()));
    for (int row = 0; row < vector.length(); row++) {
      byte[] bytes = new byte[random.nextInt(20)];
      random.nextBytes(bytes);
      values.add(HexFormat.of().formatHex(bytes));
      Views.set(
          vector.data(), row, vector.addBuffer(Spans.of(bytes)).buffer(row), row, 0, bytes.length);
    }
  }

  private static void structs(Vector vector, Random random, List<Object> values, Scratch scratch) {
    List<List<Object>> fields = new ArrayList<>();
    for (Type field : vector.type().fields().types()) {
      fields.add(new ArrayList<>());
      vector.addChild(vector(field, vector.length(), random, fields.getLast(), scratch));
    }
    IntStream.range(0, vector.length())
        .forEach(row -> values.add(fields.stream().map(field -> field.get(row)).toList()));
  }

  private static void lists(Vector vector, Random random, List<Object> values, Scratch scratch) {
    int count = vector.length();
    boolean fixed = vector.type().shape() == Shape.FIXED_LIST;
    int total = fixed ? count * vector.type().listSize() : random.nextInt(20);
    List<Object> elements = new ArrayList<>();
    vector.addChild(vector(vector.type().element(), total, random, elements, scratch));
    vector.setData(Spans.zeros(4L * count)).setSizes(Spans.zeros(4L * count));
    for (int row = 0, end = 0; row < count; row++) {
      int start = fixed || random.nextBoolean() ? end : random.nextInt(total + 1);
      end =
          start
              + (fixed ? vector.type().listSize() : random.nextInt(Math.min(total - start, 4) + 1));
      vector.data().setInt(4L * row, start);
      vector.sizes().setInt(4L * row, end - start);
      values.add(elements.subList(start, end));
    }
  }

  public static List<Object> read(Column column, int from, int count) {
    return IntStream.range(from, from + count).mapToObj(row -> read(column, row)).toList();
  }

  private static Object read(Column column, int row) {
    if (column.isNull(row)) {
      return null;
    }
    return switch (column.type().kind()) {
      case BOOL -> column.asBooleans().get(row);
      case F16 -> (long) Float.floatToFloat16(column.asFloats().get(row));
      case F32 -> (long) Float.floatToRawIntBits(column.asFloats().get(row));
      case F64 -> Double.doubleToRawLongBits(column.asDoubles().get(row));
      case DECIMAL -> column.asDecimals().getBigDecimal(row).unscaledValue();
      case UTF8, BINARY -> HexFormat.of().formatHex(column.asBinaries().getBytes(row));
      case STRUCT ->
          Arrays.asList(
              read(column.asStructs().column(0), row), read(column.asStructs().column(1), row));
      case LIST, FIXED_SIZE_LIST, MAP ->
          read(
              column.asLists().elements(),
              column.asLists().offset(row),
              column.asLists().length(row));
      default -> column.asLongs().get(row);
    };
  }
}
