package dev.eddy.executor;

import static dev.eddy.executor.Numbers.drain;
import static dev.eddy.executor.Numbers.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Select;
import dev.eddy.Table;
import dev.eddy.error.BadQueryException;
import dev.eddy.executor.Numbers.Column;
import dev.eddy.expr.Expr;
import dev.eddy.testkit.GarbageMeter;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.roaringbitmap.RoaringBitmap;

/// HAVING, OFFSET, limits as parameters, and lookups that aggregate and sort.
class ComposedQueryTest {
  private final Eddy eddy = Eddy.builder().simd(false).batchRows(4).build();

  /// `v` is 10 times `id`, and `g` is `id % 3`.
  private final Table table =
      Numbers.open(
          eddy,
          10,
          new Column("id", row -> row),
          new Column("g", row -> row % 3),
          new Column("v", row -> 10 * row));

  @AfterEach
  void close() {
    eddy.close();
  }

  @Test
  void havingFiltersGroupsByAggregatesKeysAndAliases() {
    Select sums = table.select("g", "sum(v) AS total").groupBy("g");
    assertThat(rows(sums.having("total > 120"))).containsExactly("0 180", "2 150");
    assertThat(rows(sums.having("count(*) = 3").having("g > 1"))).containsExactly("2 150");
    assertThat(rows(sums.having(Expr.parse("max(id) > 99")))).isEmpty();
    assertThat(rows(sums.having("min(v) > 0").orderBy("total DESC").limit(1)))
        .containsExactly("2 150");
  }

  @Test
  void inHavingAnAliasHidesAColumnExceptWithinAnAggregateOrAsAKey() {
    assertThat(rows(table.select("sum(v) AS v").groupBy("g").having("v > 120 AND min(v) = 20")))
        .containsExactly("150");
    assertThat(rows(table.select("count(*) AS g").groupBy("g").having("g = 0")))
        .containsExactly("4");
  }

  @Test
  void havingWithoutKeysJudgesOneGroupAndGuardsWhatIsSelected() {
    assertThat(rows(table.select("count(*)").having("count(*) > 9"))).containsExactly("10");
    assertThat(rows(table.select("count(*)").having("count(*) > 10"))).isEmpty();
    Select risky = table.select("sum(v) * 60000000000000000").groupBy("g");
    assertThatThrownBy(() -> rows(risky)).hasMessageContaining("sum(v) * 60000000000000000");
    assertThat(rows(risky.having("sum(v) < 150"))).containsExactly("7200000000000000000");
    assertThatThrownBy(table.select("g").groupBy("g").having("v > 1")::prepare)
        .hasMessageContaining("column v must be in GROUP BY");
    assertThatThrownBy(table.select("g").groupBy("g").having("sum(v)")::prepare)
        .hasMessageContaining("HAVING needs bool");
  }

  @Test
  void everyLimitAndOffsetGivesASliceOfTheWholeResult() {
    for (Select whole :
        List.of(
            table.select("id").where("id <> 3"),
            table.select("id").reverse(),
            table.select("id").orderBy("g DESC"),
            table.select("id", "count(*)").groupBy("id").having("id > 1"))) {
      List<String> all = rows(whole);
      Cursor paged = whole.limit("?").offset("?").prepare().cursor();
      for (int offset = 0; offset <= 11; offset++) {
        List<String> rest = all.subList(Math.min(offset, all.size()), all.size());
        assertThat(rows(whole.offset(offset))).isEqualTo(rest);
        for (int limit = 0; limit <= 11; limit++) {
          assertThat(rows(paged.setLong(0, limit).setLong(1, offset).execute()))
              .isEqualTo(rest.subList(0, Math.min(limit, rest.size())));
        }
      }
      assertThat(rows(paged.setNull(0).setNull(1).execute())).isEqualTo(all);
      assertThat(rows(paged.setLong(0, Long.MAX_VALUE).setLong(1, 2).execute()))
          .isEqualTo(all.subList(2, all.size()));
    }
  }

  @Test
  void parametersAreNumberedInSqlsOrderWhateverTheOrderOfTheCalls() {
    Cursor cursor =
        table
            .select("g")
            .offset(Expr.parameter())
            .limit(Expr.parameter())
            .having("count(*) >= ?")
            .groupBy("g")
            .where("id < ?")
            .prepare()
            .cursor();
    cursor.setLong(0, 8).setLong(1, 3).setLong(2, 5).setLong(3, 1);
    assertThat(rows(cursor.execute())).containsExactly("1");
  }

  @Test
  void aBadLimitIsNamedAndLeavesTheCursorUsable() {
    Cursor cursor = table.select("id").limit("?").prepare().cursor();
    assertThatThrownBy(cursor.setLong(0, -1)::execute)
        .isInstanceOf(BadQueryException.class)
        .hasMessage("the limit cannot be negative: -1");
    assertThatThrownBy(() -> cursor.setDouble(0, 1.5).execute())
        .isInstanceOf(BadQueryException.class);
    assertThat(rows(cursor.setLong(0, 1).execute())).containsExactly("0");
    assertThatThrownBy(table.select().limit("id")::prepare)
        .hasMessageContaining("cannot read a column");
    assertThatThrownBy(table.select().offset("'x'")::prepare)
        .hasMessageContaining("OFFSET needs i64");
  }

  @Test
  void anOffsetAppliesToTakesAndToCollecting() {
    Cursor cursor = table.select("v").where("id <> 2").offset(1).limit(2).prepare().cursor();
    assertThat(rows(cursor.take(new long[] {9, 2, 4, 5}, 4))).containsExactly("null", "40");
    RoaringBitmap found = new RoaringBitmap();
    assertThat(cursor.collect(found)).isEqualTo(2);
    assertThat(found.toArray()).containsExactly(1, 3);
  }

  @Test
  void aLookupAggregatesTheRowsThatItFinds() {
    table.index("id");
    Cursor cursor =
        table
            .select("g", "count(*)", "sum(v)")
            .where("id <> 4")
            .groupBy("g")
            .orderBy("3 DESC")
            .lookup("id")
            .prepare()
            .cursor();
    for (long key : new long[] {7, 77, 1, 4, 9, 7, -1, 88, 99, 111, 222, 333}) {
      cursor.addKey(key);
    }
    assertThat(rows(cursor.execute())).containsExactly("1 3 150", "0 1 90");
    Cursor total = table.select("count(*)", "max(v)").lookup("id").prepare().cursor();
    assertThat(rows(total.addKey(77).execute())).containsExactly("0 null");
  }

  @Test
  void aSortedTakeIsStableAndLeavesOutDeletedRows() {
    Cursor cursor =
        table
            .withoutRows(RoaringBitmap.bitmapOf(3))
            .select("id")
            .orderBy("g")
            .limit("?")
            .prepare()
            .cursor();
    long[] asked = {8, 9, 3, 7, 0, 1, 9};
    assertThat(rows(cursor.setLong(0, 9).take(asked, 7)))
        .containsExactly("9", "0", "9", "7", "1", "8");
    assertThat(Trades.rowsOf(cursor.setLong(0, 2).take(asked, 7))).containsExactly(9L, 0L);
  }

  @Test
  void aComposedLookupMakesNoGarbage() {
    Cursor cursor =
        table
            .index("id")
            .select("g", "sum(v) + 1")
            .groupBy("g")
            .having("count(*) > ?")
            .orderBy("2")
            .limit("?")
            .offset("?")
            .lookup("id")
            .prepare()
            .cursor();
    Runnable request =
        () -> {
          cursor.clearKeys().addKey(1).addKey(2).addKey(4).addKey(5).addKey(6).addKey(77);
          if (drain(cursor.setLong(0, 1).setLong(1, 5).setLong(2, 1).execute()) != 1) {
            throw new AssertionError();
          }
        };
    GarbageMeter.THIS_THREAD.assertNoGarbage("the lookup", GarbageMeter.Run.LONG, request);
  }
}
