package dev.eddy.executor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.eddy.Eddy;
import dev.eddy.Select;
import dev.eddy.Table;
import dev.eddy.TableWriter;
import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import dev.eddy.error.LimitReachedException;
import dev.eddy.testkit.tables.NormalForm;
import java.io.ByteArrayOutputStream;
import java.lang.foreign.MemorySegment;
import java.nio.channels.Channels;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Aggregates work on runs, constants and codes as they are, and around rows that a filter dropped.
class UnexpandedAggregateTest {
  private static final int ROWS = 128 * 1024;
  private static final byte[] FILE = write();

  private static long run(int row) {
    return row / 1000 * 7919L % 5;
  }

  private static long level(int row) {
    return row / 700 * 104_729L % 1009 - 500;
  }

  private static long noise(int row) {
    return Trades.noise(row) >>> 58;
  }

  /// Only rows whose noise is 0 have the last of these.
  private static String kind(int row) {
    return noise(row) == 0 ? "dropped" : "kind " + noise(row) % 3;
  }

  private static byte[] write() {
    Schema schema =
        Schema.builder()
            .add("run", DataType.i64())
            .add("level", DataType.i64())
            .add("same", DataType.i64())
            .add("noise", DataType.i64())
            .add("kind", DataType.utf8())
            .build();
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (Eddy eddy = Eddy.create();
        TableWriter writer = eddy.write(Channels.newChannel(bytes), schema).open()) {
      for (int row = 0; row < ROWS; row++) {
        writer.setLong(0, run(row)).setLong(1, level(row)).setLong(2, Long.MIN_VALUE / ROWS);
        writer.setLong(3, noise(row)).setString(4, kind(row)).endRow();
      }
      writer.commit();
    }
    return bytes.toByteArray();
  }

  private static List<String> rows(Eddy.Builder engine, Function<Table, Select> query) {
    try (Eddy eddy = engine.simd(false).build()) {
      Table table = eddy.open(MemorySegment.ofArray(FILE));
      return NormalForm.rows(query.apply(table).prepare().cursor().execute());
    }
  }

  /// The rows of each group, in the order first seen.
  private static <K> Map<K, List<Integer>> groups(IntPredicate filter, Function<Integer, K> key) {
    return IntStream.range(0, ROWS)
        .filter(filter)
        .boxed()
        .collect(Collectors.groupingBy(key, LinkedHashMap::new, Collectors.toList()));
  }

  @Test
  void runsAndConstantsAreAggregatedInLessMemoryThanOneExpandedBatch() {
    Eddy.Builder engine = Eddy.builder().batchRows(ROWS).memoryLimit(8L * ROWS);
    List<String> expected = new ArrayList<>();
    groups(_ -> true, UnexpandedAggregateTest::run)
        .forEach((key, rows) ->
            expected.add(
                "{\"run\":%d,\"a\":%d,\"b\":%d,\"c\":%d,\"d\":%d}"
                    .formatted(
                        key,
                        rows.stream().mapToLong(UnexpandedAggregateTest::level).sum(),
                        Long.MIN_VALUE / ROWS * rows.size(),
                        level(rows.getLast()),
                        rows.stream().map(UnexpandedAggregateTest::level).distinct().count())));

    assertThat(
            rows(
                engine,
                table ->
                    table
                        .select(
                            "run",
                            "sum(level) AS a",
                            "sum(same) AS b",
                            "last(level) AS c",
                            "count(DISTINCT level) AS d")
                        .groupBy("run")))
        .isEqualTo(expected);
    assertThatThrownBy(() -> rows(engine, table -> table.select("level")))
        .isInstanceOf(LimitReachedException.class);
  }

  @ParameterizedTest
  @ValueSource(strings = {"kind", "run", "noise % 2"})
  void aFewDroppedRowsStartNoGroupAddNothingAndRaiseNoError(String key) {
    Function<Integer, Object> keyOf =
        row -> key.equals("kind") ? kind(row) : key.equals("run") ? run(row) : noise(row) % 2;
    List<String> expected =
        groups(row -> noise(row) != 0, keyOf).values().stream()
            .map(rows ->
                "{\"n\":%d,\"a\":%d,\"b\":%d}"
                    .formatted(
                        rows.size(),
                        rows.stream().mapToLong(row -> 1000 / noise(row)).sum(),
                        rows.stream()
                            .mapToLong(UnexpandedAggregateTest::noise)
                            .min()
                            .orElseThrow()))
            .toList();

    assertThat(
            rows(
                Eddy.builder(),
                table ->
                    table
                        .select("count(*) AS n", "sum(1000 // noise) AS a", "min(noise) AS b")
                        .where("noise <> 0")
                        .groupBy(key)))
        .isEqualTo(expected);
  }
}
