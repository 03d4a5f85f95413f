package dev.eddy.expression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Query;
import dev.eddy.Select;
import dev.eddy.Table;
import dev.eddy.TableWriter;
import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import dev.eddy.error.BadQueryException;
import dev.eddy.testkit.GarbageMeter;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Searches for the nearest rows through the API. DuckDB judges the functions' edges, in `fuzz`.
class EmbeddingsTest {
  private static final int ROWS = 600;
  private static final int SIZE = 50;
  private static final List<String> LISTS =
      List.of("fixed", "varying", "rounded", "halves", "doubles");
  private static final float[][] EMBEDDINGS = new float[ROWS + 1][SIZE];
  private static final float[] WANTED = EMBEDDINGS[ROWS];

  @TempDir static Path folder;
  private static Path file;
  private static Eddy eddy;
  private static Table table;

  @BeforeAll
  static void write() {
    Random random = new Random(1);
    for (float[] embedding : EMBEDDINGS) {
      for (int i = 0; i < SIZE; i++) {
        embedding[i] = (float) random.nextGaussian();
      }
    }
    Schema schema =
        Schema.builder()
            .add("fixed", DataType.fixedSizeList(DataType.f32(), SIZE))
            .add("varying", DataType.list(DataType.f32()))
            .add("rounded", DataType.list(DataType.f32()))
            .add("halves", DataType.fixedSizeList(DataType.f16(), SIZE))
            .add("doubles", DataType.list(DataType.f64()))
            .add("id", DataType.i64())
            .build();
    eddy = Eddy.create();
    file = folder.resolve("embeddings.vortex");
    try (TableWriter out = eddy.write(file, schema).open()) {
      for (int row = 0; row < ROWS; row++) {
        for (String column : LISTS) {
          out.beginList(LISTS.indexOf(column));
          for (int i = 0; i < SIZE; i++) {
            out.setDouble(i, stored(column, row, i));
          }
          out.endList();
        }
        out.setLong(LISTS.size(), row).endRow();
      }
      out.commit();
    }
    table = eddy.open(file).index("id");
  }

  @AfterAll
  static void close() {
    eddy.close();
  }

  private static double stored(String column, int row, int i) {
    float value = EMBEDDINGS[row][i];
    return switch (column) {
      case "rounded" -> Math.round(value * 100) / 100f;
      case "halves" -> Float.float16ToFloat(Float.floatToFloat16(value));
      case "doubles" -> value * 1.0000001;
      default -> value;
    };
  }

  private static List<Long> nearest(String column, IntPredicate isCandidate) {
    return IntStream.range(0, ROWS)
        .filter(isCandidate)
        .boxed()
        .sorted(
            Comparator.comparingDouble(row ->
                IntStream.range(0, SIZE)
                    .mapToDouble(i -> Math.pow(stored(column, row, i) - WANTED[i], 2))
                    .sum()))
        .limit(10)
        .map(Long::valueOf)
        .toList();
  }

  private static Query tenNearest(Select select, String column) {
    return select.orderBy("list_distance(" + column + ", ?)").limit(10).prepare();
  }

  private static List<Long> ids(Cursor cursor) {
    List<Long> ids = new ArrayList<>();
    for (cursor.execute(); cursor.next(); ) {
      for (int row = 0; row < cursor.batch().rowCount(); row++) {
        ids.add(cursor.batch().longs(0).get(row));
      }
    }
    return ids;
  }

  @ParameterizedTest
  @ValueSource(strings = {"fixed", "varying", "rounded", "halves", "doubles"})
  void findsTheTenNearestAmongAnyCandidates(String column) {
    try (Query filtered = tenNearest(table.select("id").where("id % ? < 2"), column);
        Query listed = tenNearest(table.select("id").where("id IN ?"), column);
        Query keyed = tenNearest(table.select("id").lookup("id"), column)) {
      Cursor cursor = filtered.cursor().setFloats(1, WANTED);
      for (int step : new int[] {1, 3, 20}) {
        assertThat(ids(cursor.setLong(0, step))).isEqualTo(nearest(column, row -> row % step < 2));
      }
      Cursor byList = listed.cursor().setFloats(1, WANTED);
      Cursor byKeys = keyed.cursor().setFloats(0, WANTED).addKey(ROWS);
      byList.inList(0).clear();
      for (int row = ROWS - 1; row >= 0; row -= 17) {
        byList.inList(0).addLong(row);
        byKeys.addKey(row);
      }
      assertThat(ids(byList))
          .isEqualTo(ids(byKeys))
          .isEqualTo(nearest(column, row -> (ROWS - 1 - row) % 17 == 0));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"fixed", "doubles"})
  void everySetterGivesTheSameList(String column) {
    double[] doubles = IntStream.range(0, SIZE).mapToDouble(i -> WANTED[i]).toArray();
    float[] padded = new float[SIZE + 1];
    System.arraycopy(WANTED, 0, padded, 1, SIZE);
    List<Long> expected = nearest(column, _ -> true);
    try (Query query = tenNearest(table.select("id"), column)) {
      Cursor cursor = query.cursor();
      assertThat(ids(cursor.setFloats(0, EMBEDDINGS[7])).getFirst()).isEqualTo(7);
      assertThat(ids(cursor.setDoubles(0, doubles))).isEqualTo(expected);
      assertThat(ids(cursor.setFloats(0, MemorySegment.ofArray(padded), 4, SIZE)))
          .isEqualTo(expected);
      assertThat(ids(cursor.setDoubles(0, MemorySegment.ofArray(doubles), 0, SIZE)))
          .isEqualTo(expected);
    }
  }

  @Test
  void aRefusedListLeavesTheOldOne() {
    double[] huge = new double[SIZE];
    huge[1] = 1e300;
    try (Query query = tenNearest(table.select("id").where("id >= ?"), "fixed")) {
      Cursor cursor = query.cursor().setLong(0, 0).setFloats(1, WANTED);
      assertThatThrownBy(() -> cursor.setFloats(1, new float[3]))
          .hasMessage("parameter 1 (f32[50], beside fixed) needs 50 values, but was given 3");
      assertThatThrownBy(() -> cursor.setDoubles(1, huge))
          .hasMessageEndingWith("cannot hold 1.0E300");
      assertThatThrownBy(() -> cursor.setDouble(1, 1))
          .hasMessageEndingWith("Use setFloats or setDoubles");
      assertThatThrownBy(() -> cursor.setFloats(0, WANTED)).hasMessageEndingWith("Use setLong");
      assertThat(ids(cursor)).isEqualTo(nearest("fixed", _ -> true));
    }
  }

  @Test
  void aListOfAnotherLengthFailsOnlyIfARowMeetsIt() {
    try (Query query = table.select("id").where("id < ? AND varying <-> ? < 100").prepare()) {
      Cursor cursor = query.cursor().setFloats(1, new float[3]);
      assertThat(ids(cursor.setLong(0, 0))).isEmpty();
      assertThatThrownBy(() -> ids(cursor.setLong(0, 2)))
          .isInstanceOf(BadQueryException.class)
          .hasMessageEndingWith("have 50 and 3 elements");
      assertThat(ids(cursor.setNull(1))).isEmpty();
      assertThat(ids(cursor.setFloats(1, WANTED))).containsExactly(0L, 1L);
    }
  }

  @Test
  void aWarmSearchMakesNoGarbage() {
    String order = "(fixed <-> ?) + (halves <=> ?::DOUBLE[50]) + list_dot_product(varying, %s)";
    try (Eddy scalar = Eddy.builder().simd(false).build()) {
      Cursor cursor =
          scalar
              .open(file)
              .select("id")
              .where("id % 20 = 0")
              .orderBy(order.formatted(Arrays.toString(WANTED)))
              .limit(10)
              .prepare()
              .cursor();
      MemorySegment segment = MemorySegment.ofArray(WANTED);
      int[] turn = {0};
      GarbageMeter.THIS_THREAD.assertNoGarbage(
          "a search",
          GarbageMeter.Run.SHORT,
          () -> {
            cursor
                .setFloats(0, EMBEDDINGS[turn[0]++ % ROWS])
                .setFloats(1, segment, 0, SIZE)
                .execute();
            while (cursor.next()) {}
          });
    }
  }
}
