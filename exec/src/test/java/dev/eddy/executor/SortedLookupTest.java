package dev.eddy.executor;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Internals;
import dev.eddy.Select;
import dev.eddy.Table;
import dev.eddy.error.BadQueryException;
import dev.eddy.expr.Expr;
import dev.eddy.testkit.sources.ScriptedSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Reverse scans, limits and IN lists on sorted keys.
class SortedLookupTest {
  private final Eddy eddy = Eddy.builder().simd(false).batchRows(700).cacheLimit(0).build();
  private final Table ticks = Ticks.open(eddy, 1);

  @AfterEach
  void close() {
    eddy.close();
  }

  @Test
  void theLastQuoteIsFoundInOneSplitOrTwo() {
    Cursor cursor =
        ticks.select().where("symbol = ? AND ts <= ?").reverse().limit(1).prepare().cursor();
    Random random = new Random(1);
    for (int i = 0; i < 300; i++) {
      long sample = random.nextInt(Ticks.ROWS);
      String symbol = Ticks.symbol(sample);
      long time = Ticks.ts(i % 50 == 0 ? 0 : sample) + random.nextInt(-1, 2);
      long first = sample - sample % Ticks.ROWS_PER_SYMBOL;
      List<Long> earlier =
          LongStream.range(first, Math.min(first + Ticks.ROWS_PER_SYMBOL, Ticks.ROWS))
              .filter(row -> Ticks.ts(row) <= time)
              .boxed()
              .toList();
      cursor.setString(0, symbol).setTimestamp(1, time, NANOSECONDS).execute();
      assertThat(Ticks.checkedRows(cursor))
          .isEqualTo(earlier.reversed().stream().limit(1).toList());
      assertThat(Internals.context(cursor).counters().splits).isLessThanOrEqualTo(3);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1000})
  void reverseGivesTheSameRowsLastFirst(int splitRows) {
    try (Eddy other = Eddy.builder().simd(false).splitRows(splitRows).cacheLimit(0).build()) {
      Table trades = other.open(Trades.file());
      Cursor cursor = trades.select().where("size < 9 OR id < 5000").reverse().prepare().cursor();
      List<Long> rows = new ArrayList<>();
      for (cursor.execute(17, Trades.ROWS - 3); cursor.next(); ) {
        Trades.checkValues(cursor.batch());
        Trades.addRows(cursor.batch(), rows);
      }
      assertThat(rows)
          .isEqualTo(
              Trades.rowsWhere(row ->
                      row >= 17 && row < Trades.ROWS - 3 && (Trades.size(row) < 9 || row < 5000))
                  .reversed());
    }
  }

  @Test
  void reverseWithALimitReadsOnlyTheTail() {
    ScriptedSource source = new ScriptedSource(Trades.bytes());
    Table trades = eddy.open(source);
    Cursor cursor =
        trades.select("noise").where("noise > 0").reverse().limit(100).prepare().cursor();
    source.forgetReads();
    assertThat(Trades.rowsOf(cursor.execute()))
        .isEqualTo(Trades.rowsWhere(row -> Trades.noise(row) > 0).reversed().subList(0, 100));
    assertThat(source.readsOf(Trades.segments(trades, "noise")))
        .containsExactly(0L, 0L, 0L, 0L, 1L);
  }

  @Test
  void aWholeReverseScanReadsEachSegmentOnce() {
    ScriptedSource source = new ScriptedSource(Trades.bytes());
    Table trades = eddy.open(source);
    Cursor cursor = trades.select("noise").reverse().prepare().cursor();
    source.forgetReads();
    assertThat(Trades.rowsOf(cursor.execute())).hasSize(Trades.ROWS);
    assertThat(source.readsOf(Trades.segments(trades, "noise"))).containsOnly(1L);
  }

  @Test
  void reverseRefusesWhatHasAnOrderOfItsOwn() {
    for (Select select : List.of(ticks.select("count(*)"), ticks.select().orderBy("ts"))) {
      assertThatThrownBy(select.reverse()::prepare)
          .hasMessageContaining("cannot aggregate or sort");
    }
    Cursor cursor = ticks.select().reverse().prepare().cursor();
    assertThatThrownBy(() -> cursor.take(new long[1], 1)).hasMessageContaining("reversed");
  }

  @Test
  void aListTakesAnyNumberOfValues() {
    Cursor cursor = ticks.select().where("symbol IN ? AND ts NOT IN ?").prepare().cursor();
    assertThatThrownBy(cursor::execute).hasMessageContaining("Call inList");
    cursor.inList(0).addString("SYM7").addString("none").addString("SYM2").addString("SYM7");
    cursor.inList(1).clear();
    Set<String> symbols = Set.of("SYM2", "SYM7");
    cursor.execute();
    // Changes wait for the next execution.
    for (int row = 0; row < 3000; row++) {
      cursor.inList(1).addTimestamp(Ticks.ts(row), NANOSECONDS).addDate(Long.MAX_VALUE);
    }
    assertThat(Ticks.checkedRows(cursor))
        .isEqualTo(Ticks.rowsWhere(row -> symbols.contains(Ticks.symbol(row))));
    assertThat(Ticks.checkedRows(cursor.execute()))
        .isEqualTo(
            Ticks.rowsWhere(
                row -> symbols.contains(Ticks.symbol(row)) && Ticks.ts(row) > Ticks.ts(2999)));
    cursor.inList(0).clear();
    assertThat(Ticks.checkedRows(cursor.execute())).isEmpty();
    assertThat(cursor.stats().bytesRead()).isZero();
  }

  @Test
  void aListMeansWhatItsValuesWouldAsLiterals() {
    Table trades = eddy.open(Trades.file());
    Cursor bound =
        trades
            .select(Expr.column("id"))
            .where(Expr.column("price").inParameter().or(Expr.parse("size + 1 IN ? OR size = 7")))
            .prepare()
            .cursor();
    bound.inList(0).addDouble(9.5).addLong(100).addDouble(Double.NaN).addDecimal(1234, 2);
    bound.inList(1).addLong(3).addDouble(4.5).addDouble(1e300).addDouble(10);
    String literal = "price IN (9.5, 100, 12.34) OR size + 1 IN (3, 10) OR size = 7";
    assertThat(Trades.rowsOf(bound.execute()))
        .isNotEmpty()
        .isEqualTo(Trades.rowsOf(trades.select("id").where(literal).prepare().cursor().execute()));
  }

  @Test
  void listsAndSingleValuesAreNotMixedUp() {
    Cursor cursor = ticks.select().where("id IN ? AND version = ?").prepare().cursor();
    assertThatThrownBy(() -> cursor.setLong(0, 1)).hasMessageContaining("is a list. Use inList");
    assertThatThrownBy(() -> cursor.inList(1)).hasMessageContaining("is not a list. Use setLong");
    assertThatThrownBy(() -> cursor.inList(0).addString("1")).isInstanceOf(BadQueryException.class);
  }
}
