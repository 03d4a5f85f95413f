package dev.eddy.exec;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.eddy.memory.Mask;
import dev.eddy.memory.Span;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.memory.type.Fields;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.Views;
import dev.eddy.plan.term.Term;
import dev.eddy.testkit.arrays.Values;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/// Rows as lists of the plain objects of [Values], to and from chunks, for tests of operators'
/// state.
public final class PlainRows {
  public static final Type LONG = Type.I64.nullable();
  public static final Type DOUBLE = Type.F64.nullable();
  public static final Type DECIMAL = Type.decimal(30, 0).nullable();
  public static final Type BYTES = Type.BINARY.nullable();
  public static final Type NESTED =
      Type.list(Type.struct(new Fields(List.of("n", "s"), List.of(LONG, BYTES)))).nullable();

  /// The types that can be keys.
  public static final List<Type> KEY_TYPES = List.of(LONG, DOUBLE, DECIMAL, BYTES);

  private PlainRows() {}

  public static List<Term.Column> columns(List<Type> types) {
    return IntStream.range(0, types.size())
        .mapToObj(i -> new Term.Column(i, types.get(i), "c" + i, false))
        .toList();
  }

  /// One of about `range` values, or now and then null. Doubles are whole, so their sums are exact.
  public static Object value(Type type, int range, Random random) {
    if (random.nextInt(20) == 0) {
      return null;
    }
    long number = random.nextInt(range) - range / 2;
    if (type.equals(NESTED)) {
      return IntStream.range(0, random.nextInt(3))
          .mapToObj(_ -> Arrays.asList(value(LONG, range, random), value(BYTES, range, random)))
          .toList();
    }
    if (type.equals(BYTES)) {
      return "x".repeat(number % 5000 == 4999 ? 300_000 : Math.floorMod(number, 3) * 7) + number;
    }
    if (type.equals(DECIMAL)) {
      return BigInteger.valueOf(number).shiftLeft(number % 2 == 0 ? 0 : 64);
    }
    return type.equals(DOUBLE) ? Double.doubleToLongBits((double) number) : number;
  }

  /// The order of values that are not null.
  public static Comparator<Object> order(Type type) {
    if (type.equals(BYTES)) {
      return Comparator.comparing(value -> (String) value);
    }
    if (type.equals(DECIMAL)) {
      return Comparator.comparing(value -> (BigInteger) value);
    }
    return type.equals(DOUBLE)
        ? Comparator.comparingDouble(value -> Double.longBitsToDouble((Long) value))
        : Comparator.comparingLong(value -> (Long) value);
  }

  /// Rows `from` to `to`, in scratch.
  public static Chunk chunk(
      List<Term.Column> columns, List<List<Object>> rows, int from, int to, Scratch scratch) {
    Chunk chunk = new Chunk(columns.size());
    for (int i = 0; i < columns.size(); i++) {
      chunk.setColumn(i, vector(columns.get(i).type(), field(rows.subList(from, to), i), scratch));
    }
    chunk.setRows(to - from, from, null);
    return chunk;
  }

  private static List<Object> field(List<?> rows, int index) {
    return rows.stream().<Object>map(row -> ((List<?>) row).get(index)).toList();
  }

  private static Vector vector(Type type, List<Object> values, Scratch scratch) {
    int count = values.size();
    Vector vector = scratch.fixed(type, count);
    vector.data().fill(0, vector.data().length(), 0);
    switch (type.shape()) {
      case STRUCT -> {
        for (int i = 0; i < type.fields().size(); i++) {
          vector.addChild(vector(type.fields().type(i), field(values, i), scratch));
        }
      }
      case LIST -> {
        vector.setData(scratch.allocate(4L * count)).setSizes(scratch.allocate(4L * count));
        List<Object> elements = new ArrayList<>();
        for (int row = 0; row < count; row++) {
          List<?> list = values.get(row) instanceof List<?> given ? given : List.of();
          vector.data().setInt(4L * row, elements.size());
          vector.sizes().setInt(4L * row, list.size());
          elements.addAll(list);
        }
        vector.addChild(vector(type.element(), elements, scratch));
      }
      default ->
          IntStream.range(0, count).forEach(row -> set(vector, row, values.get(row), scratch));
    }
    Mask valid = scratch.mask(count);
    IntStream.range(0, count).forEach(row -> valid.put(row, values.get(row) != null));
    return vector.setValidity(valid.count() < count ? valid : null);
  }

  private static void set(Vector vector, int row, Object value, Scratch scratch) {
    if (value instanceof Long number) {
      vector.data().setLong(8L * row, number);
    } else if (value instanceof BigInteger number) {
      vector.data().setLong(16L * row, number.longValue());
      vector.data().setLong(16L * row + 8, number.shiftRight(64).longValue());
    } else if (value instanceof String text) {
      Span bytes = scratch.allocate(text.length());
      bytes.copyFrom(0, text.getBytes(ISO_8859_1), 0, text.length());
      Views.set(vector.data(), row, bytes, vector.bufferCount(), 0, text.length());
      vector.addBuffer(bytes);
    }
  }

  /// The first `count` rows of a chunk.
  public static List<List<Object>> rows(Chunk chunk, int count) {
    List<List<Object>> columns =
        IntStream.range(0, chunk.columnCount())
            .mapToObj(i -> Values.of(chunk.column(i), chunk.column(i).type()))
            .toList();
    return IntStream.range(0, count).mapToObj(row -> field(columns, row)).toList();
  }
}
