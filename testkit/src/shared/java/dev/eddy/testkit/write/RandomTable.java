package dev.eddy.testkit.write;

import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// A random schema and its rows, as plain objects: a `Boolean`; a `Long` for an integer, a time or
/// a float's bits; a `BigInteger` for an unscaled decimal; hexadecimal text for bytes; a `List` for
/// a list, a map or a struct. Column 0 is the row's number.
public record RandomTable(Schema schema, List<List<Object>> columns) {
  private static final List<DataType> SCALARS =
      List.of(
          DataType.nullType(),
          DataType.bool(),
          DataType.u8(),
          DataType.u16(),
          DataType.u32(),
          DataType.u64(),
          DataType.i8(),
          DataType.i16(),
          DataType.i32(),
          DataType.i64(),
          DataType.f16(),
          DataType.f32(),
          DataType.f64(),
          DataType.f64(),
          DataType.utf8(),
          DataType.utf8(),
          DataType.utf8(),
          DataType.utf8(),
          DataType.binary(),
          DataType.binary(),
          DataType.uuid(),
          DataType.decimal(2, 1),
          DataType.decimal(15, 2),
          DataType.decimal(18, -2),
          DataType.decimal(38, 10),
          DataType.decimal(76, 0),
          DataType.date(),
          DataType.date(TimeUnit.MILLISECONDS),
          DataType.time(TimeUnit.SECONDS),
          DataType.time(TimeUnit.NANOSECONDS),
          DataType.timestamp(TimeUnit.SECONDS),
          DataType.timestamp(TimeUnit.MICROSECONDS, "UTC"),
          DataType.timestamp(TimeUnit.NANOSECONDS, "Europe/Paris"));
  private static final List<String> NAMES = List.of("", "a b", "a.b", "é", "x", "y", "z", "w");
  private static final int[] ROW_COUNTS = {
    0, 1, 2, 3, 64, 200, 1023, 1024, 1025, 2048, 3000, 5000, 9000
  };

  public static RandomTable of(Random random) {
    return of(random, ROW_COUNTS[random.nextInt(ROW_COUNTS.length)]);
  }

  public static RandomTable of(Random random, int rows) {
    return of(random, rows, () -> type(random, 0, false));
  }

  /// Every column but the first is or holds a map. The reference's Java binding opens no such file.
  public static RandomTable ofMaps(Random random) {
    return of(
        random,
        ROW_COUNTS[random.nextInt(ROW_COUNTS.length)],
        () ->
            Stream.generate(() -> type(random, 0, true))
                .filter(type -> type.toString().contains("map<"))
                .findFirst()
                .orElseThrow());
  }

  private static RandomTable of(Random random, int rows, Supplier<DataType> types) {
    Schema.Builder schema = Schema.builder().add("row", DataType.i64());
    List<List<Object>> columns = new ArrayList<>();
    columns.add(IntStream.range(0, rows).mapToObj(row -> (Object) (long) row).toList());
    for (String name : NAMES.subList(0, 1 + random.nextInt(NAMES.size()))) {
      DataType type = types.get();
      schema.add(name, type);
      List<Object> values = new ArrayList<>();
      // The data changes its character along the way, as real columns do.
      while (values.size() < rows) {
        Stream.generate(values(type, random))
            .limit(
                random.nextInt(3) > 0
                    ? rows - values.size()
                    : 1 + random.nextInt(rows - values.size()))
            .forEach(values::add);
      }
      columns.add(values);
    }
    return new RandomTable(schema.build(), columns);
  }

  public int rowCount() {
    return columns.getFirst().size();
  }

  private static DataType type(Random random, int depth, boolean maps) {
    DataType type =
        switch (depth == 3 ? 3 : random.nextInt(depth == 0 ? 16 : 9)) {
          case 0 -> DataType.list(type(random, depth + 1, maps));
          case 1 -> DataType.fixedSizeList(type(random, depth + 1, maps), 1 + random.nextInt(3));
          case 2 -> {
            Schema.Builder fields = Schema.builder();
            NAMES
                .subList(0, 1 + random.nextInt(3))
                .forEach(name -> fields.add(name, type(random, depth + 1, maps)));
            yield DataType.struct(fields.build());
          }
          case 4 -> maps ? map(random, depth) : scalar(random);
          default -> scalar(random);
        };
    return random.nextBoolean() ? type.nullable() : type;
  }

  private static DataType scalar(Random random) {
    return SCALARS.get(random.nextInt(SCALARS.size()));
  }

  private static DataType map(Random random, int depth) {
    DataType key = type(random, depth + 1, true);
    return key.isNullable() ? map(random, depth) : DataType.map(key, type(random, depth + 1, true));
  }

  private static Supplier<Object> values(DataType type, Random random) {
    Supplier<Object> present =
        repeating(RandomValues.of(type, random, element -> values(element, random)), random);
    double nulls =
        type.isNullable() ? new double[] {0, 0, 0.001, 0.2, 0.2, 0.97, 1}[random.nextInt(7)] : 0;
    Supplier<Object> isNull = () -> random.nextDouble() < nulls;
    Supplier<Object> pattern = random.nextInt(4) == 0 ? runs(isNull, 3000, random) : isNull;
    return () -> (Boolean) pattern.get() ? null : present.get();
  }

  /// The same values, as they are, or few of them, or in runs, or nearly all one.
  private static Supplier<Object> repeating(Supplier<Object> fresh, Random random) {
    int choice = random.nextInt(9);
    if (choice > 4) {
      return fresh;
    }
    List<Object> few =
        Stream.generate(fresh).limit(new int[] {1, 2, 7, 60, 300}[random.nextInt(5)]).toList();
    Supplier<Object> picked = () -> few.get(random.nextInt(few.size()));
    return switch (choice) {
      case 0, 1 -> picked;
      case 2 -> runs(picked, 40, random);
      case 3 -> runs(fresh, random.nextBoolean() ? 8 : 1500, random);
      default -> () -> random.nextInt(50) == 0 ? fresh.get() : few.getFirst();
    };
  }

  private static Supplier<Object> runs(Supplier<Object> fresh, int length, Random random) {
    Object[] last = {fresh.get()};
    return () -> {
      last[0] = random.nextInt(length) == 0 ? fresh.get() : last[0];
      return last[0];
    };
  }
}
