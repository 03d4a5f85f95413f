package dev.eddy.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.eddy.Catalog;
import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Query;
import dev.eddy.Table;
import dev.eddy.TableRef;
import dev.eddy.error.BadQueryException;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.roaringbitmap.RoaringBitmap;

/// What a statement promises about tables, versions and cursors.
class CatalogTest {
  private final Eddy eddy = Eddy.builder().batchRows(64).build();

  @AfterEach
  void close() {
    eddy.close();
  }

  private Table users(int rows, String prefix) {
    return eddy.open(MemorySegment.ofArray(Shop.users(rows, prefix)));
  }

  @Test
  void parametersCountInTheOrderWritten() {
    Query query =
        Shop.open(eddy)
            .prepare(
                "WITH few AS (SELECT id, name FROM users WHERE id < ?)"
                    + " SELECT a.id + ?, b.name FROM few a JOIN few b ON b.id = a.id + ? ORDER BY 1 LIMIT ?");
    assertThat(query.parameterCount()).isEqualTo(4);
    Cursor cursor = query.cursor().setLong(0, 5).setLong(1, 100).setLong(2, 2).setLong(3, 2);
    assertThat(Shop.rows(cursor)).containsExactly("100 user2", "101 user3");
    assertThat(Shop.rows(cursor.setLong(2, 4))).containsExactly("100 user4");
  }

  @Test
  void anExecutionSeesOneVersionHoweverOftenItNamesATable() {
    TableRef ref = new TableRef(users(200, "old"));
    Cursor cursor =
        eddy.catalog()
            .add("a", ref)
            .add("b", ref)
            .prepare("SELECT name FROM a UNION ALL SELECT name FROM b")
            .cursor();
    assertThat(cursor.execute().next()).isTrue();
    int rows = cursor.batch().rowCount();
    ref.replace(users(3, "new"));
    while (cursor.next()) {
      assertThat(cursor.batch().strings(0).getString(0)).startsWith("old");
      rows += cursor.batch().rowCount();
    }
    assertThat(rows).isEqualTo(400);
    assertThat(Shop.rows(cursor)).containsExactly("new0", "new0", "new1", "new1", "new2", "new2");
  }

  @Test
  void aCursorCanHoldTheVersionsOfAllItsTables() {
    TableRef a = new TableRef(users(1, "a"));
    TableRef b = new TableRef(users(1, "b"));
    Cursor both =
        eddy.catalog().add("a", a).add("b", b).prepare("SELECT a.name, b.name FROM a, b").cursor();
    Cursor one = b.select("name").prepare().cursor().holdVersionOf(both.holdVersion());
    a.replace(users(1, "c"));
    b.replace(users(1, "d"));
    assertThat(Shop.rows(both)).containsExactly("a0 b0");
    assertThat(Shop.rows(one)).containsExactly("b0");
    assertThat(Shop.rows(both.releaseVersion())).containsExactly("c0 d0");
  }

  @Test
  void aSwapThatWouldChangeAStatementIsRefused() {
    TableRef ref = new TableRef(users(2, "u"));
    Query query =
        Shop.open(eddy).add("ref", ref).prepare("SELECT ref.age FROM users JOIN ref USING (id)");
    Table orders = eddy.open(MemorySegment.ofArray(Shop.ORDERS));
    assertThatThrownBy(() -> ref.replace(orders)).hasMessageContaining("it has no column age");
    assertThat(Shop.rows(query.cursor())).containsExactly("18", "19");
  }

  @Test
  void closingAnyOfItsTablesClosesACursor() {
    Table second = users(2, "u");
    Query query =
        Shop.open(eddy).add("second", second).prepare("FROM users JOIN second USING (id)");
    Cursor cursor = query.cursor();
    second.close();
    assertThatThrownBy(cursor::execute).isInstanceOf(IllegalStateException.class);
    assertThatThrownBy(query::cursor).hasMessageContaining("is closed");
  }

  @Test
  void aNameIsTakenOnceAndATableBelongsToOneEngine() {
    Catalog catalog = Shop.open(eddy);
    assertThatThrownBy(() -> catalog.add("users", users(1, "u"))).hasMessageContaining("already");
    try (Eddy other = Eddy.create()) {
      assertThatThrownBy(() -> other.catalog().add("t", users(1, "u")))
          .hasMessageContaining("another engine");
    }
    assertThat(catalog.names()).containsExactly("orders", "users");
  }

  @Test
  void aStatementHasNoRowNumbers() {
    Cursor cursor =
        Shop.open(eddy).prepare("SELECT name FROM orders JOIN users ON buyer = users.id").cursor();
    for (Runnable call :
        List.<Runnable>of(
            () -> cursor.take(new long[1], 1),
            () -> cursor.execute(0, 1),
            () -> cursor.setRows(RoaringBitmap.bitmapOf(1)),
            () -> cursor.collect(new RoaringBitmap()))) {
      assertThatThrownBy(call::run)
          .isInstanceOf(BadQueryException.class)
          .hasMessageContaining("whole tables");
    }
    assertThat(cursor.execute().next()).isTrue();
    assertThat(cursor.batch().rowIndex(1)).isEqualTo(-1);
  }

  @Test
  void aFewKeysGoThroughAnIndexAndSkipDeletedRows() {
    Table indexed = users(20_000, "u").index("id").index("name");
    Catalog catalog = eddy.catalog().add("users", indexed.withoutRows(RoaringBitmap.bitmapOf(7)));
    for (String sql :
        List.of(
            "SELECT u.id FROM (VALUES (19000), (7), (5), (-1), (NULL)) k(id) JOIN users u USING (id)",
            "SELECT id FROM (VALUES ('u19000'), ('u7'), ('u5')) k(name) JOIN users USING (name)",
            "SELECT id FROM users WHERE id IN (19000, 7, 5, 5.5)",
            "SELECT id FROM users WHERE name IN ('u19000', 'u7', 'u5', 'v')")) {
      Cursor cursor = catalog.prepare(sql).cursor();
      assertThat(Shop.rows(cursor)).as(sql).containsExactly("19000", "5");
      assertThat(cursor.stats().rowsScanned()).as(sql).isZero();
    }
  }

  @Test
  void aBuildSidePrunesTheZonesOfTheOther() {
    Cursor cursor =
        Shop.open(eddy)
            .add("many", users(20_000, "u"))
            .prepare(
                "SELECT m.name FROM many m JOIN users u ON m.id = u.id * 15 WHERE u.id IN (1, 1100)")
            .cursor();
    assertThat(Shop.rows(cursor)).containsExactly("u15", "u16500");
    assertThat(cursor.stats().rowsPruned()).isGreaterThan(15_000);
  }

  @Test
  void aProfileGivesEachOperatorsRows() {
    Query query =
        Shop.open(eddy)
            .prepare("SELECT count(*) FROM users a JOIN users b USING (age) WHERE a.id < 3");
    Cursor cursor = query.cursor();
    assertThat(cursor.explain()).isEqualTo(query.explain()).contains("Join on age = age");
    for (int run = 0; run < 2; run++) {
      assertThat(Shop.rows(cursor.setProfiling(true))).containsExactly("60");
      assertThat(cursor.explain())
          .containsPattern("Join on age = age +\\[60 rows, [\\d.]+ ms]")
          .contains("[3 rows");
    }
  }
}
