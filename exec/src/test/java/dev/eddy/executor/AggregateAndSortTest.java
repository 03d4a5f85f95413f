package dev.eddy.executor;

import static dev.eddy.expr.Expr.call;
import static dev.eddy.expr.Expr.column;
import static dev.eddy.expr.Expr.countDistinct;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Poll;
import dev.eddy.Query;
import dev.eddy.Select;
import dev.eddy.Table;
import dev.eddy.TableWriter;
import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import dev.eddy.error.BadQueryException;
import dev.eddy.error.LimitReachedException;
import dev.eddy.testkit.sources.ScriptedSource;
import dev.eddy.testkit.tables.NormalForm;
import java.io.ByteArrayOutputStream;
import java.lang.foreign.MemorySegment;
import java.nio.channels.Channels;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// What aggregates and sorts promise besides their values, which are compared with DuckDB's
/// elsewhere.
class AggregateAndSortTest {
  private final ScriptedSource source = new ScriptedSource(Trades.bytes());
  private Eddy eddy = Eddy.builder().simd(false).cacheLimit(0).build();
  private Table table = eddy.open(source);

  @AfterEach
  void close() {
    eddy.close();
  }

  private List<String> rows(Select select) {
    source.forgetReads();
    try (Query query = select.prepare()) {
      return NormalForm.rows(query.cursor().execute());
    }
  }

  private List<Long> readsOfNoise() {
    return source.readsOf(Trades.segments(table, "noise"));
  }

  private static LongStream allRows() {
    return LongStream.range(0, Trades.ROWS);
  }

  @Test
  void anUnfilteredCountReadsNothing() {
    Cursor cursor = table.select("count(*) AS n").prepare().cursor().execute();

    assertThat(NormalForm.rows(cursor)).containsExactly("{\"n\":" + Trades.ROWS + "}");
    assertThat(cursor.stats().reads()).isZero();
  }

  @ParameterizedTest
  @CsvSource({"0, 9999999, 0, 0", "140001, 400000, 1, 1", "131072, 400000, 0, 1"})
  void statisticsAnswerForAllButTheEdgesOfAFilter(long low, long high, long second, long fourth) {
    var noise =
        allRows().filter(row -> row >= low && row <= high).map(Trades::noise).summaryStatistics();

    assertThat(
            rows(
                table
                    .select("min(noise) AS a", "max(noise) AS b", "count(noise) AS n")
                    .where("id BETWEEN " + low + " AND " + high)))
        .containsExactly(
            "{\"a\":%d,\"b\":%d,\"n\":%d}"
                .formatted(noise.getMin(), noise.getMax(), noise.getCount()));
    assertThat(readsOfNoise()).containsExactly(0L, second, 0L, fourth, 0L);
  }

  @Test
  void zoneMapsAnswerExactSumsButNotThoseThatOverflowedOrRound() {
    var sizes = allRows().filter(row -> row >= 140_001).map(Trades::size).summaryStatistics();

    assertThat(rows(table.select("sum(size) AS s", "avg(size) > 511 AS a").where("id >= 140001")))
        .containsExactly("{\"s\":%d,\"a\":%b}".formatted(sizes.getSum(), sizes.getAverage() > 511));
    assertThat(source.readsOf(Trades.segments(table, "size"))).containsExactly(0L, 1L, 0L, 0L, 0L);

    assertThat(rows(table.select("avg(noise) AS a")))
        .isEqualTo(rows(table.select("avg(CAST(noise AS decimal(38,0))) AS a")));
    assertThat(rows(table.select("sum(price) AS s")))
        .isEqualTo(rows(table.select("sum(coalesce(price, 0)) AS s")));
  }

  @Test
  void statisticsThatAreOnlyBoundsAnswerNothing() {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    Schema schema = Schema.builder().add("x", DataType.f64()).add("s", DataType.utf8()).build();
    try (TableWriter writer = eddy.write(Channels.newChannel(bytes), schema).open()) {
      writer.setDouble(0, 1).setString(1, "a".repeat(100)).endRow();
      writer.setDouble(0, Double.NaN).setString(1, "b".repeat(100)).endRow();
      writer.commit();
    }
    Table small = eddy.open(MemorySegment.ofArray(bytes.toByteArray()));

    assertThat(rows(small.select("max(x) AS x"))).containsExactly("{\"x\":\"NaN\"}");
    assertThat(rows(small.select("min(s) AS s")))
        .containsExactly("{\"s\":\"" + "a".repeat(100) + "\"}");
  }

  @Test
  void theBoundOfATopNPrunesZones() {
    Cursor cursor = table.select("noise").orderBy("id").limit(3).prepare().cursor().execute();

    assertThat(Trades.rowsOf(cursor)).containsExactly(0L, 1L, 2L);
    assertThat(cursor.stats().rowsPruned()).isPositive();
    assertThat(readsOfNoise().getLast()).isZero();
  }

  @ParameterizedTest
  @CsvSource({"9999999, 3", "300000, 2"})
  void aTopNPrunesWhenTheBestRowsComeLast(long below, int segmentsUnread) {
    Select select = table.select("noise").where("size < 100 AND id < " + below);
    Cursor cursor = select.orderBy("id DESC").limit(5).prepare().cursor().execute();

    assertThat(Trades.rowsOf(cursor))
        .isEqualTo(
            Trades.rowsWhere(row -> row < below && Trades.size(row) < 100)
                .reversed()
                .subList(0, 5));
    assertThat(cursor.stats().rowsPruned()).isBetween(Trades.ROWS - 2 * 8192L, (long) Trades.ROWS);
    assertThat(readsOfNoise().subList(0, segmentsUnread)).containsOnly(0L);
  }

  @Test
  void aTopNThatLooksAtTheLastRowsFirstIsStillStable() {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    Schema schema = Schema.builder().add("day", DataType.i64()).build();
    try (TableWriter writer = eddy.write(Channels.newChannel(bytes), schema).open()) {
      for (int row = 0; row < 100_000; row++) {
        writer.setLong(0, row / 30_000).endRow();
      }
      writer.commit();
    }
    Select days = eddy.open(MemorySegment.ofArray(bytes.toByteArray())).select();

    assertThat(Trades.rowsOf(days.orderBy("day DESC").limit(2).prepare().cursor().execute()))
        .containsExactly(90_000L, 90_001L);
  }

  @ParameterizedTest
  @ValueSource(longs = {100, 20_000, Long.MAX_VALUE})
  void aLargeSortIsStableAndTakesManySteps(long limit) {
    Cursor cursor =
        table.select().orderBy("size DESC", "symbol").limit(limit).prepare().cursor().execute();
    List<Long> rows = new ArrayList<>();
    int steps = 0;
    for (Poll poll; (poll = cursor.poll()) != Poll.DONE; steps++) {
      if (poll == Poll.BATCH) {
        Trades.checkValues(cursor.batch());
        Trades.addRows(cursor.batch(), rows);
      }
    }

    assertThat(rows)
        .isEqualTo(
            allRows()
                .boxed()
                .sorted(
                    Comparator.<Long>comparingLong(row -> -Trades.size(row))
                        .thenComparing(Trades::symbol))
                .limit(limit)
                .toList());
    assertThat(steps).isGreaterThan(limit == Long.MAX_VALUE ? 400 : 1);
  }

  @Test
  void manyGroupsComeInTheOrderFirstSeen() {
    Map<String, List<Long>> groups =
        allRows()
            .boxed()
            .collect(
                Collectors.groupingBy(
                    row -> Trades.symbol(row) + Trades.noise(row) % 9000,
                    LinkedHashMap::new,
                    Collectors.toList()));

    assertThat(
            rows(
                table
                    .select("sum(id) AS t", "last(note) AS z", "count(DISTINCT marker) AS d")
                    .groupBy("symbol", "noise % 9000")))
        .isEqualTo(
            groups.values().stream()
                .map(rows ->
                    "{\"t\":%d,\"z\":\"%s\",\"d\":%d}"
                        .formatted(
                            rows.stream().mapToLong(row -> row).sum(),
                            Trades.note(rows.getLast()),
                            rows.stream().map(Trades::marker).distinct().count()))
                .toList());
  }

  @Test
  void onlyAFinalSumCanOverflow() {
    String extremes = "CASE WHEN id < 4 THEN 9223372036854775807 ELSE -9223372036854775807 END";

    assertThat(rows(table.select("sum(" + extremes + ") AS t").where("id < 7")))
        .containsExactly("{\"t\":9223372036854775807}");
    assertThatThrownBy(() -> rows(table.select("sum(" + extremes + ")").where("id < 6")))
        .isInstanceOf(BadQueryException.class)
        .hasMessageContainingAll("overflow in sum(", "does not fit i64");
  }

  @Test
  void whatOutgrowsTheMemoryLimitIsRefusedAndFreed() {
    eddy.close();
    eddy = Eddy.builder().simd(false).memoryLimit(16 << 20).cacheLimit(0).build();
    table = eddy.open(Trades.file());
    Cursor sorted = table.select().orderBy("noise").prepare().cursor();

    assertThatThrownBy(() -> sorted.execute().next())
        .isInstanceOf(LimitReachedException.class)
        .hasMessageContainingAll("ORDER BY", "Raise the memory limit");
    assertThatThrownBy(() -> rows(table.select("count(*)").groupBy("note")))
        .isInstanceOf(LimitReachedException.class)
        .hasMessageContaining("GROUP BY");
    assertThat(eddy.memoryUsed()).isLessThan(2 << 20);
    assertThat(Trades.rowsOf(sorted.execute(0, 1000))).hasSize(1000);
    assertThat(rows(table.select().orderBy("noise").limit(1000))).hasSize(1000);
  }

  @Test
  void keysMayBeAliasesPositionsOrExpressionsAndShareTheirParameters() {
    Query query =
        table
            .select("id // ? AS \"a b\"", "count(*) + ? AS n")
            .where("id < ?")
            .groupBy("a b")
            .orderBy("n * ?", "a b desc")
            .prepare();

    assertThat(query.parameterCount()).isEqualTo(4);
    assertThat(
            NormalForm.rows(
                query
                    .cursor()
                    .setLong(0, 4)
                    .setLong(1, 100)
                    .setLong(2, 10)
                    .setLong(3, -1)
                    .execute()))
        .containsExactly("{\"a b\":1,\"n\":104}", "{\"a b\":0,\"n\":104}", "{\"a b\":2,\"n\":102}");
    assertThat(
            rows(
                table
                    .select(
                        column("symbol"),
                        call("count").as("n"),
                        countDistinct(column("size")).as("d"))
                    .groupBy(column("symbol"))
                    .orderBy(column("n").descending())))
        .hasSize(7)
        .isEqualTo(
            rows(
                table
                    .select("symbol", "count(*) AS n", "count(DISTINCT size) AS d")
                    .groupBy("1")
                    .orderBy("2 DESC")));
  }

  @Test
  void aPlanShowsEachStage() {
    assertThat(
            table
                .select("symbol", "sum(size)")
                .groupBy("symbol")
                .orderBy("sum(size) DESC")
                .limit(2)
                .prepare()
                .explain())
        .startsWith(
            "Limit 2\n  Top 2 by sum(size) DESC\n    Aggregate sum(size) by symbol\n      Scan ");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          id | TRUE | symbol | symbol | column id must be in GROUP BY
          count(*) | TRUE | symbol | id | column id must be in GROUP BY
          symbol | count(*) > 1 | symbol | symbol | a filter runs before rows are grouped
          count(*) AS n | TRUE | n | n | GROUP BY cannot hold an aggregate
          sum(max(id)) | TRUE | symbol | symbol | cannot stand within another
          sum(symbol) | TRUE | symbol | symbol | sum needs a number
          abs(DISTINCT id) | TRUE | symbol | symbol | only an aggregate takes DISTINCT
          min(id, id) | TRUE | symbol | symbol | min takes one argument
          symbol | TRUE | symbol | 2 | from 1 to 1
          symbol | TRUE | symbol DESC | symbol | DESC belongs to ORDER BY
          """)
  void mistakesAreNamed(String select, String where, String group, String order, String message) {
    assertThatThrownBy(
            () -> table.select(select).where(where).groupBy(group).orderBy(order).prepare())
        .isInstanceOf(BadQueryException.class)
        .hasMessageContaining(message);
  }
}
