package dev.eddy.format;

import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Internals;
import dev.eddy.Query;
import dev.eddy.Table;
import dev.eddy.data.DataType;
import dev.eddy.error.UnsupportedException;
import dev.eddy.io.verify.Verifier;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import dev.eddy.testkit.arrays.Cascade;
import dev.eddy.testkit.arrays.Question;
import dev.eddy.testkit.arrays.Values;
import dev.eddy.testkit.tables.LayoutTree;
import dev.eddy.testkit.tables.RandomLayouts;
import dev.eddy.testkit.tables.Results;
import java.lang.foreign.MemorySegment;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

/// Whatever the tree of layouts and encodings, a file reads as the values it was built from: in
/// full, by row range, by take and under filters.
class LayoutProperties {
  private final Set<String> plans = new HashSet<>();

  @Example
  void everyLayoutReadsAsItsValues() {
    LongStream.range(0, 150).forEach(this::check);
    assertThat(plans).contains("Concat", "Pack", "ListPack", "Take", "Zoned:");
  }

  @net.jqwik.api.Tag("slow")
  @Property(seed = "1", tries = 800, shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
  void soDoMoreFiles(@ForAll long seed) {
    check(seed);
  }

  private void check(long seed) {
    Random random = new Random(new SplittableRandom(seed).nextLong());
    Type any = Values.type(random, 2);
    Type type = random.nextInt(3) == 0 ? Type.list(any).withNullability(random.nextBoolean()) : any;
    List<Object> values = comparable(type, Values.column(type, random.nextInt(120), random));
    LayoutTree column =
        new RandomLayouts(random, new Cascade(random, random.nextInt(2))).of(type, values, 3);
    boolean bare = type.shape() != Shape.STRUCT && random.nextInt(4) == 0;
    byte[] file =
        bare
            ? column.file(type)
            : LayoutTree.struct(column).file(Values.struct(List.of("value"), type));
    Eddy.Builder options =
        Eddy.builder()
            .memoryLimit(16 << 20)
            .cacheLimit(random.nextBoolean() ? 0 : 1 << 20)
            .batchRows(Values.pick(List.of(1, 7, 4096), random))
            .splitRows(Values.pick(List.of(0, 0, 16), random))
            .denseThreshold(random.nextDouble());
    try (Eddy eddy = options.build()) {
      Table table = eddy.open(MemorySegment.ofArray(file));
      check(table, type, values, random);
      verify(table);
    } catch (RuntimeException | AssertionError e) {
      throw new AssertionError("seed " + seed + ", " + type + " as " + column, e);
    }
  }

  private static void verify(Table table) {
    try {
      assertThat(Verifier.verify(Internals.file(table)).problems()).isEmpty();
    } catch (UnsupportedException e) {
      assertThat(e).hasMessageContaining("cannot verify a dictionary");
    }
  }

  /// An f16 is read as a float, which need not keep the bits of a NaN.
  private static List<Object> comparable(Type type, List<?> values) {
    return values.stream().map(value -> comparable(type, value)).toList();
  }

  private static Object comparable(Type type, Object value) {
    if (value instanceof List<?> parts) {
      return type.shape() == Shape.STRUCT
          ? IntStream.range(0, parts.size())
              .mapToObj(i -> comparable(type.fields().type(i), (Object) parts.get(i)))
              .toList()
          : comparable(type.element(), parts);
    }
    boolean halfNan =
        type.kind() == DataType.Kind.F16
            && value instanceof Long bits
            && Double.isNaN(Values.floatValue(type, bits));
    return halfNan ? (Object) 0x7E00L : value;
  }

  private void check(Table table, Type type, List<Object> values, Random random) {
    assertThat(table.schema().name(0)).isEqualTo("value");
    assertThat(table.schema().type(0)).hasToString(type.toString());
    Cursor cursor = table.select().prepare().cursor();
    assertThat(Results.values(cursor.execute())).isEqualTo(values);
    int begin = random.nextInt(values.size() + 1);
    int end = random.nextInt(begin, values.size() + 1);
    assertThat(Results.values(cursor.execute(begin, end))).isEqualTo(values.subList(begin, end));
    if (!values.isEmpty()) {
      long[] rows = random.longs(random.nextInt(40), 0, values.size()).toArray();
      assertThat(Results.values(cursor.take(rows, rows.length)))
          .isEqualTo(LongStream.of(rows).mapToObj(row -> values.get((int) row)).toList());
    }
    checkFilter(table, "value IS NULL", values, Objects::isNull);
    checkFilter(table, "value IS NOT NULL", values, Objects::nonNull);
    if (type.isInteger() && begin < values.size() && values.get(begin) instanceof Long pivot) {
      String literal = type.isUnsigned() ? Long.toUnsignedString(pivot) : pivot.toString();
      checkFilter(
          table,
          "value < " + literal,
          values,
          value -> value != null && Question.order(type).compare(value, pivot) < 0);
    }
  }

  private void checkFilter(
      Table table,
      String condition,
      List<Object> values,
      java.util.function.Predicate<Object> passes) {
    Query query = table.select().where(condition).prepare();
    plans.addAll(List.of(query.explain().split("\\s+")));
    assertThat(Results.values(query.cursor().execute()))
        .as(condition)
        .isEqualTo(values.stream().filter(passes).toList());
  }
}
