package dev.eddy.format;

import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Table;
import dev.eddy.memory.type.Type;
import dev.eddy.testkit.GarbageMeter;
import dev.eddy.testkit.GarbageMeter.Run;
import dev.eddy.testkit.arrays.Cascade;
import dev.eddy.testkit.arrays.Values;
import dev.eddy.testkit.tables.LayoutTree;
import dev.eddy.testkit.tables.RandomLayouts;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/// Once warm, no encoding or layout allocates, whether it is scanned, filtered or taken from.
class NoGarbageTest {
  private static final int ROWS = 300;
  private static final long[] TAKEN = {250, 3, 3, 100};

  private final Random random = new Random(1);

  static Stream<Object[]> encodings() {
    return Stream.of(
        new Object[] {"vortex.varbin", Type.UTF8, "x = 'ab'"},
        new Object[] {"vortex.onpair", Type.UTF8, "x LIKE '%ab%' OR x = 'b'"},
        new Object[] {"vortex.fsst", Type.UTF8, "x LIKE '%ab%'"},
        new Object[] {"vortex.bytebool", Type.BOOL, "x"},
        new Object[] {"vortex.chunked", Type.list(Type.UTF8), "x IS NOT NULL"},
        new Object[] {"fastlanes.delta", Type.I32, "x > 0"},
        new Object[] {"vortex.patched", Type.F64, "x > 0"},
        new Object[] {"vortex.map", Type.map(Type.UTF8, Type.I64), "x IS NOT NULL"},
        new Object[] {"vortex.variant", Type.VARIANT, "CAST(x AS VARCHAR) LIKE '%a%'"},
        new Object[] {"vortex.parquet.variant", Type.VARIANT, "x IS NOT NULL"},
        new Object[] {"vortex.sparse", Type.VARIANT, "x IS NOT NULL"});
  }

  @ParameterizedTest
  @MethodSource("encodings")
  void encoding(String id, Type plain, String filter) {
    Type type = plain.nullable();
    for (int round = 0; round < 3; round++) {
      List<Object> values = column(type);
      assertNoGarbage(
          type, LayoutTree.flat(ROWS, new Cascade(random, 1).encodeAs(id, type, values)), filter);
    }
  }

  @Test
  void listLayout() {
    Type type = Type.list(Type.list(Type.UTF8)).nullable();
    for (int round = 0; round < 3; round++) {
      assertNoGarbage(
          type,
          new RandomLayouts(random, new Cascade(random, 1)).list(type, column(type), 2),
          "x IS NOT NULL");
    }
  }

  private List<Object> column(Type type) {
    Supplier<Object> source = Values.source(type, random);
    return Stream.generate(() -> random.nextInt(8) == 0 ? null : source.get()).limit(ROWS).toList();
  }

  private static void assertNoGarbage(Type type, LayoutTree column, String filter) {
    try (Eddy eddy = Eddy.builder().simd(false).cacheLimit(0).build()) {
      Table table = eddy.open(MemorySegment.ofArray(SampleFiles.file(type, column)));
      Cursor all = table.select().prepare().cursor();
      Cursor filtered = table.select().where(filter).prepare().cursor();
      long[] rows = new long[1];
      GarbageMeter.THIS_THREAD.assertNoGarbage(
          column.toString(),
          Run.MEDIUM,
          () ->
              rows[0] =
                  drain(all.execute())
                      + drain(all.take(TAKEN, TAKEN.length))
                      + drain(filtered.execute()));
      assertThat(rows[0]).isGreaterThanOrEqualTo(ROWS + TAKEN.length);
    }
  }

  private static long drain(Cursor cursor) {
    long rows = 0;
    while (cursor.next()) {
      rows += cursor.batch().rowCount();
    }
    return rows;
  }
}
